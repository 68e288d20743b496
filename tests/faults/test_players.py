"""What players do to a game bot: vanish, tap twice, tap late, flood, and choose awkward names."""

import re

import pytest

from cogs.host.entrance import FLOOD_LIMIT
from cogs.table.limits import MAX_TABLES_EACH
from engine.actions import Dalje, Sulundar
from engine.cards import label
from tests.support import strategy
from tests.support.decks import ELEVEN, THREE, THREE_WITH_A_RUN
from tests.support.scenes import JACKS, race_of_eleven


@pytest.mark.parametrize("phase", ["lobby", "turn", "odzacar", "remont", "call", "race", "break", "result"])
async def test_everyone_walks_away(club, phase):
    friends = [club.friend() for _ in range(3)]
    if phase == "lobby":
        await friends[0].command("dimnjak new")
    else:
        await club.seat(3, deck=THREE, friends=friends, deals="1" if phase == "result" else "3", odzacar="limited")
    if phase == "odzacar":
        await friends[0].move("odzacar")
    elif phase == "remont":
        for friend in friends:
            await friend.move("dalje")
    elif phase != "turn":
        await club.play_until(phase, friends)
    for _ in range(40):  # minutes: three rounds of missed turns, and then a pause that lapses
        await club.wait(60)
    assert club.table() is None
    assert club.count("live_tables") == 0
    assert "Players (1/11)" in (await friends[1].command("dimnjak new")).text


@pytest.mark.parametrize("from_the_start", [True, False])
async def test_closed_dms_are_tried_once_and_the_board_says_so_once(club, from_the_start):
    friends = ana, boris, _ = [club.friend() for _ in range(3)]
    if from_the_start:
        club.close_dms(boris)
    await club.seat(3, deck=THREE, friends=friends)
    dm = club.close_dms(boris)
    await ana.move("dalje")
    assert "Boris: I cannot DM you" in club.board().text
    tried = club.requests("*", f"/channels/{dm}/*")
    await boris.press(club.board(), "My cards")
    assert "cannot DM" not in club.board().text
    await club.restart()
    await club.play_until("result", friends, by="commands")
    assert club.requests("*", f"/channels/{dm}/*") == tried


@pytest.mark.parametrize("owing", ["odzacar", "remont"])
@pytest.mark.parametrize("removed", [False, True])
async def test_a_player_goes_while_owing_a_card(club, owing, removed):
    friends = ana, boris, ceca = await club.seat(3, deck=THREE, odzacar="limited")
    for friend in friends if owing == "remont" else [ana]:
        await friend.move("dalje" if owing == "remont" else "odzacar")
    if removed:
        club.guild.remove_member(ceca.member)
    else:
        await ceca.resign()
    await club.play_until("result", [ana, boris])
    assert club.count("deals") == 1


async def test_the_same_move_on_two_panels_counts_once(club):
    ana, *_ = await club.seat(3, deck=THREE)
    dm, private = ana.panel(), await ana.press(club.board(), "My cards")
    dalje = private.id_of("Dalje")
    await ana.press(dm, "Dalje")
    assert "out of date" in (await ana.press_stale(private, dalje)).text
    assert club.table().deal.actions == (Dalje(0),)


async def test_a_double_tap_on_sulundar_does_not_also_declare_the_next_hand(club):
    ana, _ = await club.seat(2, deck="3S 4H 5D 6C  2C 7D 9S KH  4C 8D 10C QD  JS JH JD JC")
    sulundar = ana.panel().id_of("Sulundar")
    for _ in range(2):
        await ana.press_stale(ana.panel(), sulundar)
    assert club.table().deal.actions == (Sulundar(0),)


async def test_a_dalje_pressed_before_the_swap_showed_does_not_throw_away_the_shout(club):
    ana, *_ = await club.seat(3, deck=THREE)
    dalje = ana.panel().id_of("Dalje")
    await ana.move("swap", ("KC", "4C"))
    await ana.press_stale(ana.panel(), dalje)
    assert club.table().deal.turn == 0


async def test_buttons_of_an_earlier_turn_deal_or_table_move_nothing(club):
    friends = ana, boris = await club.seat(2, deck=THREE, deals="2")
    panel = ana.panel()
    old = [panel.id_of(name) for name in ("Dalje", "KC", "2D", "Sulundar", "Odžačar")]
    await ana.move("swap", ("3S", "JS"))
    await boris.move("dalje")
    before = club.table()
    for custom_id in old[:3]:
        assert "Your turn" in (await ana.press_stale(panel, custom_id)).text
    assert (club.table().match, club.table().clock) == (before.match, before.clock)

    await club.play_until("break", friends)
    await club.play_until("play", friends)
    before = club.table()
    for custom_id in old:
        assert "out of date" in (await ana.press_stale(panel, custom_id)).text
    assert (club.table().match, club.table().clock) == (before.match, before.clock)

    for friend in friends:
        await friend.command("dimnjak stop")
    await club.seat(2, deck=THREE, friends=friends)
    answer = await ana.press_stale(panel, old[0])
    assert answer.ephemeral
    assert "has closed" in answer.text
    assert club.table().deal.actions == ()


@pytest.mark.parametrize("saw_the_odzacar", [False, True])
async def test_a_tap_meant_for_a_swap_gives_no_card_away(club, saw_the_odzacar):
    ana, boris, _ = await club.seat(3, deck=THREE, odzacar="limited")
    await ana.press(ana.panel(), "4C")
    aimed = ana.panel().id_of("KC")
    await boris.move("odzacar")
    answer = await ana.press_stale(ana.panel(), ana.panel().id_of("KC") if saw_the_odzacar else aimed)
    assert "Odžačar!" in answer.text
    assert club.table().deal.given == (None, None, None)
    assert "KC" in ana.hand


async def test_a_sulundar_in_the_middle_of_another_swap_spoils_neither(club):
    ana, _, ceca = await club.seat(3, deck=THREE_WITH_A_RUN)
    await ana.press(ana.panel(), "KC")
    aimed = ana.panel().id_of("4C")
    await ceca.move("sulundar")
    await ana.press_stale(ana.panel(), aimed)
    assert len(club.table().deal.actions) == 2


@pytest.mark.parametrize("by", ["buttons", "reactions"])
async def test_the_loser_of_a_race_stays_in_even_when_tapping_on(club, by):
    ana, boris, *_ = await race_of_eleven(club, grabac=by)
    await boris.pick(("JS", "10S"))
    await ana.grab(JACKS, by=by)
    assert "~~J♠" in club.board().text
    await boris.grab(("2D", "KH"), by=by)  # with the first two, that is a wrong four
    assert re.search(r"Boris.*too late", club.board().text)
    await boris.grab(("QS", "QH", "QD", "QC"), by=by)
    assert club.table().deal.scores[:2] == (4, 2)


async def test_a_loser_who_switches_combinations_unawares_is_not_put_out(club):
    ana, boris, *_ = await race_of_eleven(club)
    await boris.pick(("JS",))
    await ana.grab(JACKS)
    await boris.grab(("8S", "8H", "8D", "8C"))
    assert (club.table().deal.out, club.table().deal.scores[1]) == (frozenset(), 0)
    await boris.grab(("8S", "QH", "2D", "AC"))
    assert club.table().deal.out == {1}


async def test_an_old_way_back_in_does_not_open_a_rematch(club):
    ana, boris = await club.seat(2, deck=THREE)
    while not club.table().seats[0].is_away:
        await boris.press(boris.panel(), "Refresh")
        await club.wait(30)
    back = ana.panel().id_of("I'm back")
    await boris.resign()
    assert "win" in (await ana.press_stale(ana.panel(), back)).text
    assert club.table().stage == "result"


AWKWARD_NAMES = {
    "@everyone": "@\u200beveryone",
    "<@&1>": "\\<@\u200b&1\\>",
    "**x**": r"\*\*x\*\*",
    "# x": r"\# x",
    "-# x": r"\-\# x",
    "[a](https://b.c)": "\\[a\\]\\(https:\u200b//b.c\\)",
    "discord.gg/x": "discord.\u200bgg/x",
    "\u202eשלום": "\u2068שלום\u2069",
    "😀" * 32: "😀" * 19 + "…",
}


async def test_names_stay_text_and_ping_nobody(club):
    friends = await club.seat(9, friends=[club.friend(f"u{n}", nick=name) for n, name in enumerate(AWKWARD_NAMES)])
    for shown in AWKWARD_NAMES.values():
        assert shown in club.board().text
    await club.wait(25)
    await club.play_until("result", friends)
    bodies = [
        request.json.get("data", request.json) for request in club.env.http_requests if type(request.json) is dict
    ]
    messages = [body for body in bodies if "components" in body]
    assert len(messages) > 20
    assert all(body["allowed_mentions"]["parse"] == [] for body in messages)
    assert not re.search(r"@everyone|<@&1>|\]\(https|\u202e", str([body["components"] for body in messages]))


@pytest.mark.parametrize("grabac", ["buttons", "reactions"])
async def test_eleven_long_names_and_48_cards_stay_within_every_limit(club, grabac):
    """simcord refuses an oversized message, and the fixture fails on any such refusal."""
    friends = [club.friend(f"u{n}", nick=f"{n:*<32}") for n in range(11)]
    await club.seat(11, deck=ELEVEN, friends=friends, grabac=grabac, deals="2")
    await friends[0].move("sulundar")
    await club.play_until("race", friends)
    for friend in friends:
        await friend.command("dimnjak hand")
        await friend.pick(club.pool()[:4])
    assert club.board().text.count("✋") == 11
    for friend in friends:
        await friend.grab(club.pool()[4:5], by=grabac)  # Grab puts five back
    assert "✋" not in club.board().text
    await club.play_until("result", friends)
    assert club.board().text.count(" point") == 11


async def test_a_spectator_sees_no_hidden_card_and_changes_nothing(club):
    friends = await club.seat(3, deck=THREE)
    spectator, before = club.friend(), club.table()
    answers = [await spectator.press(club.board(), name) for name in ("My cards", "Leave", "Stop")]
    answers += [await spectator.command(name) for name in ("dalje", "odzacar", "sulundar", "dimnjak hand")]
    answers.append(await spectator.press_stale(club.board(), friends[0].panel().id_of("Dalje")))
    assert await spectator.member.autocomplete(club.channel, "swap", "give", "") == []
    assert club.table() is before
    for answer in answers:
        assert answer.ephemeral
        assert not any(card in answer.text or label(card) in answer.text for card in before.deal.deck)

    await club.play_until("race", friends)
    before = club.table()
    assert (await spectator.grab(strategy.next_grab(club.pool()))).ephemeral
    assert club.table() is before


async def test_a_flood_is_refused_and_others_play_on(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    await club.wait(5)
    club.bot.entrance.flood.limit = FLOOD_LIMIT
    answers = [(await boris.command("dimnjak rules")).text for _ in range(FLOOD_LIMIT + 1)]
    assert ["too fast" in answer for answer in answers] == [False] * FLOOD_LIMIT + [True]
    await ana.move("dalje")
    await club.wait(5)
    await boris.move("dalje")
    assert len(club.table().deal.actions) == 2


async def test_nobody_opens_tables_everywhere(club):
    ana = club.friend()
    channels = [club.guild.create_text_channel(f"c{n}") for n in range(MAX_TABLES_EACH + 1)]
    answers = [(await ana.command("dimnjak new", channel=channel)).text for channel in channels]
    assert f"sit at {MAX_TABLES_EACH} tables" in answers[-1]
    for _ in range(2):
        await ana.command("dimnjak leave", channel=channels[0])
        answer = await ana.command("dimnjak new", channel=channels[0])
    assert "opened many tables" in answer.text

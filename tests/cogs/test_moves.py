import pytest

from tests.support.decks import ALL_RANKS, THREE, THREE_WITH_A_RUN


@pytest.mark.parametrize("taps", [("KC", "4C"), ("4C", "KC"), ("3S", "KC", "4C"), ("8D", "8D", "KC", "4C")])
async def test_a_swap_is_two_taps_in_either_order(club, taps):
    ana, *_ = await club.seat(3, deck=THREE)
    for card in taps:
        answer = await ana.press(ana.panel(), card)
    assert ana.hand == ["3S", "4H", "4C", "5D"]
    assert "Press **Sulundar**" in answer.text


async def test_only_what_is_legal_is_enabled(club):
    ana, boris, ceca = await club.seat(3, deck=THREE_WITH_A_RUN, odzacar="limited")
    calls = {"Dalje", "Sulundar", "Odžačar"}
    assert [calls & set(friend.panel().labels) for friend in (ana, boris, ceca)] == [
        {"Dalje", "Odžačar"},
        {"Odžačar"},
        {"Sulundar", "Odžačar"},
    ]


@pytest.mark.parametrize(
    ("who", "command", "options", "reason"),
    [
        (1, "dalje", {}, "not your turn"),
        (0, "sulundar", {}, "no combination yet"),
        (0, "swap", {"give": "9h", "take": "4c"}, "9♥: not in your hand"),
        (0, "swap", {"give": "kc", "take": "9h"}, "9♥: not in the centre"),
        (0, "swap", {"give": "7x", "take": "4c"}, "7x"),
        (0, "swap", {"give": "kc 3p", "take": "4c"}, "Name one card"),
        (0, "swap", {"give": "@everyone", "take": "4c"}, "@\u200beveryone"),
        (0, "odzacar", {"card": "9h"}, "not in your hand"),
        (2, "remont", {"first": "4c", "second": "8d"}, "No remont is due"),
        (0, "grabac", {"cards": "3p 4h 5d 4c"}, "Grabac has not started"),
        (0, "grabac", {}, "not waiting for anyone"),
        (0, "dimnjak start", {}, "already started"),
    ],
)
async def test_bad_input_gets_a_private_reason_and_changes_nothing(club, who, command, options, reason):
    friends = await club.seat(3, deck=THREE, odzacar="limited")
    await friends[who].command("dimnjak hand")  # Any first press is noted, even one that is refused.
    before = club.table()
    answer = await friends[who].command(command, **options)
    assert answer.ephemeral
    assert reason in answer.text
    assert club.table() is before


async def test_commands_without_a_table_or_a_game(club):
    ana = club.friend()
    assert "No table is open here" in (await ana.command("dalje")).text
    assert "not playing anywhere" in (await ana.dm_command("dalje")).text
    assert "not in a DM" in (await ana.dm_command("dimnjak board")).text
    await ana.command("dimnjak new")
    assert "already have a seat" in (await ana.command("dimnjak join")).text
    assert "has not started" in (await ana.command("dalje")).text
    assert "takes two" in (await ana.command("dimnjak start")).text


async def test_typed_cards_in_words(club):
    ana, *_ = await club.seat(3, deck=THREE)
    await ana.command("swap", give="kralj tref", take="four of clubs")
    assert ana.hand == ["3S", "4H", "4C", "5D"]


async def test_odzacar_with_a_card_calls_and_gives(club):
    ana, boris, _ = await club.seat(3, deck=THREE, odzacar="limited")
    await boris.command("odzacar", card="2c")
    await ana.command("odzacar", card="kc")
    assert club.table().deal.given == ("KC", "2C", None)


async def test_autocomplete_offers_the_hand_and_the_centre_out_of_turn(club):
    _, boris, _ = await club.seat(3, deck=THREE)

    async def offered(option, typed=""):
        return [choice["value"] for choice in await boris.member.autocomplete(club.channel, "swap", option, typed)]

    assert await offered("give") == ["2♣", "7♦", "9♠", "K♥"]
    assert await offered("take") == ["4♣", "8♦", "10♣", "Q♦"]
    assert await offered("give", "k") == await offered("give", "kralj herc") == ["K♥"]


async def test_a_command_in_the_dm_goes_to_the_table_that_waits_and_otherwise_asks(club):
    other = club.guild.create_text_channel("other")
    friends = ana, boris, _ = await club.seat(3, deck=THREE)
    await club.seat(3, deck=THREE, friends=friends, channel=other)
    question = await ana.dm_command("dalje")
    assert question.labels == ["Table 1", "Table 2"]
    await ana.press(question, "Table 2")
    assert (club.table().deal.turn, club.table(other).deal.turn) == (0, 1)
    await boris.dm_command("dalje")
    assert (club.table().deal.turn, club.table(other).deal.turn) == (0, 2)
    assert len(boris.dms) == 2
    assert "several tables" in (await boris.dm_command("dimnjak leave")).text


async def test_a_panel_without_a_token_is_edited_only_when_it_matters(club):
    ana, boris, ceca = await club.seat(3, deck=THREE)
    await ana.press(ana.panel(), "Refresh")
    untouched = ceca.panel().text
    await ana.move("swap", ("3S", "8D"))
    assert ceca.panel().text == untouched
    assert "Your turn" in boris.panel().text
    await boris.move("dalje")
    assert "Boris says Dalje" in ana.panel().text
    assert "Your turn" in ceca.panel().text


async def test_cards_are_text_while_the_emojis_cannot_be_uploaded(club):
    del club.env.backend.application_emojis[next(iter(club.env.backend.application_emojis))]
    club.env.inject_error("POST", "/applications/*/emojis", status=503)
    await club.restart()
    ana, *_ = await club.seat(3, deck=THREE)
    assert "10♣" in club.board().text
    assert any(label.startswith("K♣") for label in ana.panel().labels)
    await club.wait(2)
    await ana.move("dalje")
    assert "<:card_10C:" in club.board().text
    assert len(club.env.backend.application_emojis) == 52


async def test_join_shows_someone_who_is_playing_their_panel(club):
    ana, _ = await club.seat(2, deck=THREE)
    answer = await ana.command("dimnjak join")
    assert (answer.ephemeral, "Your turn" in answer.text, club.table().waiting) == (True, True, ())


async def test_the_panel_shows_whether_you_have_your_odzacar_and_a_refusal_says_when_you_will(club):
    ana, boris = await club.seat(2, deck=ALL_RANKS)

    async def assert_panel_says(words, *, may_call):
        panel = await ana.command("dimnjak hand")
        assert words in panel.text
        assert ("Odžačar" in panel.labels) == may_call

    await assert_panel_says("Odžačar: once all have had a turn", may_call=False)
    assert "once everyone has had a turn" in (await ana.command("odzacar")).text
    await ana.command("swap", give="ah", take="3h")
    await boris.command("sulundar")
    await assert_panel_says("Odžačar: you have your call", may_call=True)
    await ana.command("odzacar", card="3h")
    await boris.command("odzacar", card="4h")
    await assert_panel_says("Odžačar: after your next Sulundar", may_call=False)
    assert "after your next Sulundar" in (await ana.command("odzacar")).text
    assert "you have your call" in (await boris.command("dimnjak hand")).text
    await ana.command("swap", give="4h", take="ah")
    await ana.command("sulundar")
    await assert_panel_says("Odžačar: you have your call", may_call=True)

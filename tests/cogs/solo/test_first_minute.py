"""From the welcome to a finished game, alone."""

import json

import discord
import pytest

from engine.table import solo
from tests.support import strategy
from tests.support.solo import game_of, play_out, welcome
from tests.support.standings import attached

DAY = 24 * 3600


@pytest.fixture(autouse=True)
async def newly_added(club):
    await club.move_to_new_server()


def taps(club):
    return club.requests("POST", "/interactions/*")


@pytest.mark.parametrize("where", ["dm", "server"])
async def test_three_taps_to_a_first_move_and_one_message_to_the_end(club, where):
    ana = club.friend()
    shown = await welcome(club, ana) if where == "dm" else club.public()[0]
    assert shown.labels[:3] == ["Play now", "Daily puzzle", "Learn"]

    game = await ana.press(shown, "Play now")
    centre, hand = strategy.centre_and_hand(game.buttons)
    await ana.move("swap", (hand[0], centre[0]), on=game)
    assert (taps(club), len(game_of(club, ana).deal.actions)) == (3, 1)

    stages = set()
    await play_out(ana, game, lambda table: table is None or stages.add(table.stage))
    assert stages >= {"play", "call", "countdown", "race"}
    assert "Play again" in game.labels
    everything = [*ana.dms, *club.public()[1:], *club.messages(club.channel.id, ana)]
    assert {message.id for message in everything} - {shown.id} == {game.id}
    assert club.requests("POST", "/channels/*/messages") == 1 + (where == "dm")  # the welcomes

    again = await ana.press(game, "Play again")
    assert "Your turn" in again.text
    assert "Review" in game.labels  # the result stays


async def test_the_welcome_is_posted_once_where_members_talk(club):
    guild = club.env.create_guild("Druga")
    read_only = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    rules, chat = guild.create_text_channel("pravila", overwrites=read_only), guild.create_text_channel("ćaskanje")
    await club.announce_joining(guild)
    assert (len(club.public(rules)), len(club.public(chat))) == (0, 1)
    await club.restart()
    await club.announce_joining(guild)
    assert len(club.public(chat)) == 1


async def test_several_lines_in_a_row_get_one_welcome(club):
    ana = club.friend()
    for _ in range(3):
        await welcome(club, ana)
    assert len(ana.dms) == 1
    await club.wait(60)
    await welcome(club, ana)
    assert len(ana.dms) == 2


async def test_learn_leaves_the_welcome_as_it_is(club):
    lesson = await club.friend().press(club.public()[0], "Learn")
    assert lesson.ephemeral and "Tutorial · 1" in lesson.text
    assert "Play now" in club.public()[0].labels


async def test_new_in_the_dm_deals_at_once_with_its_options(club):
    ana = club.friend()
    game = await ana.dm_command("dimnjak new", deals="2", odzacar="off", grabac="reactions")
    assert not game.ephemeral and "deal 1 of 2" in game.text
    await play_out(ana, game, lambda table: table.stage == "break")
    assert "Next deal" in game.text and "Go to Grabac" not in game.labels
    await play_out(ana, game)
    assert [shown.id for shown in ana.dms] == [game.id]
    await ana.press(game, "Play again")
    assert (game_of(club, ana).deals, game_of(club, ana).options.rules.odzacar) == (2, "off")


async def test_a_solo_game_waits_for_days_through_a_restart_and_goes_on_anywhere(club):
    ana = club.friend()
    first = await ana.press(club.public()[0], "Play now")
    deal = game_of(club, ana).deal
    assert "⏳" not in first.text
    await club.wait(2 * DAY)
    await club.restart(DAY)
    game = await ana.press(await welcome(club, ana), "Play now")
    assert game_of(club, ana).deal == deal
    assert "was waiting for you" in game.text and "24 hours" not in game.text
    assert not [shown for shown in club.public() if shown.content]  # no ping
    await play_out(ana, game)


async def test_commands_reach_a_private_game_beside_another_table(club):
    await club.seat(2)
    ceca = club.friend()
    await ceca.press(club.public()[0], "Play now")
    await ceca.command("dalje")
    assert len(game_of(club, ceca).deal.actions) == 1
    assert "ping you when it is over" in (await ceca.command("dimnjak join")).text


async def test_a_new_game_asks_before_it_ends_one(club):
    ana = club.friend()
    first = await ana.dm_command("dimnjak new")
    choice = await ana.dm_command("dimnjak new")
    assert "ends the one" in choice.text
    three_normal = next(b["custom_id"] for b in choice.buttons if b["custom_id"].endswith("normal-normal-normal"))
    await ana.press_stale(choice, three_normal)
    table = game_of(club, ana)
    assert solo.rivals(table) == ("normal",) * 3 and "stopped" in first.text
    await ana.press_stale(choice, three_normal)  # a double tap
    assert game_of(club, ana).id == table.id
    assert club.count("ladder") == 0


async def test_a_solo_game_in_the_channel_makes_way_for_friends(club):
    ana, boris = club.friend(), club.friend()
    await ana.command("dimnjak new")
    await ana.choose(club.board(), "easy")
    await club.start(ana)
    await club.wait(3600)
    before, panel = game_of(club, ana), ana.dms[-1]
    assert before.awaited == (0,)

    await boris.command("dimnjak new")
    assert [player.name for player in club.table().seats] == ["Boris"]
    assert ["Start" in [b["label"] for b in shown.buttons] for shown in club.public()[1:]] == [True]
    await club.restart()
    assert game_of(club, ana).deal == before.deal and club.count("live_tables") == 2
    await play_out(ana, panel)
    assert "Play again" in panel.labels


async def test_a_waiting_solo_game_costs_nobody_a_seat_with_friends(club):
    ana = club.friend()
    await ana.dm_command("dimnjak new")
    for number in range(5):
        channel = club.guild.create_text_channel(f"sto-{number}")
        await ana.command("dimnjak new", channel=channel)
        assert club.table(channel)


async def test_the_ladder_keeps_the_record_and_a_win_offers_the_next_level(club):
    ana, won, played = club.friend(), 0, 0
    game = await ana.dm_command("dimnjak new")
    while not won:
        assert "easy level" in game.text
        await play_out(ana, game, grabs=played > 0)
        played, won = played + 1, int("Ana wins" in game.text)
        assert f"won {won} of {played} game" in game.text
        assert ("Next level: normal" in game.labels) == bool(won)
        game = await ana.press(game, "Next level: normal" if won else "Play again")
    assert solo.rivals(game_of(club, ana)) == ("normal",)
    await ana.dm_command("dimnjak leave")
    await ana.press(club.public()[0], "Play now")
    assert solo.rivals(game_of(club, ana)) == ("normal",)

    for stats in await ana.dm_command("dimnjak stats"), await ana.command("dimnjak stats"):
        assert f"Easy: won **1** of {played}" in stats.text
    offer = await ana.command("dimnjak forget")
    exported = await ana.press(offer, offer.labels[0])
    assert json.loads(await attached(exported))["ladder"] == [{"level": "easy", "played": played, "won": 1}]
    await ana.press_stale(offer, "forget:erase")
    assert club.count("ladder") == 0 and game_of(club, ana) is None

import gc
import weakref

import discord
import pytest

from cogs.common.table_options import read_deals, read_turn_time
from engine.refusal import Refused
from tests.support.decks import THREE
from tests.support.scenes import seat_with_a_computer


async def test_only_the_host_starts_and_the_role_passes_on(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    await ana.command("dimnjak new")
    for friend in (boris, ceca):
        await friend.press(club.board(), "Join")
    assert "up to the host, Ana" in (await boris.press(club.board(), "Start")).text
    await ana.press(club.board(), "Leave")
    await boris.press(club.board(), "Start")
    assert [player.name for player in club.table().seats] == ["Boris", "Ceca"]
    assert club.table().stage == "play"


async def test_a_twelfth_player_is_refused(club):
    await club.friend().command("dimnjak new")
    for _ in range(11):
        answer = await club.friend().command("dimnjak join")
    assert "table is full" in answer.text
    assert len(club.table().seats) == 11


async def test_stopping_a_rated_match_takes_everyone_and_scores_nothing(club):
    ana, boris, ceca = await club.seat(3, deck=THREE)
    assert "Only the players" in (await club.friend().press(club.board(), "Stop")).text
    for _ in range(2):
        assert "1 of the 3" in (await ana.command("dimnjak stop")).text
    assert "2 of the 3" in (await ceca.command("dimnjak stop")).text
    await boris.press(await boris.press(club.board(), "Stop"), "Stop the game")
    assert club.table() is None
    assert "was stopped" in club.board().text
    assert "was stopped" in ana.panel().text
    assert club.count("deals") == club.count("matches") == club.count("live_tables") == 0


async def test_a_moderator_stops_a_game_only_from_outside_it(club):
    role = club.guild.create_role("Mod", permissions=discord.Permissions(manage_messages=True))
    playing, watching = club.friend(roles=[role]), club.friend(roles=[role])
    await club.seat(2, friends=[playing, club.friend()])
    await playing.command("dimnjak stop")
    assert club.table().stage == "play"
    await watching.command("dimnjak stop")
    assert club.table() is None


async def test_a_majority_stops_a_match_that_is_not_rated(club):
    ana, boris, _ = await seat_with_a_computer(club, 3)
    assert "1 of the 2" in (await ana.command("dimnjak stop")).text
    await boris.command("dimnjak stop")
    assert club.table() is None


async def test_the_computer_plays_for_someone_who_left_an_unrated_match_until_they_return(club):
    ana, boris = await seat_with_a_computer(club, 2)
    await ana.press(club.board(), "Leave")
    assert "takes your seat back" in (await ana.command("dalje")).text
    await club.wait(4)
    assert club.table().deal.scores[0] == 2
    assert club.table().host == boris.id
    await ana.press(ana.panel(), "I'm back")
    assert club.table().seats[0].is_present
    assert len(ana.hand) == 4


async def test_options_are_shown_and_played(club):
    ana, _ = await club.seat(2, deals="3", turn_time="2 min", odzacar="off", ace="high")
    assert "deal 1 of 3" in club.board().text
    assert club.table().clock.deadline - club.table().since == 120
    assert "without Odžačar" in (await ana.command("odzacar")).text


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("90", 90),
        ("90s", 90),
        ("1,5 min", 90),
        ("1m 30s", 90),
        ("5 minuta", 300),
        ("24H", 86400),
        ("2 сата", 7200),
        ("Off", 0),
        ("isključeno", 0),
        ("0", 0),
    ],
)
def test_turn_times(typed, seconds):
    assert read_turn_time(typed) == seconds


@pytest.mark.parametrize("typed", ["5", "25h", "1h 30", "-60", "1:30", "soon", "", "60 weeks", "1.000"])
def test_unusable_turn_times(typed):
    with pytest.raises(Refused, match="bad_turn_time"):
        read_turn_time(typed)


def test_numbers_of_deals():
    assert [read_deals(typed) for typed in ("4", " 4 deals", "Each", "свако")] == [4, 4, 0, 0]
    for typed in ("0", "23", "2.5", "many"):
        with pytest.raises(Refused, match="bad_deals"):
            read_deals(typed)


async def test_a_closed_table_is_freed_without_the_garbage_collector(club):
    friends = await club.seat(2)
    await club.play_until("result", friends)
    table = weakref.ref(club.bot.delivery.by_channel[club.channel.id].live)
    gc.collect()  # simcord has left cycles of its own around the table's earlier callbacks
    gc.disable()
    try:
        await club.wait(20 * 60)
        assert table() is None
    finally:
        gc.enable()

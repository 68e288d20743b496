import gc
import re
import weakref
from itertools import cycle
from random import Random

import discord
import pytest

from cogs.common.table_options import options_in_words, read_deals, read_turn_time
from data.language.voice import Voice, languages
from engine.actions import Dalje
from engine.options import MAX_DEALS, Options
from engine.refusal import Refused
from tests.support.decks import ALL_RANKS, THREE
from tests.support.gathering import lobby_of
from tests.support.scenes import declare, rating_changes, seat_with_a_computer, win_deal
from tests.support.standings import pick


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
    assert "Boris has stopped this game" in club.board().text


async def test_stopping_a_match_with_a_computer_takes_all_of_its_people_too(club):
    ana, boris, ceca = await seat_with_a_computer(club, 3)
    assert "1 of the 3" in (await ana.command("dimnjak stop")).text
    assert "2 of the 3" in (await boris.command("dimnjak stop")).text
    await ceca.command("dimnjak stop")
    assert club.table() is None


async def test_leaving_an_unrated_match_is_final_too_and_nobody_plays_for_the_seat(club):
    ana, _ = await seat_with_a_computer(club, 2)
    question = await ana.press(club.board(), "Leave")
    assert "not rated. It is final" in question.text
    await ana.press(question, "Resign")
    assert club.table().deal.actions == (Dalje(0),)  # although one swap would have scored
    assert "You have resigned" in (await ana.command("dalje")).text
    await ana.press_stale(ana.panel(), f"t:{club.table().id}:back")
    assert club.table().seats[0].has_resigned


async def test_options_are_shown_and_played(club):
    ana, _ = await club.seat(2, deals="3", turn_time="2 min", odzacar="off", ace="high")
    assert "deal 1 of 3" in club.board().text
    assert club.table().clock.deadline - club.table().clock.began_at == 120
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
        ("no clock", 0),
        ("Bez sata", 0),
        ("1m30", 90),
        ("1:30 min", 90),
        ("minut i po", 90),
        ("minut ipo", 90),
        ("dvadeset i pet sekundi", 25),
        ("2 ч", 7200),
        ("dva minuta", 120),
        ("half a minute", 30),
        ("četrdeset pet sekundi", 45),
        ("1h 30", 5400),
        ("1:30 h", 5400),
        ("0:01:30", 90),
    ],
)
def test_turn_times(typed, seconds):
    assert read_turn_time(typed) == seconds


@pytest.mark.parametrize("typed", ["5", "25h", "1 30", "-60", "1.30 min", "soon", "", "60 weeks", "1.000"])
def test_unusable_turn_times(typed):
    with pytest.raises(Refused, match="bad_turn_time"):
        read_turn_time(typed)


def test_a_turn_time_that_could_be_minutes_or_hours_says_so():
    with pytest.raises(Refused, match="turn_time_without_unit"):
        read_turn_time("1:30")


@pytest.mark.parametrize("language", languages())
def test_options_in_words_can_be_typed_back(language):
    chance = Random(1)
    times = [unit * chance.randint(15, 86400 // unit) for unit in (1, 60, 3600) for _ in range(30)]
    for deals, seconds in zip(cycle(range(MAX_DEALS + 1)), [0, 60, 3600, 7200, *times]):
        words = options_in_words(Voice(language), Options(deals=deals, turn_seconds=seconds)).split(" · ")
        assert (read_deals(words[0]), read_turn_time(words[1])) == (deals, seconds), words


def test_numbers_of_deals():
    assert [read_deals(typed) for typed in ("tri deljenja", "one deal", "pet")] == [3, 1, 5]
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


def formats(club):
    """The lobby's menu of formats."""
    return next(part for part in club.board().parts if part.get("custom_id", "").endswith(":format"))


@pytest.mark.parametrize(
    ("chosen", "deals", "turn_seconds", "length"),
    [("one_deal", 1, 60, "min"), ("deal_each", 3, 60, "min"), ("day_a_move", 1, 86400, "days")],
)
async def test_the_host_chooses_a_format_and_sees_about_how_long_it_takes(club, chosen, deals, turn_seconds, length):
    ana, boris, _ = await lobby_of(club, 3, deals="5")
    assert not any(option.get("default") for option in formats(club)["options"])
    assert "up to the host" in (await pick(boris, club.board(), chosen)).text
    await pick(ana, club.board(), chosen)
    (option,) = [option for option in formats(club)["options"] if option.get("default")]
    estimate = option["label"].partition(" · ")[2]
    assert option["value"] == chosen
    assert re.match(rf"about \d+\s{length}", estimate)
    assert estimate in club.board().text
    await club.restart()
    await club.start(ana)
    assert (club.table().deals, club.table().clock.length) == (deals, turn_seconds)


async def test_a_friendly_match_is_not_rated_and_on_no_leaderboard(club):
    friends = ana, boris = await lobby_of(club, 2)
    assert "up to the host" in (await boris.press(club.board(), "Friendly")).text
    for is_friendly in (True, False, True):
        await ana.press(club.board(), "Friendly")
        assert club.table().options.friendly == is_friendly
    await club.start(ana, deck=ALL_RANKS)
    assert "friendly" in club.board().text
    assert "not rated" in (await boris.press(club.board(), "Leave")).text
    await win_deal(club, friends)
    assert "Ana wins!" in club.board().text
    assert "A friendly match is not rated" in club.board().text
    assert (club.count("matches"), club.count("rating_changes"), club.count("standings")) == (1, 0, 0)
    for by in ("rating", "wins", "points", "grabs"):
        assert "Ana" not in (await ana.command("leaderboard", by=by)).text


async def test_resigning_a_friendly_match_costs_nothing_and_a_late_rematch_is_friendly_too(club):
    ana, boris = await lobby_of(club, 2)
    await ana.press(club.board(), "Friendly")
    await club.start(ana, deck=ALL_RANKS)
    await declare(ana, 2)
    await boris.resign()
    assert await rating_changes(club) == {}
    await club.wait(16 * 60)
    await boris.press(club.board(), "Rematch")
    assert club.table().options.friendly

"""Grabac on a slow table, where each races in their own time."""

import re
from itertools import combinations

import pytest

from engine.actions import Grab
from engine.combinations import kind_of
from tests.support import strategy
from tests.support.decks import ALL_RANKS, ELEVEN
from tests.support.scenes import KINGS, THREES, TWOS, WRONG, declare_until_grabac, ping_with, pings

HOUR = 3600


async def called(club, count=2, turn_time="24h", **options):
    friends = await club.seat(count, deck=ALL_RANKS, turn_time=turn_time, **options)
    await declare_until_grabac(club, friends[0])
    return friends


def grabbers(club):
    return [action.seat for action in club.table().deal.actions if isinstance(action, Grab)]


@pytest.mark.parametrize("grabac", ["buttons", "reactions"])
async def test_friends_who_are_ready_hours_apart_each_race_alone_and_are_told_the_result(club, grabac):
    ana, boris = await called(club, grabac=grabac)
    assert pings(club) == [[ana.id, boris.id]]
    await ana.press(club.board(), "Ready")
    await club.wait(7 * HOUR)
    await boris.press(club.board(), "Ready")
    await club.wait(60)
    assert (club.table().stage, club.pool()) == ("call", [])

    await boris.race_alone(seconds=5)
    assert "You have raced" in boris.own_sheets()[0].text
    assert "had your try" in (await boris.press(club.board(), "Race alone")).text
    assert "Ready" not in club.board().labels
    assert "Race alone" in (await ana.command("grabac")).text
    assert (grabbers(club), club.pool()) == ([], [])
    await club.wait(7 * HOUR)
    await ana.race_alone(seconds=4)
    assert set(grabbers(club)) == {0}
    await club.wait(HOUR)
    (news,) = [shown for shown in club.public() if shown.content]
    assert pings(club) == [[ana.id, boris.id]]
    assert "**Boris** +0" in news.text
    assert "win" in news.text


async def test_friends_who_are_ready_together_race_live(club):
    ana, boris = await called(club, turn_time="off")
    await club.wait(5 * HOUR)
    await ana.press(club.board(), "Ready")
    await club.wait(29)
    await boris.press(club.board(), "Ready")
    await club.wait(3.1)
    assert len(club.pool()) == 12


@pytest.mark.parametrize(("turn_time", "wait"), [("5min", 300), ("off", 72 * HOUR)])
async def test_nobody_can_shorten_the_wait_and_a_race_begun_in_time_is_run_to_its_end(club, turn_time, wait):
    ana, boris, ceca = await called(club, 3, turn_time)
    ends = club.now + wait
    await ana.race_alone(seconds=9)
    for command in ("dimnjak start", "grabac"):
        assert (await ana.command(command)).ephemeral
    await club.wait(ends - 2 - club.now)
    await boris.press(club.board(), "Race alone")
    await club.wait(5)
    assert "Too late" in (await ceca.press(club.board(), "Race alone")).text
    await boris.grab_alone(strategy.next_grab(boris.own_pool()))
    await club.wait(31)
    assert (club.table().stage, grabbers(club)[0]) == ("result", 1)


async def test_each_has_a_shuffle_of_their_own_on_two_sheets_and_a_wrong_four_ends_their_race(club):
    ana, boris, *_ = await club.seat(11, deck=ELEVEN, turn_time="1h")
    await ana.move("sulundar")
    for friend in (ana, boris):
        await friend.press(club.board(), "Race alone")
    pool = ana.own_pool()
    assert (len(ana.own_sheets()), len(pool)) == (2, 48)
    assert pool != boris.own_pool()
    assert sorted(pool) == sorted(boris.own_pool())
    assert "on buttons" in (await ana.command("grabac", cards="jh jd jc jp")).text

    await ana.grab_alone(("JS", "JH", "JD", "JC"))
    await ana.press(club.board(), "Race alone")
    assert (len(ana.own_sheets()), len(ana.own_pool()), len(boris.own_pool())) == (2, 44, 48)
    await boris.grab_alone(next(four for four in combinations(pool, 4) if not kind_of(four, "both")))
    assert boris.own_pool() == []
    await club.wait(HOUR + 1)
    assert (club.table().deal.out, club.table().deal.scores[0]) == ({1}, 4)


@pytest.mark.parametrize("downtime", [10, 5 * HOUR])
async def test_downtime_is_left_out_of_a_race_alone(club, downtime):
    ana, boris = await called(club)
    await ana.press(club.board(), "Race alone")
    cards = strategy.next_grab(ana.own_pool())
    await club.wait(5.5)
    await club.restart(downtime=downtime)
    await club.wait(2 if downtime < 60 else HOUR)
    await ana.press(club.board(), "Race alone")
    await ana.grab_alone(cards)
    assert club.table().phase.runs[0].grabs[0][0] == pytest.approx(7.5 if downtime < 60 else 5.5, abs=0.1)
    await boris.race_alone(seconds=8)
    await club.wait(31)
    assert grabbers(club)[0] == 0


async def test_finds_are_not_called_points_and_the_result_shows_who_was_faster(club):
    ana, boris = await called(club)
    for friend, seconds in ((boris, 5), (ana, 2)):
        await friend.press(club.board(), "Race alone")
        for found, cards in enumerate((TWOS, THREES, KINGS)):
            assert f"**Found: {found}** · " in friend.own_sheets()[0].text
            await club.wait(seconds)
            await friend.grab_alone(cards)
    news = ping_with(club, "Grabac is over").content
    assert re.search(r"Ana\*\* \+6 · 3 of 3 finds scored, the first found after 2\ss", news)
    assert re.search(r"Boris\*\* \+0 · 0 of 3 finds scored, the first found after 5\ss", news)
    assert "only if nobody was faster" in news
    assert club.table().match.points == (26, 0)


async def test_in_a_race_alone_only_grab_with_four_picks_counts(club):
    ana, _ = await called(club)
    await ana.press(club.board(), "Race alone")
    await ana.grab_alone(WRONG[:3])
    await ana.grab_alone((*WRONG, "3S"))
    assert "**Found: 0** · 👀" in ana.own_sheets()[0].text
    await ana.grab_alone(THREES)
    assert len(ana.own_pool()) == 8
    await ana.grab_alone(("2H", "2H", *WRONG))
    assert "wrong grab, out" in ana.own_sheets()[0].text
    assert ana.own_pool() == []

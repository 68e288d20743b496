"""Missing turns, being away, coming back, and a match that pauses."""

import pytest

from cogs.account.me import SetSwitch
from cogs.transport.parts import timestamp
from engine.actions import Dalje
from engine.cards import label
from engine.table.seat import Present
from tests.support.decks import SECOND_LEADS, THREE
from tests.support.gathering import lobby_of
from tests.support.scenes import (
    declare,
    let_time_run_out,
    ping_with,
    pings,
    play_idly,
    play_until_away,
    rating_changes,
)

HOUR, DAY = 3600, 86400


def is_over(table):
    return table.stage == "result"


async def test_each_miss_pings_even_with_pings_off_and_says_what_comes_next(club):
    ana, boris = await club.seat(2, deck=THREE)
    await ana.click(await ana.command("dimnjak me"), SetSwitch("pings", 0).id)
    for words in ("Miss 2 more turns", "Miss 1 more turn,", "you have missed three turns"):
        await play_idly(club, [boris], lambda table: table.awaited == (0,))
        await let_time_run_out(club)
        assert ping_with(club, words).content.startswith(f"<@{ana.id}>")
        assert pings(club) == [[ana.id]]
    resigns_at = club.table().seats[0].status.resigns_at
    assert resigns_at - club.now == pytest.approx(5 * 60, abs=0.1)
    assert f"you resign {timestamp(resigns_at)}" in ping_with(club, "missed three turns").content
    assert "away" in club.board().text
    assert "You are away" in ana.panel().text


async def test_a_turn_during_which_one_pressed_anything_is_no_miss(club):
    ana, _ = await club.seat(2, deck=THREE)
    await ana.press(ana.panel(), "KC")
    await let_time_run_out(club)
    assert (club.table().seats[0].status, club.table().awaited, pings(club)) == (Present(), (1,), [])


async def test_the_table_does_not_wait_for_someone_who_is_away_and_nobody_plays_for_them(club):
    _, boris, ceca = await club.seat(3, deck=THREE)
    hand = club.table().deal.hands[0]
    await play_until_away(club, [boris, ceca], 0)
    await play_idly(club, [boris], lambda table: table.awaited == (2,))
    await ceca.command("swap", give=label(ceca.hand[0]), take=label(club.table().deal.centre[0]))
    table = club.table()
    assert (table.awaited, table.deal.actions[-1], table.deal.hands[0]) == ((1,), Dalje(0), hand)


@pytest.mark.parametrize("press", ["ping", "panel", "board", "refused command"])
async def test_any_press_brings_someone_back(club, press):
    ana, boris = await club.seat(2, deck=THREE)
    await play_until_away(club, [boris], 0)
    match press:
        case "ping":
            await ana.press(ping_with(club, "missed three turns"), "I'm back")
        case "panel":
            await ana.press(ana.panel(), "I'm back")
        case "board":
            await ana.press(club.board(), "Stop")
        case "refused command":
            assert "no combination" in (await ana.command("sulundar")).text
    assert "away" not in club.board().text + ana.dms[0].text
    assert pings(club) == []
    await club.restart()
    assert club.table().seats[0].status == Present()


@pytest.mark.parametrize(("turn_time", "seconds"), [("60s", 60), ("1h", HOUR)])
async def test_staying_away_for_five_turn_times_is_resigning(club, turn_time, seconds):
    ana, boris = await club.seat(2, deck=SECOND_LEADS, turn_time=turn_time)
    await declare(boris, 4)
    await play_until_away(club, [ana], 1)
    away_since = club.now
    await play_idly(club, [ana], is_over)
    assert club.table().clock.began_at - away_since == pytest.approx(5 * seconds, abs=1)
    assert "Ana wins!" in club.board().text
    assert "**Boris** · 8 points · resigned by staying away" in club.board().text
    assert await rating_changes(club) == {"Ana": 22, "Boris": -22}
    assert pings(club) == []


async def test_a_rival_who_starts_short_clocks_and_rushes_cannot_take_a_leaders_win(club):
    ana, boris = await club.seat(2, deck=SECOND_LEADS, odzacar="limited")
    await declare(boris, 4)
    back_at = club.now + 120
    while club.now < back_at:
        if "Odžačar" in ana.panel().labels:
            await ana.command("odzacar", card=label(ana.hand[0]))
        if "Dalje" in ana.panel().labels:
            await ana.command("dalje")
        await club.wait(5)
    assert "away" not in club.board().text
    assert "You are away" not in (await boris.command("dimnjak hand")).text
    while (table := club.table()).stage == "play":  # Nobody scores any more.
        mover = (ana, boris)[table.deal.turn]
        await (mover.command("dalje") if table.deal.phase == "turn" else club.step([ana, boris]))
    await club.wait(70)
    assert club.table().match.points == (0, 8)
    assert "Boris wins!" in club.board().text
    assert await rating_changes(club) == {"Ana": -22, "Boris": 22}


async def test_a_match_that_only_its_host_came_to_is_not_rated(club):
    ana, *_ = await lobby_of(club, 4, turn_time="5min")
    await club.wait(10 * HOUR)
    await club.start(ana, deck=SECOND_LEADS)
    await play_idly(club, [ana], is_over)
    assert "Fewer than two took part, so this match is not rated" in club.board().text
    assert club.board().text.count("did not play") == 3
    assert (club.count("matches"), await rating_changes(club)) == (0, {})


async def test_a_match_counts_only_among_those_who_pressed_something(club):
    ana, boris, _ = await club.seat(3, deck=SECOND_LEADS)
    await declare(boris, 2)
    await ana.resign()
    await play_idly(club, [boris], is_over)
    assert "did not play" in club.board().text
    assert await rating_changes(club) == {"Ana": -22, "Boris": 22}


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (400, 200000)])
async def test_a_refused_ping_is_lost_for_its_occasion_only(club, status, code):
    ana, boris = await club.seat(2, deck=THREE, turn_time="1h")
    await play_idly(club, [boris], lambda table: len(table.seats[0].status.misses) == 2 and table.awaited == (0,))
    club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=status, code=code, times=None)
    await let_time_run_out(club)
    assert (club.table().seats[0].is_away, pings(club)) == (True, [])
    club.env.backend.faults.clear()
    await ana.press(ana.panel(), "I'm back")
    await play_until_away(club, [boris], 0)
    assert ping_with(club, "missed three turns")._message.ping_user_ids == [ana.id]

    await boris.resign()
    for friend in (ana, boris):
        await friend.command("dimnjak join")
    await club.start(ana, deck=THREE)
    await play_until_away(club, [boris], 0)
    assert ping_with(club, "missed three turns")._message.ping_user_ids == [ana.id]


async def after_a_long_outage(club):
    ana, boris = await club.seat(2, deck=SECOND_LEADS)
    await ana.command("dimnjak hand")
    await declare(boris, 4)
    await club.restart(downtime=8 * HOUR)
    await club.wait(1)
    return ana, boris


async def test_after_a_long_outage_a_brisk_table_waits_for_everyone_and_then_lapses_unrated(club):
    ana, boris = await after_a_long_outage(club)
    assert ping_with(club, "is paused")._message.ping_user_ids == [ana.id, boris.id]
    assert "paused until everyone is back" in (await ana.command("dalje")).text
    await club.wait(14 * 60)
    assert "Waiting for **Boris**" in club.board().text
    assert "I'm back" in boris.panel().labels
    await club.wait(61)
    assert "has lapsed" in club.board().text
    assert "This match is not rated" in ana.panel().text
    assert (club.table(), club.count("matches"), await rating_changes(club), pings(club)) == (None, 0, {}, [])


async def test_a_paused_match_goes_on_with_a_whole_turn_when_all_are_back(club):
    ana, boris = await after_a_long_outage(club)
    await ana.press(club.board(), "I'm back")
    await club.wait(600)
    await boris.press(ping_with(club, "is paused"), "I'm back")
    assert club.table().clock.deadline - club.now == pytest.approx(60)
    assert "Your turn" in ana.dms[0].text
    assert ("Paused" in club.board().text, pings(club)) == (False, [])


async def test_a_short_outage_pauses_nothing(club):
    await club.seat(2, deck=THREE)
    await club.restart(downtime=9 * 60)
    await club.wait(59)
    assert "Paused" not in club.board().text
    assert club.table().deal.actions == ()


async def test_friends_who_all_drift_off_pause_the_match_until_it_lapses(club):
    ana, boris = await club.seat(2, deck=THREE, turn_time="off")
    for _ in range(20):
        if not club.table().clock.is_paused:
            await let_time_run_out(club)
    assert ping_with(club, "is paused")._message.ping_user_ids == [ana.id, boris.id]
    await club.wait(3 * DAY + 1)
    assert "has lapsed" in club.board().text
    assert (club.table(), club.count("matches"), pings(club)) == (None, 0, [])


async def test_stopping_takes_the_vote_of_someone_who_is_away_too(club):
    ana, boris = await club.seat(2, deck=THREE)
    await play_until_away(club, [boris], 0)
    assert "1 of the 2" in (await boris.command("dimnjak stop")).text
    await ana.command("dimnjak stop")
    assert "was stopped" in club.board().text
    assert club.count("matches") == 0


async def test_how_to_play_on_the_board_brings_back_someone_who_is_away(club):
    ana, boris = await club.seat(2, deck=THREE, turn_time="15s")
    while not club.table().seats[0].is_away:
        await club.step([boris])
    await ana.press(club.board(), "How to play")
    assert club.table().seats[0].is_present

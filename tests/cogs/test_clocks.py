import pytest

from engine.actions import Dalje, Give, Remont, Stop, Sulundar
from tests.support import strategy
from tests.support.decks import ELEVEN, THREE
from tests.support.scenes import pings


async def test_a_turn_times_out_into_dalje_or_sulundar(club):
    ana, *_ = await club.seat(3, deck=THREE)
    await ana.move("swap", ("KC", "4C"))
    await club.wait(59)
    assert len(club.table().deal.actions) == 1
    await club.wait(62)
    assert club.table().deal.actions[1:] == (Sulundar(0), Dalje(1))


async def test_the_turn_clock_pauses_during_an_odzacar(club):
    _, boris, _ = await club.seat(3, deck=THREE, odzacar="limited")
    await club.wait(40)
    await boris.move("odzacar")
    await club.wait(30.1)
    assert sum(isinstance(action, Give) for action in club.table().deal.actions) == 3
    table = club.table()
    assert (table.deal.turn, round(table.clock.deadline - table.since)) == (0, 20)


async def test_the_computer_makes_a_late_remont(club):
    for friend in await club.seat(3, deck=THREE):
        await friend.move("dalje")
    await club.wait(30.1)
    assert isinstance(club.table().deal.actions[-1], Remont)


async def test_one_ping_after_a_third_of_the_wait_and_it_is_tidied_away(club):
    ana, *_ = await club.seat(3, deck=THREE)
    await club.wait(19)
    assert pings(club) == []
    await club.wait(30)
    assert pings(club) == [[ana.id]]
    await ana.move("dalje")
    assert pings(club) == []


@pytest.mark.parametrize("turn_time", ["5min", "off"])
async def test_a_slow_table_pings_at_once(club, turn_time):
    ana, boris, _ = await club.seat(3, deck=THREE, turn_time=turn_time)
    assert pings(club) == [[ana.id]]
    await ana.move("dalje")
    assert pings(club) == [[boris.id]]


async def test_three_timeouts_in_a_row_hand_the_seat_to_the_computer(club):
    ana, boris = await club.seat(2, deck=THREE, turn_time="15s")
    while not club.table().seats[0].absent:
        await club.step([boris])
    assert club.table().seats[0].timeouts == 3
    assert "computer plays" in club.board().text
    await ana.press(club.board(), "My cards")
    assert club.table().seats[0].is_present


async def test_grabac_waits_half_a_turn_counts_down_and_ends_30_s_after_the_last_grab(club):
    ana, *_ = await club.seat(11, deck=ELEVEN)
    await ana.move("sulundar")
    await club.wait(30.1)
    assert (club.table().stage, club.pool()) == ("countdown", [])
    await club.wait(3)
    assert len(club.pool()) == 48
    await club.wait(25)
    await ana.grab(strategy.next_grab(club.pool()))
    await club.wait(29)
    assert club.table().stage == "race"
    await club.wait(2)
    assert club.table().deal.actions[-1] == Stop()


async def test_the_race_clock_starts_only_once_the_cards_are_posted(club):
    friends = await club.seat(2)
    await club.play_until("countdown", friends)
    club.env.inject_error("PATCH", "*", status=503, times=None)
    await club.wait(120)
    assert club.table().stage == "reveal"
    club.env.backend.faults.clear()
    await club.wait(30)
    assert club.table().stage == "race"


async def test_with_the_clock_off_friends_who_all_drift_off_are_waited_for_and_then_void_the_match(club):
    ana, boris, ceca = await club.seat(3, deck=THREE, turn_time="off")
    await club.wait(6 * 86400)
    await ana.move("dalje")
    await club.wait(7 * 86400 - 1)
    assert len(club.table().deal.actions) == 1
    await club.wait(2)
    assert sorted(pings(club)) == [[boris.id], [ceca.id]]
    await club.wait(4 * 86400 + 10)
    assert club.table() is None
    assert club.count("matches") == 0
    assert pings(club) == []

import pytest

from engine.actions import Dalje, Give, Remont, Stop, Sulundar
from tests.support import strategy
from tests.support.decks import ALL_RANKS, ELEVEN, THREE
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
    assert (table.deal.turn, round(table.clock.deadline - table.clock.began_at)) == (0, 20)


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
    friends = await club.seat(2, deck=ALL_RANKS)
    await club.play_until("countdown", friends)
    club.env.inject_error("PATCH", "*", status=503, times=None)
    await club.wait(120)
    assert (club.table().stage, club.table().clock.is_standing) == ("race", True)
    club.env.backend.faults.clear()
    await club.wait(30)
    assert (club.table().stage, club.table().clock.is_standing, len(club.pool())) == ("race", False, 12)

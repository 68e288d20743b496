"""The wrapper around a running table, when the connection, the store or the system's clock fails it."""

from random import Random

import pytest

from engine.actions import Dalje
from engine.live.clock import SteppedClock
from engine.live.errors import StorageError
from engine.live.live import RETRY_SECONDS, SHORT_GAP_SECONDS
from engine.live.services import Services
from engine.live.tables import Tables
from engine.table.events import LeftServer
from tests.support.bare_tables import as_press, started

TURN = 60


class SettableClock(SteppedClock):
    """Setting it moves the time that it tells, and not the moment at which a timer rings."""

    offset = 0

    def now(self):
        return super().now() + self.offset


class Host:
    """It runs one table of three, and is its store."""

    def __init__(self):
        self.clock = SettableClock()
        self.tables = Tables(Services(self.clock, Random(0)), self)
        self.saved, self.seen, self.is_failing = [], [], False
        self.during_save = None  # It is called once, in the middle of the next commit.
        self.tables.subscribers.append(lambda live, _: self.seen.append(live.table))

    async def save(self, before, after):
        if self.is_failing:
            raise StorageError("The disk is full")
        if interruption := self.during_save:
            self.during_save = None
            interruption()
        self.saved.append(after)
        return after

    async def save_all(self, tables):
        self.saved += tables

    async def wait(self, seconds):
        rung = []
        self.clock.call_later(seconds, lambda: rung.append(True))
        while not rung:
            await self.clock.step(self.tables.services.background)

    async def go_offline_for(self, seconds):
        self.tables.set_online(self.live, False)
        await self.wait(seconds)
        self.tables.set_online(self.live, True)

    def set_clock(self, jump):
        self.clock.offset += jump
        self.tables.note_clock_set(jump)

    @property
    def actions(self):
        return self.live.table.deal.actions

    @property
    def seconds_left(self):
        return pytest.approx(self.live.table.clock.seconds_left(self.clock.now()), abs=0.2)

    @property
    def dalje(self):
        return as_press(self.live.table, Dalje(self.live.table.deal.turn))


@pytest.fixture
async def host():
    """Fifty seconds of the first turn have passed."""
    host = Host()
    host.live = await host.tables.open(started(3, turn_seconds=TURN))
    await host.wait(50)
    return host


async def test_the_timer_ends_a_turn_and_every_state_is_stored_before_it_is_seen(host):
    await host.wait(9)
    assert host.actions == ()
    await host.wait(2)
    assert len(host.actions) == 1
    assert host.seen == host.saved


async def test_no_time_runs_out_while_it_is_offline(host):
    host.tables.set_online(host.live, False)
    await host.wait(10 * TURN)
    assert len(host.saved) == 1


async def test_a_short_gap_is_no_outage(host):
    await host.go_offline_for(SHORT_GAP_SECONDS)
    await host.wait(1)
    assert (len(host.saved), host.seconds_left) == (1, 10 - SHORT_GAP_SECONDS - 1)
    await host.wait(10)
    assert len(host.actions) == 1


@pytest.mark.parametrize(("outage", "left"), [(20, 30), (300, TURN)])
async def test_after_an_outage_it_wakes_by_itself_with_time_to_notice(host, outage, left):
    await host.go_offline_for(outage)
    await host.wait(1)
    assert (host.actions, host.seconds_left) == ((), left - 1)
    await host.wait(left)
    assert len(host.actions) == 1


async def test_a_move_that_wakes_it_after_an_outage_counts(host):
    await host.go_offline_for(300)
    await host.live.send(host.dalje)
    assert (len(host.actions), host.live.table.match.unattended, host.seconds_left) == (1, (), TURN)


async def test_outages_that_follow_each_other_count_as_one(host):
    await host.go_offline_for(400)
    await host.go_offline_for(400)
    await host.wait(1)
    assert host.live.table.clock.is_paused


async def test_a_move_whose_commit_fails_changes_nothing_and_costs_no_time(host):
    host.is_failing = True
    with pytest.raises(StorageError):
        await host.live.send(host.dalje)
    await host.wait(2 * TURN + 1)
    assert (host.actions, len(host.seen)) == ((), 1)
    host.is_failing = False
    await host.wait(RETRY_SECONDS)
    assert (host.actions, host.seconds_left) == ((), TURN - 1)


async def test_news_whose_commit_fails_is_sent_again(host):
    host.is_failing = True
    host.live.send_soon(LeftServer(1))
    await host.tables.services.background.drain(None)
    await host.wait(3 * RETRY_SECONDS)
    assert not host.live.table.seats[0].has_resigned
    host.is_failing = False
    await host.wait(2 * RETRY_SECONDS)
    assert host.saved[-1].seats[0].has_resigned


@pytest.mark.parametrize("jump", [3600, -3600])
async def test_a_clock_that_is_set_takes_no_time_and_pauses_nothing(host, jump):
    host.set_clock(jump)
    await host.wait(1)
    assert (host.actions, host.seconds_left) == ((), 9)
    await host.wait(10)
    assert len(host.actions) == 1


@pytest.mark.parametrize("jump", [3600, -3600])
async def test_a_clock_that_is_set_during_an_outage_does_not_lengthen_it(host, jump):
    host.tables.set_online(host.live, False)
    await host.wait(10)
    host.set_clock(jump)
    await host.go_offline_for(10)
    await host.wait(1)
    assert (host.actions, host.seconds_left) == ((), 29)


@pytest.mark.parametrize("jump", [3600, -3600])
async def test_a_clock_that_is_set_while_an_outage_is_being_stored_takes_no_time(host, jump):
    await host.go_offline_for(20)
    host.during_save = lambda: host.set_clock(jump)
    await host.wait(1)
    assert (host.actions, host.seconds_left) == ((), 29)

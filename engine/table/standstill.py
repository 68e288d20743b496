"""Nobody loses time while they cannot know that it is their move, or cannot be heard."""

from math import inf

from msgspec.structs import replace

from engine.table import absence, race_alone
from engine.table.clock import Standing
from engine.table.phases import Call, RaceAlone
from engine.table.seat import Away
from engine.table.state import Table, with_phase, with_seat
from engine.time_events import Outage

# After this long, people at a brisk table can no longer be expected to be watching.
PAUSE_AFTER_SECONDS = 10 * 60


def stand_still(table: Table, wait: int, now: float) -> Table:
    if table.clock.wait != wait or table.clock.deadline is None:
        return table
    return replace(table, clock=table.clock.stand_still(now))


def run_again(table: Table, wait: int, now: float) -> Table:
    if table.clock.wait != wait or not table.clock.is_standing:
        return table
    return replace(table, clock=table.clock.run_again(now))


def pauses_at(table: Table) -> float | None:
    """When a clock that is standing still will have stood for too long."""
    state = table.clock.state
    return state.since + PAUSE_AFTER_SECONDS if isinstance(state, Standing) and _may_pause(table) else None


def after_outage(table: Table, outage: Outage, now: float) -> Table:
    """The table as if its clock had stood still for as long as the outage lasted."""
    # The table was still running when its wait began, and no longer when that should have ended.
    began_at = min(max(outage.began_at, table.clock.began_at), table.clock.deadline or inf)
    seconds_lost = now - began_at - outage.clock_jump
    if isinstance(table.phase, RaceAlone):
        runs = table.phase.runs.items()
        resumed = {seat: race_alone.after_outage(run, outage.began_at, seconds_lost, now) for seat, run in runs}
        table = with_phase(table, runs=resumed)
    elif isinstance(table.phase, Call) and table.may_race_alone:
        table = with_phase(table, ready={})  # Whoever was ready may have stopped watching meanwhile.
    table = _postponed(table, now - began_at)
    if seconds_lost > PAUSE_AFTER_SECONDS and _may_pause(table):
        return absence.pause(table, now)
    # Time is lost backwards if the system's clock was put back meanwhile.
    return replace(table, clock=table.clock.give_back(abs(seconds_lost), now))


def _may_pause(table: Table) -> bool:
    return table.is_running and table.is_brisk and not table.clock.is_paused


def _postponed(table: Table, seconds: float) -> Table:
    for number, seat in enumerate(table.seats):
        if isinstance(seat.status, Away):
            table = with_seat(table, number, status=replace(seat.status, resigns_at=seat.status.resigns_at + seconds))
    return replace(table, clock=table.clock.postponed(seconds))

"""What happens as a table's time passes, and when it runs out."""

from math import inf
from random import Random
from typing import assert_never

from engine.actions import Stop
from engine.table import absence, live_race, race_alone, standstill
from engine.table.clock import Paused, Running, Standing
from engine.table.match import deal_next, move_for, play
from engine.table.outcome import close
from engine.table.phases import Break, Call, Closed, Countdown, Lobby, Race, RaceAlone, Result, Turns
from engine.table.state import Table


def due_at(table: Table) -> float:
    """When `pass_time` next has something to do."""
    resignations = absence.resignations_due(table).values()
    return min((_wait_ends_at(table), *resignations, *live_race.ready_ends(table), *race_alone.run_ends(table)))


def pass_time(table: Table, now: float, rng: Random) -> Table:
    """The table after whatever has fallen due. It is unchanged if a move got there first."""
    after = absence.resign_overdue(table, now)
    if after is not table:
        return after  # That may end the match, so anything else waits for the next step.
    table = race_alone.end_overdue_runs(live_race.forget_stale_ready(table, now), now)
    if now < _wait_ends_at(table):
        return table
    if table.clock.is_paused:
        return close(table, "lapsed", now)
    if standstill.pauses_at(table) is not None:
        return absence.pause(table, now)
    return _time_out(table, now, rng)


def _wait_ends_at(table: Table) -> float:
    match table.clock.state:
        case Paused(lapses_at):
            return lapses_at
        case _ if race_alone.run_ends(table):
            return inf  # A race alone that began in time is run to its end.
        case Running(ends_at):
            return ends_at
        case Standing():
            return standstill.pauses_at(table) or table.clock.latest_end
    assert_never(table.clock.state)


def _time_out(table: Table, now: float, rng: Random) -> Table:
    match table.phase:
        case Turns() | Call() if table.is_solo:
            return close(table, "idle", now)
        case Turns() as turns:
            return _move_for_the_late(table, turns, now)
        case Call() | RaceAlone() if table.may_race_alone:
            return race_alone.finish(table, now)
        case Call(match):
            return live_race.count_down(table, match, now)
        case Countdown(match):
            return live_race.reveal(table, match, now)
        case Race():
            return play(table, Stop(), now)
        case Break(match):
            return deal_next(table, match, now, rng)
        case Lobby() | RaceAlone() | Result() | Closed():
            return close(table, "idle", now)


def _move_for_the_late(table: Table, turns: Turns, now: float) -> Table:
    deal, wait = turns.match.deal, table.clock.wait
    # A rival can start the short waits of an Odžačar or a remont, so only a whole turn is a miss.
    if deal.phase == "turn" and not turns.attended and table.seats[deal.awaited[0]].is_present:
        table = absence.note_miss(table, deal.awaited[0], now)
    while table.clock.wait == wait:
        table = move_for(table, table.awaited[0], now)
    return table

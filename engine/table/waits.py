"""How long a table waits in each phase."""

from msgspec.structs import replace

from engine.options import DAY
from engine.table.clock import running_clock
from engine.table.phases import Break, Call, Closed, Countdown, Lobby, Phase, Race, RaceAlone, Result, Turns
from engine.table.state import Table

IDLE_SECONDS = 15 * 60
COUNTDOWN_SECONDS = 3
RACE_SECONDS = 30  # from the reveal, and from each grab
BREAK_SECONDS = 8
SOLO_SECONDS = 7 * DAY


def begin_wait(table: Table, phase: Phase, now: float, seconds: float | None = None) -> Table:
    """Enter a phase, or wait for something else within it. Buttons of the wait before become stale."""
    table = replace(table, phase=phase)
    return replace(table, clock=running_clock(table.clock.wait + 1, now, seconds or _length_of_wait(table)))


def restart_wait(table: Table, now: float) -> Table:
    """Give the same wait its whole time again."""
    return replace(table, clock=running_clock(table.clock.wait, now, _length_of_wait(table)))


def ping_at(table: Table) -> float | None:
    """When the people who are waited for get their one ping, if they get any."""
    if table.is_solo or not any(table.seats[seat].is_present for seat in table.awaited):
        return None
    # People at a brisk table are usually watching, and need no ping.
    return table.clock.began_at + (table.clock.length / 3 if table.is_brisk else 0)


def _length_of_wait(table: Table) -> float:
    turn_time = table.options.turn_time
    match table.phase:
        case Turns() | Call() if table.is_solo:
            return SOLO_SECONDS
        case Turns(match):
            return turn_time if match.deal.phase == "turn" else turn_time / 2
        case Call() | RaceAlone():
            return turn_time if table.may_race_alone else turn_time / 2
        case Countdown():
            return COUNTDOWN_SECONDS
        case Race():
            return RACE_SECONDS
        case Break():
            return BREAK_SECONDS
        case Lobby():
            # Those who answer once a day must have time to take up an invitation.
            return IDLE_SECONDS if table.options.is_brisk else DAY
        case Result() | Closed():
            return IDLE_SECONDS

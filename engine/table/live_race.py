"""The way into and out of a Grabac that everyone races together."""

from msgspec.structs import replace

from engine.actions import Stop
from engine.computer import first_grab
from engine.refusal import Refused
from engine.table.match import play
from engine.table.phases import Call, Countdown, Match, Race, RaceAlone
from engine.table.state import Table, with_phase
from engine.table.waits import begin_wait

READY_SECONDS = 30  # On a slow table, someone who was ready longer ago may have stopped watching.


def say_ready(table: Table, user_id: int, now: float) -> Table:
    seat = table.require_seat(user_id)
    match table.phase:
        case _ if table.clock.is_paused:
            raise Refused("paused")
        case Call(_, ready):
            return with_phase(table, ready=ready | {seat: now})
        case Countdown() | Race():
            return table  # It is too late to matter, but not too late to race.
        case RaceAlone():
            raise Refused("race_alone")
    raise Refused("no_call")


def ready_ends(table: Table) -> list[float]:
    """When each Ready that wears off will have."""
    if isinstance(table.phase, Call) and table.may_race_alone:
        return [said_at + READY_SECONDS for said_at in table.phase.ready.values()]
    return []


def forget_stale_ready(table: Table, now: float) -> Table:
    if not isinstance(table.phase, Call) or all(now < end for end in ready_ends(table)):
        return table
    return with_phase(table, ready={seat: at for seat, at in table.phase.ready.items() if now < at + READY_SECONDS})


def count_down_if_ready(table: Table, now: float) -> Table:
    phase = table.phase
    if isinstance(phase, Call) and set(table.seats_where(lambda seat: seat.is_present)) <= set(phase.ready):
        return count_down(table, phase.match, now)
    return table


def count_down(table: Table, match: Match, now: float) -> Table:
    """On reactions, the clock stands until the bot has added the letters."""
    table = begin_wait(table, Countdown(match), now)
    return replace(table, clock=table.clock.stand_still(now)) if table.options.grab_by == "reactions" else table


def reveal(table: Table, match: Match, now: float) -> Table:
    """The clock stands until the cards are face up on the screens."""
    table = begin_wait(table, Race(match), now)
    return replace(table, clock=table.clock.stand_still(now))


def finish_if_people_are_out(table: Table, now: float) -> Table:
    """Nobody waits for the computers' grabs. They are still made, or a wrong grab would be a way to keep a lead."""
    while isinstance(table.phase, Race) and table.phase.match.deal.out.issuperset(table.people_playing):
        match = table.phase.match
        plan = first_grab(match.deal, table.levels, match.lot)
        table = play(table, plan[1] if plan else Stop(), now)
    return table


def use_buttons(table: Table) -> Table:
    return replace(table, options=replace(table.options, grab_by="buttons"), reactions_refused=True)

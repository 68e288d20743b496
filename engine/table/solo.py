"""One person against the computer: no lobby, no turn clock, and a place on the ladder."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from engine.ladder import LevelRecord, strongest
from engine.options import BRISK_BELOW_SECONDS, Language, Options
from engine.refusal import Refused
from engine.rules import Level
from engine.table.lobby import open_table
from engine.table.match import deal_first
from engine.table.outcome import is_given_up, places
from engine.table.phases import Break, Call, InMatch, Result, Turns
from engine.table.seat import Person, Seat, computer_seat
from engine.table.state import MOST_SOLO_RIVALS, Public, Table, with_phase
from engine.table.view import TableView, table_view


def deal(
    venue: str, person: Person, levels: Sequence[Level], language: Language, options: Options, now: float, rng: Random
) -> Table:
    """The last computer deals, so that the person has the first turn."""
    if not 0 < len(levels) <= MOST_SOLO_RIVALS:
        raise Refused("stale")
    seats = Seat(person), *(computer_seat(number, level) for number, level in enumerate(levels))
    table = open_table(venue, seats, language, replace(options, grab_by="buttons"), now, rng)
    return deal_first(table, now, rng, dealer=len(levels))


def rivals(table: Public) -> tuple[Level, ...]:
    return tuple(table.levels.values())


def may_step_aside(table: Table) -> bool:
    """A solo game makes way for a table of people, except in the middle of a race."""
    return table.is_solo and isinstance(table.phase, Turns | Call | Break)


def is_left_waiting(table: Table, now: float) -> bool:
    return may_step_aside(table) and now - table.clock.began_at >= BRISK_BELOW_SECONDS


def step_aside(table: Table, venue: str) -> Table:
    if not may_step_aside(table):
        raise Refused("table_exists")
    return replace(table, venue=venue, waiting=(), options=replace(table.options, grab_by="buttons"))


def note_hint(table: Table) -> Table:
    if not isinstance(table.phase, InMatch) or table.phase.match.hinted:
        return table
    return with_phase(table, match=replace(table.phase.match, hinted=True))


def is_ladder_win(table: TableView) -> bool:
    """Whether the match was won without a hint, and no computer shares the first place."""
    ranked = zip(table.seats, places(table.seats, table.points), strict=True)
    return table.has_result and not table.hinted and not any(seat.is_computer and place == 1 for seat, place in ranked)


def ladder_game(before: Table, after: Table) -> tuple[int, LevelRecord] | None:
    """Whose game the step has ended, and what it adds to their record against its strongest computer."""
    if not (before.is_running and after.is_against_computers and after.persons):
        return None
    if not (isinstance(after.phase, Result) or is_given_up(before, after)):
        return None
    return after.host.id, LevelRecord(strongest(rivals(after)), played=1, won=int(is_ladder_win(table_view(after))))

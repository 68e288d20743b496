"""One person against the computer: no lobby, no turn clock, and a place on the ladder."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from engine.ladder import LevelRecord, strongest
from engine.options import Language, Options
from engine.refusal import Refused
from engine.rules import Level
from engine.table.match import start
from engine.table.seating import computer_player, open_table
from engine.table.state import BRISK_BELOW_SECONDS, MOST_SOLO_RIVALS, Player, Public, Table


def deal(
    venue: str, person: Player, rivals: Sequence[Level], language: Language, options: Options, now: float, rng: Random
) -> Table:
    """The person has the first turn."""
    if not 0 < len(rivals) <= MOST_SOLO_RIVALS:
        raise Refused("stale")
    players = person, *(computer_player(number, level) for number, level in enumerate(rivals))
    table = open_table(venue, person, language, replace(options, grab_by="buttons"), now, rng)
    return start(replace(table, players=players), person.id, now, rng, dealer=len(rivals))


def rivals(table: Public) -> tuple[Level, ...]:
    return tuple(player.level for player in table.players if player.level)


def may_step_aside(table: Public) -> bool:
    """Not from under a race."""
    return table.solo and table.stage in ("play", "call", "break")


def is_left_waiting(table: Public, now: float) -> bool:
    return may_step_aside(table) and now - table.since >= BRISK_BELOW_SECONDS


def step_aside(table: Table, venue: str) -> Table:
    """To where only its player sees it."""
    if not may_step_aside(table):
        raise Refused("table_exists")
    return replace(table, venue=venue, waiting=(), options=replace(table.options, grab_by="buttons"))


def has_won(table: Public) -> bool:
    """Whether no computer shares the first place."""
    places = table.outcome.places if table.outcome else ()
    return bool(places) and not any(place == 1 and table.players[seat].level for seat, place in enumerate(places))


def ladder_game(before: Table, after: Table) -> tuple[int, LevelRecord] | None:
    """Whose game the step has finished, and what it adds to their record against its strongest computer."""
    if before.outcome or not (after.outcome and after.stage == "result" and after.against_computers):
        return None
    (seat,) = after.seats(lambda player: player.level is None)
    return after.players[seat].id, LevelRecord(strongest(rivals(after)), 1, int(has_won(after)))

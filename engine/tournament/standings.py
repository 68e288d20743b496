"""What a table's end is worth, and the order that it puts people in."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from engine.table.outcome import match_finished, places
from engine.table.phases import Closed
from engine.table.seat import Resigned
from engine.table.state import Table
from engine.tournament.state import Finish, Report, Tournament

TOP_SCORE = 24  # This divides into halves among 2, 3 or 4 rivals.
_ROOM_LOST = ("gone", "view_channel", "send_messages")


class Row(Struct, frozen=True):
    entrant: int
    score: int
    points: int
    moved: bool


def game_finished(before: Table, after: Table) -> Report | None:
    """The report that the step from one state to the next has brought about, if any. The points stand as they are."""
    match = after.match
    if not (after.fixture and match and before.is_running and not after.is_running):
        return None
    finishes = tuple(
        Finish(
            place=place,
            points=points,
            forfeited=not (seat.is_playing and seat.took_part),
            moved=seat.took_part,
            absent=not (seat.took_part and (seat.is_present or seat.status == Resigned("leaving"))),
        )
        for seat, place, points in zip(after.seats, places(after.seats, match.points), match.points, strict=True)
    )
    room_lost = isinstance(after.phase, Closed) and after.phase.reason in _ROOM_LOST
    return Report(
        finishes, room_lost, has_result=not room_lost or bool(match_finished(before, after) or any(match.banked))
    )


def score(own: Finish, table: Sequence[Finish]) -> int:
    """The share of their rivals that someone has beaten, a tie counting half. So a place is worth the same anywhere."""
    if own.forfeited:
        return 0
    beaten = sum(other.forfeited or other.place > own.place for other in table)
    tied = sum(not other.forfeited and other.place == own.place for other in table) - 1  # Less their own finish.
    return TOP_SCORE * (2 * beaten + tied) // (2 * (len(table) - 1))


def standings(tournament: Tournament) -> list[Row]:
    """By score, then by points from the cards, then by the order of signing up. A final reorders its own players."""
    scores, points, movers = Counter[int](), Counter[int](), set()
    for game in tournament.games:
        if game.is_void:
            continue
        for entrant, finish in zip(game.seats, game.finishes, strict=False):
            if finish.moved:
                movers.add(entrant)
            if not game.final and not finish.forfeited:
                scores[entrant] += score(finish, game.finishes)
                points[entrant] += finish.points
    lead = _lead_from_the_final(tournament)
    listed = [number for number, entrant in enumerate(tournament.entrants) if entrant.status != "removed"]
    order = sorted(listed, key=lambda number: (-lead.get(number, 0), -scores[number], -points[number], number))
    return [Row(number, scores[number], points[number], number in movers) for number in order]


def _lead_from_the_final(tournament: Tournament) -> dict[int, int]:
    """Finalists who came rank above everyone else, in the final's order. So does a last entrant who is left alone."""
    if tournament.ending == "finished" and len(tournament.present) == 1 and not is_decided(tournament):
        return {tournament.present[0]: 1}
    if not tournament.in_final or tournament.is_final_void:
        return {}
    final = tournament.games[-1]
    finishes = zip(final.seats, final.finishes, strict=False)
    return {entrant: 1 + score(finish, final.finishes) for entrant, finish in finishes if finish.moved}


def is_decided(tournament: Tournament) -> bool:
    """A final that everyone has stayed away from decides nothing."""
    seats = zip(tournament.games[-1].seats, tournament.games[-1].finishes, strict=False) if tournament.in_final else ()
    return any(not finish.absent and tournament.entrants[number].status != "removed" for number, finish in seats)


def final_places(tournament: Tournament) -> list[Row]:
    """For the history: the champion, then all others who played. Empty if nobody ever moved.

    A void final leaves no champion, or the leader of the rounds would gain by having a lost final voided.
    """
    rows = standings(tournament) if tournament.ending == "finished" and not tournament.is_final_void else []
    if not any(row.moved for row in rows):
        return []
    champion = [row for row in rows[:1] if row.entrant in tournament.present]
    return champion + [row for row in rows if row.moved and row not in champion]

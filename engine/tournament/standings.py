"""What a table's end is worth, and the order that it puts people in."""

from collections import Counter
from collections.abc import Sequence
from math import inf

from msgspec import Struct

from engine.table.outcome import match_finished, places
from engine.table.phases import Closed
from engine.table.seat import Resigned
from engine.table.state import Table, mark
from engine.tournament.state import Finish, Report, Tournament

TOP_SCORE = 24  # This divides into halves among 2, 3 or 4 rivals.
_ROOM_LOST = ("gone", "view_channel", "send_messages")


class Row(Struct, frozen=True):
    entrant: int
    place: int  # Only finalists share one.
    score: int
    points: int
    moved: bool
    final_points: int | None  # of someone who has played in the final that decided it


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
    """By score, then by points from the cards, then by lot. Those who have played the final lead, in its order."""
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
    finalists = _finalists(tournament) if is_decided(tournament) and not tournament.is_final_void else {}
    leaders = {number: finish.place for number, finish in finalists.items()}
    if tournament.ending == "finished" and not finalists:
        leaders = {number: 1 for number in tournament.present if number in movers}  # This is the last one left.

    def order(number: int) -> tuple[float, ...]:
        lot = mark(tournament.id, number)
        return leaders.get(number, inf), number not in movers, -scores[number], -points[number], lot

    listed = [number for number, entrant in enumerate(tournament.entrants) if entrant.status != "removed"]
    rows: list[Row] = []
    for number in sorted(listed, key=order):
        is_tied = bool(rows) and number in leaders and leaders[number] == leaders[rows[-1].entrant]
        place = rows[-1].place if is_tied else len(rows) + 1
        final_points = finalists[number].points if number in finalists else None
        rows.append(Row(number, place, scores[number], points[number], number in movers, final_points))
    return rows


def is_decided(tournament: Tournament) -> bool:
    """A final decides nothing if everyone in it has stayed away or given up."""
    return any(not finish.forfeited for finish in _finalists(tournament).values())


def _finalists(tournament: Tournament) -> dict[int, Finish]:
    """Those who have played in the latest final, by entrant."""
    if not tournament.in_final:
        return {}
    finishes = zip(tournament.games[-1].seats, tournament.games[-1].finishes, strict=False)
    return {n: finish for n, finish in finishes if finish.moved and tournament.entrants[n].status != "removed"}


def final_places(tournament: Tournament) -> list[Row]:
    """All who played, and the champions are those in first place. It is empty if there is no champion.

    Without a final, the last one left is champion if they have played. A void final leaves no champion, or the
    leader of the rounds would gain by having a lost final voided.
    """
    if tournament.ending != "finished" or tournament.is_final_void:
        return []
    rows = [row for row in standings(tournament) if row.moved]
    has_champion = is_decided(tournament) or any(row.entrant in tournament.present for row in rows)
    return rows if has_champion else []

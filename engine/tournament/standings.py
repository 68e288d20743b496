"""What a table's end is worth, and the order that it puts people in."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from engine.table.outcome import missed_too_much, places
from engine.table.state import RUNNING, Table
from engine.tournament.state import Finish, Report, Tournament

TOP_SCORE = 24  # which halves evenly among 2, 3 or 4 rivals
_OWN_ENDINGS = (None, "finished", "deserted", "stopped", "deadline")


class Row(Struct, frozen=True):
    entrant: int
    score: int
    points: int
    moved: bool


def game_finished(before: Table, after: Table) -> Report | None:
    """The report that the step from one state to the next has brought about, if any."""
    if not after.fixture or before.stage not in RUNNING or after.stage in RUNNING:
        return None
    outcome, players = after.outcome, after.players
    forfeited = set(outcome.forfeited if outcome else after.seats(lambda player: player.absent))
    if after.closure:  # a game that is cut short is held to the rule for one that is played out
        forfeited.update(after.seats(missed_too_much))
    order = outcome.places if outcome else places(after.banked)
    if len(forfeited) == len(players):
        forfeited, order = set(after.seats(lambda player: player.resigned)), places(after.banked)
    finishes = tuple(
        Finish(
            order[seat],
            after.banked[seat],
            forfeited=player.no_show or seat in forfeited,
            moved=not player.unseen,
            absent=player.no_show or (player.absent and not player.resigned) or after.has_removed(player.id),
        )
        for seat, player in enumerate(players)
    )
    return Report(finishes, after.closure not in _OWN_ENDINGS, has_result=bool(outcome or any(after.banked)))


def score(own: Finish, table: Sequence[Finish]) -> int:
    """The share of their rivals that someone has beaten, a tie counting half. So a place is worth the same anywhere."""
    if own.forfeited:
        return 0
    halves = sum(2 if other.forfeited or other.place > own.place else other.place == own.place for other in table)
    return TOP_SCORE * (halves - 1) // (2 * len(table) - 2)  # less the tie with themselves


def standings(tournament: Tournament) -> list[Row]:
    """By score, then by points from the cards, then by the order of signing up. A final reorders its own players."""
    scores, points, movers = Counter[int](), Counter[int](), set()
    for game in tournament.games:
        for entrant, finish in zip(game.seats, game.finishes, strict=False):
            movers |= {entrant} if finish.moved else set()
            if not game.final:
                scores[entrant] += score(finish, game.finishes)
                points[entrant] += 0 if finish.forfeited else finish.points
    final = tournament.games[-1] if tournament.in_final else None
    ahead = {
        entrant: 1 + score(finish, final.finishes)
        for entrant, finish in (zip(final.seats, final.finishes, strict=False) if final else ())
        if final and (finish.moved or not finish.absent)
    }
    if tournament.ending == "finished" and len(tournament.present) == 1 and not is_decided(tournament):
        ahead = {tournament.present[0]: 1}
    listed = [number for number, entrant in enumerate(tournament.entrants) if entrant.status != "removed"]
    order = sorted(listed, key=lambda number: (-ahead.get(number, 0), -scores[number], -points[number], number))
    return [Row(number, scores[number], points[number], number in movers) for number in order]


def is_decided(tournament: Tournament) -> bool:
    """A final that everyone has stayed away from decides nothing."""
    seats = zip(tournament.games[-1].seats, tournament.games[-1].finishes, strict=False) if tournament.in_final else ()
    return any(not finish.absent and tournament.entrants[number].status != "removed" for number, finish in seats)


def final_places(tournament: Tournament) -> list[Row]:
    """For the history: the champion, then all others who played. Empty if nobody ever moved."""
    rows = standings(tournament) if tournament.ending == "finished" else []
    champion = [row for row in rows[:1] if row.entrant in tournament.present]
    return (champion + [row for row in rows if row.moved and row not in champion]) * any(row.moved for row in rows)

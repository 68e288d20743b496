"""How deals and matches end, who has won, and what is handed over to be kept."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.actions import Move
from engine.events import Declared, Grabbed
from engine.results import DealResult, MatchResult, Participant
from engine.table.phases import Break, Closed, Closure, Match, Result
from engine.table.seat import Person, Resigned, Seat
from engine.table.state import Public, Table, with_seat
from engine.table.waits import begin_wait

SULUNDARS_TO_COUNT = 2  # Before that, a match that ends in its first deal earns nothing.


def finish_deal(table: Table, match: Match, now: float) -> Table:
    """`match` holds the deal that is over."""
    deal = match.deal
    scored = [event for event in deal.events if isinstance(event, Declared | Grabbed)]
    banked = tuple(points + deal.scores[seat] for seat, points in enumerate(match.banked))
    made = tuple(kinds + tuple(e.kind for e in scored if e.seat == seat) for seat, kinds in enumerate(match.made))
    match = replace(match, banked=banked, made=made)
    if match.deal_number < table.deals:
        return begin_wait(table, Break(match), now)
    return _with_result(table, match, now)


def finish_match(table: Table, now: float) -> Table:
    """End the match with the points as they stand."""
    assert table.match
    return _with_result(table, table.match, now)


def meet_deadline(table: Table, now: float) -> Table:
    """The match ends like any other, except that a paused one lapses, as its players were told."""
    if not table.is_running:
        return table
    return close(table, "lapsed", now) if table.clock.is_paused else finish_match(table, now)


def resign_no_shows(table: Table) -> Table:
    for number in table.no_shows:
        table = with_seat(table, number, status=Resigned("staying_away"))
    return table


def _with_result(table: Table, match: Match, now: float) -> Table:
    """A no-show ranks last, whatever the clock has declared for them."""
    table = resign_no_shows(table)
    is_deserted = not any(seat.is_playing for seat in table.seats)
    return begin_wait(table, Closed("deserted", match) if is_deserted else Result(match), now)


def close(table: Table, reason: Closure, now: float, by: Person | None = None) -> Table:
    """A match that has a result keeps it, whatever closes its table."""
    if isinstance(table.phase, Result):
        return begin_wait(table, Closed("finished", table.phase.match, table.phase.earned), now)
    return begin_wait(table, Closed(reason, table.match, by=by), now)


def has_result(table: Table) -> bool:
    """Whether the match was decided, as opposed to running still or being cut short."""
    return isinstance(table.phase, Result) or (isinstance(table.phase, Closed) and table.phase.reason == "finished")


def places(seats: Sequence[Seat], points: Sequence[int], *, hinted: bool = False) -> tuple[int, ...]:
    """Points decide, but whoever is no longer playing comes after all who are. Equals share a place.

    A person who has taken a hint is second at best, which may leave nobody first.
    """
    merits = [(seat.is_playing, own_points) for seat, own_points in zip(seats, points, strict=True)]
    ranked = [1 + sum(other > own for other in merits) for own in merits]
    best_allowed = [2 if hinted and not seat.is_computer else 1 for seat in seats]
    return tuple(map(max, ranked, best_allowed))


def was_played(table: Table) -> bool:
    """Whether the match earns anything. A resignation costs even if it does not."""
    match = table.match
    if match is None or not has_result(table):
        return False
    sulundars = sum(type(event) is Declared for event in match.deal.events)
    return match.deal_number > 1 or match.deal.phase == "over" or sulundars >= SULUNDARS_TO_COUNT


def counted_seats(table: Public) -> tuple[int, ...]:
    """The seats that the match counts among. It takes two."""
    seats = table.seats_where(lambda seat: seat.counts)
    return seats if len(seats) > 1 else ()


def is_on_leaderboards(table: Public) -> bool:
    """Whether a deal or a match that ended now would be."""
    return table.is_rated and bool(counted_seats(table))


def would_lose(table: Table) -> bool:
    """Whether giving up now would count as a loss on the ladder, as it does from the person's first move on."""
    match = table.match
    if not (match and table.is_running and table.is_against_computers):
        return False
    has_moved = any(isinstance(move, Move) and move.seat in table.people_playing for move in match.deal.actions)
    return has_moved or match.deal_number > 1


def is_given_up(before: Table, after: Table) -> bool:
    """Whether the step has ended a game against computers as a loss for its one person, who did not finish it.

    Leaving a game to lapse is giving it up too. One that a moderator or a lost channel ends is not.
    """
    closed = after.phase
    if not isinstance(closed, Closed) or closed.by or any(seat.is_put_out for seat in after.seats):
        return False
    return bool(after.persons) and would_lose(before) and closed.reason in ("stopped", "deserted", "idle", "lapsed")


def deal_finished(before: Table, after: Table) -> DealResult | None:
    """The deal that the step from one state to the next has finished, if any."""
    match = after.match
    if not (before.deal and match and before.deal.phase != "over" and match.deal.phase == "over"):
        return None
    return DealResult(
        match_id=after.match_id,
        number=match.deal_number,
        venue=after.venue,
        finished_at=after.clock.began_at,
        players=tuple(map(_participant, after.seats)),
        deal=match.deal,
        rated=is_on_leaderboards(after),
        language=after.language,
        unattended=match.unattended,
    )


def match_finished(before: Table, after: Table) -> MatchResult | None:
    """The match that the step has ended, among the seats that it counts for.

    One that is cut short is kept only for the sake of a resignation, which costs however a rated match ends.
    As on the ladder, giving up against computers is resigning.
    """
    if not (before.is_running and after.match and not after.is_running):
        return None
    numbers = counted_seats(after)
    seats = [after.seats[number] for number in numbers]
    points = tuple(after.match.points[number] for number in numbers)
    gave_up = is_given_up(before, after)
    if gave_up:
        seats = [seat if seat.is_computer else replace(seat, status=Resigned("leaving")) for seat in seats]
    forfeited = frozenset(index for index, seat in enumerate(seats) if seat.has_resigned)
    if not seats or not (has_result(after) or gave_up or (forfeited and after.is_rated)):
        return None
    return MatchResult(
        match_id=after.match_id,
        venue=after.venue,
        finished_at=after.clock.began_at,
        players=tuple(map(_participant, seats)),
        points=points,
        places=places(seats, points, hinted=after.match.hinted),
        forfeited=forfeited,
        played=was_played(after),
        rated=after.is_rated,
        cut_short=not has_result(after),
        series=after.series,
        language=after.language,
        options=after.options,
    )


def _participant(seat: Seat) -> Participant:
    return Participant(seat.user_id if seat.counts else None, seat.name, seat.is_computer)

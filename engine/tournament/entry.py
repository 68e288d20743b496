"""People joining and leaving a tournament, and what its organisers may do. An organiser may play too."""

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.seat import Person, Sanction
from engine.table.state import mark
from engine.tournament import signup
from engine.tournament.course import end
from engine.tournament.state import MAX_ENTRANTS, Entrant, Intervention, Tournament, with_entrants


def join(tournament: Tournament, person: Person, now: float, *, was_given_up_on: bool) -> Tournament:
    """After the start it is for the next round, and whoever was out keeps their score.

    Someone whose table has given up on them need not wait for its end, which would put them out.
    """
    number = _number_of(tournament, person.id)
    if number is not None and number in tournament.awaited:
        return signup.with_seen(tournament, person.id, now)
    if number in tournament.present and (tournament.in_final or not was_given_up_on):
        raise Refused("already_entered")
    if mark(tournament.id, person.id) in tournament.removed:
        raise Refused("removed")
    if tournament.in_final:
        raise Refused("final_begun")
    if number not in tournament.present and len(tournament.present) >= MAX_ENTRANTS:
        raise Refused("tournament_full", n=MAX_ENTRANTS)
    if number is None:
        return replace(tournament, entrants=(*tournament.entrants, Entrant(person.id, person.name, seen_at=now)))
    joined_in_round = tournament.round if was_given_up_on else 0
    return with_entrants(
        tournament, [number], name=person.name, status="in", seen_at=now, joined_in_round=joined_in_round
    )


def leave(tournament: Tournament, user_id: int) -> Tournament:
    """From the next round on. A game that is under way is left at its table."""
    number = _number_of(tournament, user_id)
    if number is None or number not in tournament.present:
        raise Refused("not_entered")
    if any(max(game.seats) >= number for game in tournament.games):  # Games name their entrants by number.
        return with_entrants(tournament, [number], status="out")
    return replace(tournament, entrants=tournament.entrants[:number] + tournament.entrants[number + 1 :])


def put_out(tournament: Tournament, user_id: int, how: Sanction, by: Person | None) -> Tournament:
    """It is for good, except that a bar or a ban before the start only takes them off the list."""
    number = _number_of(tournament, user_id)
    if number is None or tournament.entrants[number].status == "removed":
        raise Refused("not_here")
    tournament = _noted(tournament, Intervention(how, by, whom=Person(user_id, tournament.entrants[number].name)))
    if how != "removed" and not tournament.games:
        return leave(tournament, user_id)
    tournament = replace(tournament, removed=(*tournament.removed, mark(tournament.id, user_id)))
    return with_entrants(tournament, [number], status="removed")


def erase(tournament: Tournament, user_id: int) -> Tournament:
    def unless_erased(person: Person | None) -> Person | None:
        return None if person and person.id == user_id else person

    noted = tuple(Intervention(i.act, unless_erased(i.by), unless_erased(i.whom)) for i in tournament.interventions)
    if noted != tournament.interventions:
        tournament = replace(tournament, interventions=noted)
    if (number := tournament.number_of(user_id)) is None:
        return tournament
    # Someone who has played stays in the standings, without a name.
    status = "out" if tournament.games and tournament.entrants[number].status != "removed" else "removed"
    return with_entrants(tournament, [number], id=None, name="", status=status)


def move_start(tournament: Tournament, starts_at: float, by: Person, now: float) -> Tournament:
    if tournament.stage != "signup":
        raise Refused("already_started")
    if starts_at <= now:
        raise Refused("stale")
    if starts_at == tournament.starts_at:
        return tournament
    tournament = signup.with_seen(tournament, by.id, now)  # They are not pinged for a check-in that this opens.
    return signup.move_start(_noted(tournament, Intervention("moved", by)), starts_at, now)


def end_round(tournament: Tournament, round_: int, by: Person) -> Tournament:
    if tournament.stage != "round" or tournament.round != round_ or tournament.time_up:
        raise Refused("stale")
    return replace(_noted(tournament, Intervention("ended_round", by)), time_up=True)


def cancel(tournament: Tournament, by: Person | None, now: float) -> Tournament:
    """That ends a weekly series too."""
    if tournament.ending:
        return replace(tournament, weekly=False) if tournament.weekly else tournament
    if by:
        tournament = _noted(tournament, Intervention("cancelled", by))
    return end(replace(tournament, weekly=False), "cancelled", now)


def _noted(tournament: Tournament, intervention: Intervention) -> Tournament:
    return replace(tournament, interventions=(*tournament.interventions, intervention))


def _number_of(tournament: Tournament, user_id: int) -> int | None:
    if tournament.ending:
        raise Refused("tournament_over")
    return tournament.number_of(user_id)

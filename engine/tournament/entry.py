"""People joining and leaving a tournament, and what its organisers may do."""

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.state import mark
from engine.tournament.course import end
from engine.tournament.state import MAX_ENTRANTS, Entrant, Tournament, with_entrants


def join(tournament: Tournament, user_id: int, name: str, *, moderator: bool = False) -> Tournament:
    """After the start it is for the next round, and whoever was out keeps their score."""
    number = _number_of(tournament, user_id)
    if number in tournament.present:
        raise Refused("already_entered")
    if mark(tournament.id, user_id) in tournament.removed:
        raise Refused("removed")
    if user_id in tournament.referees:
        raise Refused("referee")
    if tournament.in_final:
        raise Refused("final_begun")
    if len(tournament.present) >= MAX_ENTRANTS:
        raise Refused("tournament_full", n=MAX_ENTRANTS)
    if number is None:
        return replace(tournament, entrants=(*tournament.entrants, Entrant(user_id, name, moderator=moderator)))
    return with_entrants(tournament, [number], name=name, status="in", moderator=moderator)


def leave(tournament: Tournament, user_id: int) -> Tournament:
    """From the next round on. A game that is under way is left at its table."""
    number = _number_of(tournament, user_id)
    if number is None or number not in tournament.present:
        raise Refused("not_entered")
    if any(max(game.seats) >= number for game in tournament.games):  # games name entrants by number
        return with_entrants(tournament, [number], status="out")
    return replace(tournament, entrants=tournament.entrants[:number] + tournament.entrants[number + 1 :])


def remove(tournament: Tournament, user_id: int, by: int | None = None) -> Tournament:
    if (number := _number_of(tournament, user_id)) is None:
        raise Refused("not_here")
    tournament = replace(_refereed(tournament, by), removed=(*{*tournament.removed, mark(tournament.id, user_id)},))
    return with_entrants(tournament, [number], status="removed")


def expel(tournament: Tournament, user_id: int) -> Tournament:
    """Someone is barred or banned. If that is lifted before the start, they may sign up again."""
    return (remove if tournament.games else leave)(tournament, user_id)


def require_no_rival(tournament: Tournament, user_id: int, by: int) -> None:
    """Or an admin could bar their way to the title."""
    is_running = tournament.games and not tournament.ending
    if is_running and tournament.number_of(user_id) in tournament.present and tournament.number_of(by) is not None:
        raise Refused("rival_in_tournament")


def erase(tournament: Tournament, user_id: int) -> Tournament:
    if user_id in tournament.referees:
        tournament = replace(tournament, referees=tuple(each for each in tournament.referees if each != user_id))
    if (number := tournament.number_of(user_id)) is None:
        return tournament
    status = "out" if tournament.games and tournament.entrants[number].status != "removed" else "removed"
    return with_entrants(tournament, [number], id=0, name="", status=status)


def end_round(tournament: Tournament, round_: int, by: int) -> Tournament:
    if tournament.stage != "round" or tournament.round != round_:
        raise Refused("stale")
    return replace(_refereed(tournament, by), time_up=True)


def cancel(tournament: Tournament, now: float, by: int | None = None) -> Tournament:
    """That ends a weekly series too."""
    if tournament.ending:
        return replace(tournament, weekly=False) if tournament.weekly else tournament
    own = tournament.game_of(by) if by else None
    return end(replace(tournament, weekly=False, spared=own.table_id if own else None), "cancelled", now)


def _refereed(tournament: Tournament, user_id: int | None) -> Tournament:
    """After the start, a person either plays or has a say. Whoever is out could join again, and so still plays."""
    if not (user_id and tournament.games):
        return tournament
    if tournament.number_of(user_id) is not None:
        raise Refused("organiser_plays")
    return replace(tournament, referees=(*{*tournament.referees, user_id},))


def _number_of(tournament: Tournament, user_id: int) -> int | None:
    if tournament.ending:
        raise Refused("tournament_over")
    return tournament.number_of(user_id)

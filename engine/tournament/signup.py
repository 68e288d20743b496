"""Before the first round: the sign-up, its time, and finding out who is here."""

from math import inf
from random import Random

from msgspec.structs import replace

from engine.options import DAY, Language, Options
from engine.table.state import new_id
from engine.tournament.state import Call, Tournament, with_entrants

SIGNUP_SECONDS = 7 * DAY  # A sign-up with no time waits this long for Start.
CHECK_IN_SECONDS = 10 * 60
SHORTEST_CHECK_IN_SECONDS = 2 * 60
MOST_SECONDS_LATE = 10 * 60


def open_signup(
    venue: str, language: Language, options: Options, rounds: int, starts_at: float | None, now: float, rng: Random
) -> Tournament:
    return Tournament(
        id=new_id(rng),
        venue=venue,
        language=language,
        options=options,
        rounds=rounds,
        starts_at=starts_at,
        deadline=starts_at or now + SIGNUP_SECONDS,
        calls=("opened",),
    )


def next_signup(ended: Tournament, starts_at: float, language: Language, rng: Random) -> Tournament:
    """Of a weekly series, in the same format."""
    signup = open_signup(ended.venue, language, ended.options, ended.rounds, starts_at, 0, rng)
    return replace(signup, weekly=True, final_deals=ended.final_deals, empty_weeks=ended.empty_weeks)


def with_start(tournament: Tournament, starts_at: float) -> Tournament:
    """This night's start. A weekly series keeps its own time."""
    return replace(tournament, starts_at=starts_at, deadline=starts_at, first_start=tournament.weekly_start)


def with_seen(tournament: Tournament, user_id: int, now: float) -> Tournament:
    """This person is here now, which matters if they are an entrant."""
    number = tournament.number_of(user_id)
    return tournament if number is None else with_entrants(tournament, [number], seen_at=now)


def move_start(tournament: Tournament, starts_at: float, now: float) -> Tournament:
    """Check-in begins anew. If it is due at once, the one call tells of both."""
    moved = replace(with_start(tournament, starts_at), here_since=None)
    if now >= check_in_opens_at(moved):
        moved = open_check_in(moved, starts_at, now)
    return replace(moved, calls=(*tournament.calls, "moved"))


def check_in_opens_at(tournament: Tournament) -> float:
    """Infinity if it is open already, or if no time is set."""
    return tournament.deadline - CHECK_IN_SECONDS if is_before_check_in(tournament) else inf


def is_before_check_in(tournament: Tournament) -> bool:
    """Whether it has a set time, and a check-in that is still to come."""
    return tournament.starts_at is not None and may_open_check_in(tournament)


def may_open_check_in(tournament: Tournament) -> bool:
    """Nobody has to be watching when a slow tournament starts, so it has none."""
    return tournament.options.is_brisk and tournament.here_since is None


def open_check_in(tournament: Tournament, starts_at: float, now: float) -> Tournament:
    """Whoever has joined shortly before that start is here, and the others are called."""
    tournament = replace(tournament, here_since=starts_at - CHECK_IN_SECONDS)
    calls: tuple[Call, ...] = ("check_in",) if tournament.awaited else ()
    return with_time_to_answer(replace(tournament, calls=tournament.calls + calls), now)


def with_time_to_answer(tournament: Tournament, now: float) -> Tournament:
    earliest = now + SHORTEST_CHECK_IN_SECONDS
    return with_start(tournament, earliest) if tournament.awaited and tournament.deadline < earliest else tournament


def is_missed(tournament: Tournament, now: float) -> bool:
    """Whether the bot has come to the start so late that the entrants can no longer be expecting it."""
    most_late = max(MOST_SECONDS_LATE, tournament.options.turn_time)
    return tournament.starts_at is not None and now > tournament.starts_at + most_late

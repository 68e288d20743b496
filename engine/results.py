"""What a table hands over to be kept when a deal or a match is finished."""

from msgspec import Struct

from engine.deal import Deal
from engine.options import Language, Options


class Participant(Struct, frozen=True):
    user_id: int | None  # A computer has none, and neither has a person who was erased or does not count.
    name: str
    computer: bool = False


class DealResult(Struct, frozen=True, kw_only=True):
    match_id: str
    number: int  # Deals count from 1. With `match_id`, this names the deal for good.
    venue: str
    finished_at: float
    players: tuple[Participant, ...]  # by seat
    deal: Deal
    rated: bool = True
    language: Language | None = None
    unattended: tuple[int, ...] = ()  # These of its actions were made for a person, and not by them.


class MatchResult(Struct, frozen=True, kw_only=True):
    match_id: str
    venue: str
    finished_at: float
    players: tuple[Participant, ...]  # by seat
    points: tuple[int, ...]
    places: tuple[int, ...]  # 1 is a win, and equals share a place.
    forfeited: frozenset[int]  # These seats resigned.
    played: bool = True  # If not, the match costs those who resigned and earns the others nothing.
    rated: bool = True
    cut_short: bool = False  # It has no winner, and is kept only for the sake of a resignation.
    # A rematch needs the rest once the table has closed.
    series: str | None = None
    language: Language | None = None
    options: Options | None = None


class RatingChange(Struct, frozen=True):
    seat: int
    before: int
    after: int
    provisional: bool
    is_capped: bool = False
    matches_needed: int = 0  # They need so many more for a place in this season.
    needs_win: bool = False  # They have none in this season, and its podium takes one.


class Unrated(Struct, frozen=True):
    """The seat of someone who has erased themselves and come back."""

    seat: int
    until: float


class Tally(Struct, frozen=True):
    """The running score of a match and its rematches."""

    matches: int = 0
    wins: dict[int, int] = {}  # by user id

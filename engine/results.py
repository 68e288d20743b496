"""What a table hands over to be kept when a deal or a match is finished."""

from msgspec import Struct

from engine.deal import Deal
from engine.options import Language, Options


class Participant(Struct, frozen=True):
    user_id: int | None  # It is None for a computer, an erased person, and anyone the match does not count for.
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
    unattended: tuple[int, ...] = ()  # These are the indices in `deal.actions` of the moves forced on a person.


class MatchResult(Struct, frozen=True, kw_only=True):
    match_id: str
    venue: str
    finished_at: float
    players: tuple[Participant, ...]  # by seat
    points: tuple[int, ...]
    places: tuple[int, ...]  # 1 is a win, and equals share a place.
    forfeited: frozenset[int]  # These seats resigned.
    played: bool = True  # If it ended too early, it costs those who resigned and earns the others nothing.
    rated: bool = True
    cut_short: bool = False  # It has no winner, and is kept only for the sake of a resignation.
    # A rematch needs the rest once the table has closed.
    series: str | None = None  # A match and its rematches share this id.
    language: Language | None = None
    options: Options | None = None


class RatingChange(Struct, frozen=True):
    seat: int
    before: int
    after: int
    provisional: bool  # The player has too few matches for a settled rating.
    is_capped: bool = False  # The limit on what is won from or lost to one rival has made a difference.
    matches_needed: int = 0  # The player needs this many more to be ranked in this season.
    needs_win: bool = False  # The player has no win in this season, and needs one to stand on its podium.


class Unrated(Struct, frozen=True):
    """A seat that is not rated until this time, because its player has lately had their data erased."""

    seat: int
    until: float


class Tally(Struct, frozen=True):
    """The running score of a match and its rematches."""

    matches: int = 0
    wins: dict[int, int] = {}  # by user id

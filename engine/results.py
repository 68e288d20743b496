"""What a table hands over to be kept when a deal or a match is finished."""

from msgspec import Struct

from engine.deal import Deal
from engine.options import Language


class Participant(Struct, frozen=True):
    user_id: int | None  # None for an added computer player, and for a person who has been erased
    name: str
    computer: bool = False  # an added computer player, which makes the match unrated


class DealResult(Struct, frozen=True, kw_only=True):
    match_id: str
    number: int  # from 1; with `match_id` it names the deal for good
    venue: str
    finished_at: float
    players: tuple[Participant, ...]  # by seat
    deal: Deal
    language: Language | None = None
    unattended: tuple[int, ...] = ()  # its actions that the clock or the computer made for a person


class MatchResult(Struct, frozen=True, kw_only=True):
    match_id: str
    venue: str
    finished_at: float
    players: tuple[Participant, ...]  # by seat
    points: tuple[int, ...]
    places: tuple[int, ...]  # 1 is a win; ties share a place; those who forfeited come after all others
    forfeited: frozenset[int]  # seats that resigned or deserted, or left over a quarter of their turns to the computer
    played: bool = True  # enough for those who did not forfeit to gain anything by it


class RatingChange(Struct, frozen=True):
    seat: int
    before: int
    after: int
    provisional: bool

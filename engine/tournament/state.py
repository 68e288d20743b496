"""The state of a tournament."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.options import Language, Options
from engine.table.seat import Person, Sanction

Stage: TypeAlias = Literal[
    "signup",
    "round",  # The final is a round too.
    "break",
    "over",  # Its rooms stay open a little longer.
    "closed",
]
Status: TypeAlias = Literal["in", "out", "removed"]  # Whoever is out may join again.
Ending: TypeAlias = Literal["finished", "too_few", "never_started", "missed", "cancelled", "no_rooms"]
Call: TypeAlias = Literal["opened", "moved", "check_in"]  # what people are told of before the start

MIN_ENTRANTS, MAX_ENTRANTS = 2, 200
USUAL_ROUNDS, MAX_ROUNDS = 3, 9
USUAL_DEALS = 2  # in each round
FINAL_TABLE = 0  # This number gives the final a room of its own.


class Entrant(Struct, frozen=True, omit_defaults=True):
    id: int | None  # Someone who has been erased has none.
    name: str
    status: Status = "in"
    seen_at: float = 0  # when they joined, or last said that they are here
    joined_in_round: int = 0  # In this round they joined again after their table had given up on them.


class Intervention(Struct, frozen=True, omit_defaults=True):
    """What an organiser or a moderator has done to a tournament. Everyone is told, since they may be playing too."""

    act: Sanction | Literal["moved", "ended_round", "cancelled"]
    by: Person | None = None  # Discord does not always say who it was.
    whom: Person | None = None


class Finish(Struct, frozen=True, omit_defaults=True):
    """How one seat's game ended."""

    place: int
    points: int = 0
    forfeited: bool = False  # They score nothing for this game.
    moved: bool = False  # They took part.
    absent: bool = False  # They never came, had walked away, or were put out.


UNDEALT = Finish(place=0)  # This is every seat's finish at a table that could not be dealt.


class Report(Struct, frozen=True, omit_defaults=True):
    """What a table hands over when it ends."""

    finishes: tuple[Finish, ...]  # by seat
    room_lost: bool = False
    has_result: bool = True


class Game(Struct, frozen=True, omit_defaults=True):
    table_id: str
    round: int
    number: int  # of its table, from 1, or `FINAL_TABLE`
    seats: tuple[int, ...]  # entrants, by their place in the sign-up
    final: bool = False
    redeals: int = 0
    finishes: tuple[Finish, ...] = ()
    is_void: bool = False  # An admin has voided its match, so it scores nothing for anyone.

    @property
    def was_never_dealt(self) -> bool:
        return UNDEALT in self.finishes


class Tournament(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    venue: str
    language: Language
    options: Options
    rounds: int  # before the final
    final_deals: int | None = None  # Without this, the final is as long as a round.
    deadline: float  # of this stage
    starts_at: float | None = None  # Without a time, it waits for Start.
    first_start: float | None = None  # the time that it had at first, if that has been changed
    here_since: float | None = None  # Check-in is open, and whoever has been seen since then is here.
    calls: tuple[Call, ...] = ()  # Each is told once, and only the last still matters.
    weekly: bool = False
    empty_weeks: int = 0  # The series has lapsed this many weeks running.
    stage: Stage = "signup"
    round: int = 0
    time_up: bool = False  # The deadline has fallen, and the tables or the rooms are being closed.
    entrants: tuple[Entrant, ...] = ()
    games: tuple[Game, ...] = ()
    rooms: dict[int, str] = {}  # the venue of each table, by its number
    interventions: tuple[Intervention, ...] = ()
    removed: tuple[int, ...] = ()  # the `mark` of each person who may not join again
    ending: Ending | None = None

    @property
    def playing(self) -> list[Game]:
        return [game for game in self.games if not game.finishes]

    @property
    def present(self) -> list[int]:
        return [number for number, entrant in enumerate(self.entrants) if entrant.status == "in"]

    @property
    def awaited(self) -> list[int]:
        """Those who have yet to check in."""
        if self.stage != "signup" or self.here_since is None:
            return []
        return [number for number in self.present if self.entrants[number].seen_at < self.here_since]

    @property
    def weekly_start(self) -> float | None:
        """The time that a weekly series repeats."""
        return self.first_start or self.starts_at

    @property
    def final_options(self) -> Options:
        return self.options if self.final_deals is None else replace(self.options, deals=self.final_deals)

    def options_of(self, game: Game) -> Options:
        return self.final_options if game.final else self.options

    @property
    def in_final(self) -> bool:
        return bool(self.games) and self.games[-1].final

    @property
    def is_final_void(self) -> bool:
        return self.in_final and self.games[-1].is_void

    @property
    def is_final_next(self) -> bool:
        return self.in_final or self.round >= self.rounds

    def number_of(self, user_id: int) -> int | None:
        return next((number for number, entrant in enumerate(self.entrants) if entrant.id == user_id), None)

    def has_joined_this_round(self, number: int) -> bool:
        return self.stage == "round" and self.entrants[number].joined_in_round == self.round

    def game_of(self, user_id: int) -> Game | None:
        """The one that they are playing now."""
        number = self.number_of(user_id)
        return next((game for game in self.playing if number in game.seats), None)


def with_entrants(tournament: Tournament, numbers: Collection[int], **changes: object) -> Tournament:
    entrants = [
        replace(each, **changes) if number in numbers else each for number, each in enumerate(tournament.entrants)
    ]
    return replace(tournament, entrants=tuple(entrants))

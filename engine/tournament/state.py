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
Ending: TypeAlias = Literal["finished", "too_few", "cancelled", "no_rooms"]

MIN_ENTRANTS, MAX_ENTRANTS = 4, 200
USUAL_ROUNDS, MAX_ROUNDS = 3, 9


class Entrant(Struct, frozen=True, omit_defaults=True):
    id: int | None  # Someone who has been erased has none.
    name: str
    status: Status = "in"


class Intervention(Struct, frozen=True, omit_defaults=True):
    """What an organiser or a moderator has done to a tournament. Everyone is told, since they may be playing too."""

    act: Sanction | Literal["ended_round", "cancelled"]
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
    number: int  # of its table, from 1
    seats: tuple[int, ...]  # entrants, by their place in the sign-up
    final: bool = False
    redeals: int = 0
    finishes: tuple[Finish, ...] = ()
    is_void: bool = False  # An admin has voided its match, so it scores nothing for anyone.


class Tournament(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    venue: str
    language: Language
    options: Options
    rounds: int  # before the final
    deadline: float  # of this stage
    starts_at: float | None = None  # Without a time, it waits for Start.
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
    def in_final(self) -> bool:
        return bool(self.games) and self.games[-1].final

    @property
    def is_final_void(self) -> bool:
        return self.in_final and self.games[-1].is_void

    def number_of(self, user_id: int) -> int | None:
        return next((number for number, entrant in enumerate(self.entrants) if entrant.id == user_id), None)

    def game_of(self, user_id: int) -> Game | None:
        """The one that they are playing now."""
        number = self.number_of(user_id)
        return next((game for game in self.playing if number in game.seats), None)


def with_entrants(tournament: Tournament, numbers: Collection[int], **changes: object) -> Tournament:
    entrants = [
        replace(each, **changes) if number in numbers else each for number, each in enumerate(tournament.entrants)
    ]
    return replace(tournament, entrants=tuple(entrants))

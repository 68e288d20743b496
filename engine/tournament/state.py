"""The state of a tournament."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.options import Language, Options

Stage: TypeAlias = Literal[
    "signup",
    "round",  # the final is one too
    "break",
    "over",  # its rooms stay open a little longer
    "closed",
]
Status: TypeAlias = Literal["in", "out", "removed"]  # whoever is out may join again
Ending: TypeAlias = Literal["finished", "too_few", "cancelled", "no_rooms"]

MIN_ENTRANTS, MAX_ENTRANTS = 4, 200
USUAL_ROUNDS, MAX_ROUNDS = 3, 9


class Entrant(Struct, frozen=True, omit_defaults=True):
    id: int  # 0 once they have been erased
    name: str
    status: Status = "in"
    moderator: bool = False  # as for a table's player


class Finish(Struct, frozen=True, omit_defaults=True):
    """How one seat's game ended."""

    place: int  # 0 if the table could not be dealt
    points: int = 0
    forfeited: bool = False
    moved: bool = False
    absent: bool = False  # never came, had walked away, or was put out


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


class Tournament(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    venue: str
    language: Language
    options: Options
    rounds: int  # before the final
    deadline: float  # of this stage
    starts_at: float | None = None  # None waits for Start
    weekly: bool = False
    empty_weeks: int = 0
    stage: Stage = "signup"
    round: int = 0
    clocked_at: float = 0  # when the round was last known to be running
    time_up: bool = False
    entrants: tuple[Entrant, ...] = ()
    games: tuple[Game, ...] = ()
    rooms: dict[int, str] = {}  # the venue of each table, by its number
    referees: tuple[int, ...] = ()  # organisers who have had a say in it, and so may not play
    removed: tuple[int, ...] = ()  # the `mark` of each person who may not join again
    ending: Ending | None = None
    spared: str | None = None  # the table of whoever cancelled, which plays on so that they escape no result

    @property
    def playing(self) -> list[Game]:
        return [game for game in self.games if not game.finishes]

    @property
    def present(self) -> list[int]:
        return [number for number, entrant in enumerate(self.entrants) if entrant.status == "in"]

    @property
    def in_final(self) -> bool:
        return bool(self.games) and self.games[-1].final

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

"""A seat: who sits in it, and whether they are still playing."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.rules import Level

COMPUTER_NAMES = ("Iskra", "Žar", "Čađa", "Plamen", "Pepeo", "Cigla", "Ugalj", "Vatra", "Promaja", "Dim")


class Person(Struct, frozen=True, tag=True):
    id: int
    name: str


class Computer(Struct, frozen=True, tag=True):
    name: str
    level: Level


class Nobody(Struct, frozen=True, tag=True):
    """What is left of a person who has had their data erased."""

    @property
    def name(self) -> str:
        return ""


Player: TypeAlias = Person | Computer | Nobody
ResignedBy: TypeAlias = Literal["leaving", "staying_away", "leaving_server"]
Sanction: TypeAlias = Literal["removed", "barred", "banned", "timed_out"]


class Present(Struct, frozen=True, tag=True, omit_defaults=True):
    misses: tuple[int, ...] = ()  # The waits of the whole turns that they have let run out since their last press.


class Away(Struct, frozen=True, tag=True):
    """The table does not wait for them until they press something."""

    since_wait: int
    resigns_at: float


class Resigned(Struct, frozen=True, tag=True):
    how: ResignedBy


class PutOut(Struct, frozen=True, tag=True):
    """A moderator has taken them out of the match."""

    how: Sanction
    by: Person | None  # Discord does not always say who it was.


Status: TypeAlias = Present | Away | Resigned | PutOut


class Seat(Struct, frozen=True, omit_defaults=True):
    player: Player
    status: Status = Present()
    took_part: bool = False  # They have pressed or sent something for this match since it was dealt.
    wants_to_stop: bool = False

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def user_id(self) -> int | None:
        return self.player.id if isinstance(self.player, Person) else None

    @property
    def level(self) -> Level | None:
        return self.player.level if isinstance(self.player, Computer) else None

    @property
    def is_computer(self) -> bool:
        return isinstance(self.player, Computer)

    @property
    def is_present(self) -> bool:
        """Whether this is a person whom the table waits for."""
        return isinstance(self.status, Present) and isinstance(self.player, Person)

    @property
    def is_away(self) -> bool:
        return isinstance(self.status, Away)

    @property
    def has_resigned(self) -> bool:
        return isinstance(self.status, Resigned)

    @property
    def is_put_out(self) -> bool:
        return isinstance(self.status, PutOut)

    @property
    def is_playing(self) -> bool:
        """Whether this person or computer can still win."""
        return isinstance(self.status, Present | Away)

    @property
    def counts(self) -> bool:
        """Whether the match goes into this seat's results."""
        return (self.took_part or self.is_computer) and not self.is_put_out


def computer_seat(number: int, level: Level) -> Seat:
    return Seat(Computer(COMPUTER_NAMES[number], level))

"""Everything that can happen to a tournament. It shares `Sanctioned` and `Erased` with tables."""

from typing import TypeAlias

from msgspec import Struct

from engine.options import Language
from engine.table.events import Erased, Sanctioned
from engine.table.seat import Person
from engine.time_events import Outage, TimePassed
from engine.tournament.state import Report, Tournament


class Entered(Struct, frozen=True):
    """Someone joins, or says that they are here."""

    person: Person
    was_given_up_on: bool = False  # Their game is still going, and its table no longer waits for them.


class Withdrew(Struct, frozen=True):
    user_id: int


class StartedByHand(Struct, frozen=True):
    user_id: int


class StartMoved(Struct, frozen=True):
    starts_at: float
    by: Person


class RoundEnded(Struct, frozen=True):
    """An organiser does not want to wait for the deadline."""

    round: int
    by: Person


class Cancelled(Struct, frozen=True):
    by: Person | None = None  # Nobody did it if the channel or the server is gone.


class RoomChanged(Struct, frozen=True):
    """A table's room has been opened, or can no longer be used."""

    table_number: int
    venue: str | None


class Reported(Struct, frozen=True):
    reports: dict[str, Report]  # by table id


class Voided(Struct, frozen=True):
    table_ids: frozenset[str]  # These are all the tables whose matches are void now.


class RoomsClosed(Struct, frozen=True):
    """The last step of a tournament that is over."""

    tournament_id: str
    next_start: float  # A weekly series goes on then.
    language: Language  # It goes on in this one, which is its server's by now.


class Succeeded(Struct, frozen=True):
    """A new sign-up takes the place of a tournament that is over, and takes the rooms that are still open."""

    signup: Tournament


Event: TypeAlias = (
    Entered
    | Withdrew
    | StartedByHand
    | StartMoved
    | RoundEnded
    | Cancelled
    | Sanctioned
    | Erased
    | RoomChanged
    | Reported
    | Voided
    | RoomsClosed
    | Succeeded
    | TimePassed
    | Outage
)

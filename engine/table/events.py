"""Everything that can happen to a table."""

from typing import TypeAlias

from msgspec import Struct

from engine.actions import Move
from engine.cards import Cards
from engine.options import Language
from engine.rules import Level
from engine.table.formats import Format
from engine.table.phases import Closure
from engine.table.seat import Person, Sanction, Seat
from engine.table.taps import Verb
from engine.time_events import Outage, TimePassed


class Pressed(Struct, frozen=True):
    """A person has pressed or sent something for this table. Its subclasses say what they want by it."""

    user_id: int


class Joined(Pressed, frozen=True):
    name: str


class Left(Pressed, frozen=True):
    """During a match this is resigning, which has to be confirmed for that very match."""

    confirmed_match: int | None = None


class AddedComputer(Pressed, frozen=True):
    level: Level
    computers_seen: int  # The lobby showed this many, so that a repeated press adds only one.


class RemovedComputer(Pressed, frozen=True):
    computers_seen: int


class ChoseLanguage(Pressed, frozen=True):
    language: Language


class ChoseFormat(Pressed, frozen=True):
    format: Format


class ChoseFriendly(Pressed, frozen=True):
    friendly: bool


class Started(Pressed, frozen=True, kw_only=True):
    is_moderator: bool = False
    can_react: bool = True  # The bot may add reactions in this channel.
    wait: int | None = None  # A button names the lobby that it was on. A command does not.


class Split(Pressed, frozen=True, kw_only=True):
    """A crowded lobby starts with only some of its people. The others are dealt elsewhere."""

    is_moderator: bool
    can_react: bool
    drawn_from: tuple[Seat, ...]
    staying: tuple[Seat, ...]


class Moved(Pressed, frozen=True):
    verb: Verb
    cards: Cards = ()
    stamp: str | None = None  # A button says what it was offered for. A command means the table as it is.


class TookHint(Pressed, frozen=True):
    pass


class SaidReady(Pressed, frozen=True):
    pass


class AskedToRaceAlone(Pressed, frozen=True):
    pass


class SawOwnPool(Pressed, frozen=True):
    """The cards of their race alone are on their screen."""


class GrabbedAlone(Pressed, frozen=True):
    cards: Cards


class AskedToStop(Pressed, frozen=True, kw_only=True):
    name: str
    is_moderator: bool = False
    match_number: int | None = None  # A button names the match that it was for.


class WithdrewVote(Pressed, frozen=True):
    pass


class Removed(Pressed, frozen=True, kw_only=True):
    """A host or a moderator wants someone else out of this table."""

    name: str
    whom: int
    is_moderator: bool


class Sanctioned(Struct, frozen=True):
    """Someone may no longer play in this server, or in this tournament."""

    user_id: int
    how: Sanction
    by: Person | None = None


class LeftServer(Struct, frozen=True):
    user_id: int


class Erased(Struct, frozen=True):
    user_id: int


class ComputerMoved(Struct, frozen=True):
    move: Move
    actions_seen: int  # The deal had this many actions when the move was chosen.


class OutOfReach(Struct, frozen=True):
    """Someone whom this wait is for cannot know of it, or cannot be heard."""

    wait: int


class Shown(Struct, frozen=True):
    """Everyone whom this wait is for can see it and answer it."""

    wait: int


class ReactionsRefused(Struct, frozen=True):
    """The bot may not add the reactions that Grabac is to be raced with."""


class SteppedAside(Struct, frozen=True):
    """A solo game leaves its channel to others, for a venue where only its player sees it."""

    venue: str


class Superseded(Struct, frozen=True):
    """Nobody will press this table's result again, since it was deleted or another table is to take its place."""


class Ended(Struct, frozen=True):
    """Something outside the table closes it, such as a deleted channel."""

    reason: Closure
    by: Person | None = None


class DeadlineFell(Struct, frozen=True):
    """The round of this table's tournament is over."""


# Whatever is not somebody's press.
News: TypeAlias = (
    Sanctioned
    | LeftServer
    | Erased
    | ComputerMoved
    | TimePassed
    | Outage
    | OutOfReach
    | Shown
    | ReactionsRefused
    | SteppedAside
    | Superseded
    | Ended
    | DeadlineFell
)
Event: TypeAlias = Pressed | News

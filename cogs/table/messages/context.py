"""What a table's messages have in common, and all that a kind of message may look at."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from cogs.table.messages.readers import Readers
from cogs.table.screens.scene import Reach, Scene
from cogs.transport.channel import Channel
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from data.store.core.venues import Venue
from engine.live.table import LiveTable
from engine.table.state import Table

Synced: TypeAlias = SyncedMessage[Any]
Occasion: TypeAlias = Literal["notify", "challenge", "rematch"]


class ChannelFacts(Struct, omit_defaults=True):
    """What interactions have told of the table's channel."""

    had_bot: bool = False  # Its server has had the bot.
    can_shut_bot_out: bool = False  # It is of a kind that can keep the bot out and still be played in.
    holds_threads: bool = False
    is_own_thread: bool = False  # It is a thread that the bot has opened.


class Invited(Struct, frozen=True):
    """The people who have been asked to a lobby, and have yet to sit down."""

    occasion: Occasion
    by: int
    people: tuple[int, ...]

    def without(self, user_id: int) -> "Invited | None":
        if user_id == self.by:
            return None
        return Invited(self.occasion, self.by, tuple(other for other in self.people if other != user_id))


@dataclass(slots=True)
class ChatBelow:
    """How far chat has pushed the board up, and when the board last came down."""

    messages: int = 0
    came_down_at: float = 0
    came_down_in_wait: int | None = None


@dataclass(slots=True)
class Context:
    live: LiveTable
    transport: Transport
    venue: Venue
    channel: Channel
    facts: ChannelFacts
    readers: Readers
    invited: Invited | None
    synced: dict[Any, Synced] = field(default_factory=dict)  # by kind, the messages that exist or are on their way
    due: list[Any] = field(default_factory=list)  # the kinds that the table's state calls for
    done: set[Any] = field(default_factory=set)  # those that are still due, but are not to be posted again
    chat: ChatBelow = field(default_factory=ChatBelow)
    reactions: dict[tuple[int, int, str], bool] = field(default_factory=dict)  # by message, seat and letter: is it on?
    is_unwatched: bool = False  # Nobody has pressed anything since an outage, so its messages can wait.
    board_url: str = ""

    @property
    def table(self) -> Table:
        return self.live.table

    @property
    def now(self) -> float:
        return self.transport.clock.now()

    @property
    def reach(self) -> Reach:
        if self.venue.solo:
            return "none"
        return "bot" if self.channel.reachable else "tokens"

    def scene(self, reader: int | None = None) -> Scene:
        """What this person alone sees, in their own language, or else what everyone does."""
        view = self.live.view(None if reader is None else self.table.seat_of(reader))
        return self.readers.scene(view, reader, self.reach)

    def gets_hand_by_dm(self, user_id: int) -> bool:
        return self.readers.wants_dms(user_id) and not self.venue.solo

    def message_at(self, message_id: int) -> Synced | None:
        return next((each for each in self.synced.values() if each.place and each.place.message_id == message_id), None)

    def is_posted(self, kind: Hashable) -> bool:
        return kind in self.synced and self.synced[kind].place is not None

    def is_current(self, kind: Hashable) -> bool:
        """Whether this message shows the wait that the table is in."""
        return kind in self.synced and self.synced[kind].version_shown == self.table.clock.wait

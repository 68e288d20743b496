"""What every kind of message must say about itself."""

from collections.abc import Iterable
from typing import ClassVar, Self, TypeVar

from msgspec import Struct

from cogs.table.messages.context import Context, Synced
from cogs.transport.budget import Urgency
from cogs.transport.wanted import Wanted

KINDS: list[type["Kind"]] = []  # in the order in which their messages are posted


class Kind(Struct, frozen=True, gc=False, array_like=True, tag=True):
    """A subclass is a kind of message. An instance names one message of a table, and is stored with its place."""

    is_temporary: ClassVar[bool] = False  # It is deleted once it is no longer wanted.

    @classmethod
    def due(cls, context: Context) -> Iterable[Self]:
        """The messages of this kind that the table calls for now. Others come only as answers to a press."""
        return ()

    def wanted(self, context: Context) -> Wanted | None:
        """What it should show now. None deletes a temporary message, and leaves any other as it stands."""
        raise NotImplementedError

    @property
    def reader(self) -> int | None:
        """The one person who sees it, unless it is public."""
        return None

    @property
    def is_in_dm(self) -> bool:
        return False

    def redraw_urgency(self, context: Context) -> Urgency:
        """How soon it is redrawn when the CPU is busy. `Wanted.urgency` is its turn under Discord's limit."""
        return Urgency.BACKGROUND if context.is_unwatched else Urgency.NORMAL

    def before_redraw(self, context: Context, synced: Synced) -> None:
        """The table has changed."""

    def on_settled(self, context: Context, synced: Synced) -> None:
        """It has nothing more to send."""

    def on_deleted(self, context: Context) -> None:
        """Someone has deleted it. It is posted again if it is still wanted."""

    def on_refused(self, context: Context, synced: Synced, code: int, *, reacting: bool) -> bool:
        """Discord has refused it for good, with this code. Returns whether to stop trying."""
        synced.lose()
        return True


K = TypeVar("K", bound=Kind)


def message_kind(kind: type[K]) -> type[K]:
    """Makes a class one of the kinds that every table has."""
    KINDS.append(kind)
    return kind

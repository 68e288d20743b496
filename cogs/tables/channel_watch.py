"""What a table learns from the messages in its channel: that its board is buried, or that it posted a stray."""

import time
from collections.abc import Iterable

from engine.table.state import RACING, Table

BURIED_AFTER_MESSAGES = 8
MOVE_AT_MOST_EVERY = 30
REMEMBERED = 32  # message ids, enough to outlast any event that is still on its way


class Burial:
    """Chat pushes the board up. It comes down once for each change of the table, and never under a race."""

    def __init__(self) -> None:
        self.messages_below = 0
        self._moved_at, self._moved_for = -float(MOVE_AT_MOST_EVERY), 0.0

    def is_due(self, table: Table) -> bool:
        """Once this says yes, the board counts as moved."""
        if table.stage in ("laying", "countdown", *RACING, "closed") or self._moved_for == table.since:
            return False
        if table.stage == "call":
            due = self.messages_below > 0
        else:
            rested = time.monotonic() - self._moved_at >= MOVE_AT_MOST_EVERY
            due = self.messages_below >= BURIED_AFTER_MESSAGES and rested
        if due:
            self.messages_below, self._moved_at, self._moved_for = 0, time.monotonic(), table.since
        return due


class Strays:
    """A post that seemed to fail may have arrived, and then only its gateway event or a click tells of it."""

    def __init__(self, known: Iterable[int]) -> None:
        self._known = list(known)
        self.discarded: list[int] = []
        self.sighted: list[int] = []

    def know(self, message_id: int) -> None:
        self._known = [*self._known[-REMEMBERED:], message_id]

    def discard(self, message_id: int) -> None:
        self.discarded = [*self.discarded[-REMEMBERED:], message_id]

    def collect(self) -> set[int]:
        """Call it when no post is under way, or that one would pass for a stray."""
        strays, self.sighted = set(self.sighted).difference(self._known, self.discarded), []
        return strays

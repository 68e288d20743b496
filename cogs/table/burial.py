"""Chat pushes the board up. It comes down once for each change of the table, and never under a race."""

from engine.live.clock import Clock
from engine.table.state import RACING, Table

BURIED_AFTER_MESSAGES = 8
MOVE_AT_MOST_EVERY = 30


class Burial:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.messages_below = 0
        self._moved_at, self._moved_for = 0.0, 0.0

    def is_due(self, table: Table) -> bool:
        """Once this says yes, the board counts as moved."""
        if table.stage in ("laying", "countdown", *RACING, "closed") or self._moved_for == table.since:
            return False
        if table.stage == "call":
            due = self.messages_below > 0
        else:
            rested = abs(self._clock.now() - self._moved_at) >= MOVE_AT_MOST_EVERY
            due = self.messages_below >= BURIED_AFTER_MESSAGES and rested
        if due:
            self.messages_below, self._moved_at, self._moved_for = 0, self._clock.now(), table.since
        return due

"""Chat pushes a board up. It comes down once for each change of the table, and never under a race."""

from engine.table.state import RACING, Table

AFTER_MESSAGES, AT_MOST_EVERY = 8, 30


class Burial:
    def __init__(self) -> None:
        self.messages_below = 0
        self._reposted_at = self._reposted_for = 0.0

    def take_repost(self, table: Table, now: float) -> bool:
        """Whether the board is to be posted again now."""
        if table.stage in ("laying", "countdown", *RACING, "closed") or self._reposted_for == table.since:
            return False
        if table.stage == "call":
            due = self.messages_below > 0
        else:
            due = self.messages_below >= AFTER_MESSAGES and abs(now - self._reposted_at) >= AT_MOST_EVERY
        if due:
            self.messages_below, self._reposted_at, self._reposted_for = 0, now, table.since
        return due

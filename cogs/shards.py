"""Which of the gateway's connections are up."""

import time
from collections.abc import Callable

DM_SHARD = 0
OUTAGE_SECONDS = 5  # a shorter gap in the connection costs nobody a turn


class Shards:
    def __init__(self, count: Callable[[], int]) -> None:
        self._count = count
        self._up: set[int] = set()
        self._lost_at: dict[int, float] = {}
        self._dms_back_at = float("-inf")

    def of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self._count()

    def hears(self, guild_id: int) -> bool:
        return self.of(guild_id) in self._up

    @property
    def all_up(self) -> bool:
        return len(self._up) == self._count()

    def missed_dms(self, seconds: float) -> bool:
        """Whether presses in DMs went unheard within the last so many seconds."""
        return DM_SHARD not in self._up or time.monotonic() - self._dms_back_at < seconds

    def lose(self, shard_id: int) -> None:
        self._up.discard(shard_id)
        self._lost_at.setdefault(shard_id, time.monotonic())

    def regain(self, shard_id: int) -> bool | None:
        """Whether the gap was long enough to be an outage, or None if there was none."""
        self._up.add(shard_id)
        if shard_id not in self._lost_at:
            return None
        outage = time.monotonic() - self._lost_at.pop(shard_id) > OUTAGE_SECONDS
        if outage and shard_id == DM_SHARD:
            self._dms_back_at = time.monotonic()
        return outage

"""Which of the gateway's connections are up."""

from collections.abc import Callable

from cogs.transport.clock import SteadyClock

DM_SHARD = 0
OUTAGE_SECONDS = 5  # a shorter gap in the connection costs nobody a turn


class Shards:
    def __init__(self, clock: SteadyClock, count: Callable[[], int]) -> None:
        self._now, self._count = clock.steady, count
        self.closed = False  # the bot is stopping
        self._up: set[int] = set()
        self._lost_at: dict[int, float] = {}
        self._dms_back_at = float("-inf")

    def of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self._count()

    def hears(self, guild_id: int) -> bool:
        return self.of(guild_id) in self._up and not self.closed

    @property
    def all_up(self) -> bool:
        return len(self._up) == self._count() and not self.closed

    def missed_dms(self, seconds: float) -> bool:
        """Whether presses in DMs went unheard within the last so many seconds."""
        return DM_SHARD not in self._up or self._now() - self._dms_back_at < seconds

    def lose(self, shard_id: int) -> None:
        self._up.discard(shard_id)
        self._lost_at.setdefault(shard_id, self._now())

    def regain(self, shard_id: int) -> bool | None:
        """Whether the gap was long enough to be an outage, or None if there was none."""
        self._up.add(shard_id)
        if shard_id not in self._lost_at:
            return None
        outage = self._now() - self._lost_at.pop(shard_id) > OUTAGE_SECONDS
        if outage and shard_id == DM_SHARD:
            self._dms_back_at = self._now()
        return outage

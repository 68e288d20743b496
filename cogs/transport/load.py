"""How close the process is to filling its core."""

import asyncio
import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

TICK = 0.1  # seconds between two looks
MEMORY = 4  # seconds over which they are averaged
FEW_TABLES = 200  # fewer cannot be why the machine is slow, so holding them back would gain nothing
# These are shares of a core. Skipping saves about a quarter of the work, so a narrower gap would swing to and fro.
STRAINED, RELIEVED, FULL = 0.85, 0.65, 0.95
FULL_LAG = 0.04  # seconds that the loop is late on average, on a host that does not grant the whole core


class Load:
    def __init__(self) -> None:
        self.is_strained = False  # screens are to skip what their readers can do without
        self.is_full = False  # another table would be at the cost of the running ones
        self._share = 0.0  # of a core, on average
        self._lag = 0.0  # seconds that a tick is late, on average

    async def watch(self, tables: Callable[[], int]) -> None:
        while True:
            since, used = time.perf_counter(), time.process_time()
            await asyncio.sleep(TICK)
            self.note(time.perf_counter() - since, time.process_time() - used, tables())

    def note(self, seconds: float, cpu_seconds: float, tables: int) -> None:
        """Notes that one tick took `seconds`, in which this process used the core for `cpu_seconds`."""
        weight = min(seconds / MEMORY, 0.1)  # one long pause is no trend
        self._share += weight * (cpu_seconds / seconds - self._share)
        self._lag += weight * (min(seconds - TICK, 4 * FULL_LAG) - self._lag)
        share = max(self._share, FULL * self._lag / FULL_LAG) if tables >= FEW_TABLES else 0
        is_strained = share > (RELIEVED if self.is_strained else STRAINED)
        if is_strained != self.is_strained:
            log.info(
                "The load of %d tables is %s",
                tables,
                "high, so panels change less often" if is_strained else "low again",
            )
        self.is_strained = is_strained
        self.is_full = share > FULL

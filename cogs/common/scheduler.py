"""Runs a background job for one key after another, such as for each server. Requests close together share a run."""

import logging
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from cogs.transport.clock import SteadyClock
from engine.live.background import Background
from engine.live.clock import Timer
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)

# These are the times, in seconds, that the jobs which look after servers go by.
SERVER_PAUSE = 0.2  # between one server's run and the next's
RETRY_SECONDS = 30  # after a failure that may pass
LOOK_EVERY = 3600  # even with no news, since a timer does not move when the clock is corrected


class Scheduler(Generic[K]):
    """A key has one run at a time. Runs start `pause` seconds apart, so that thousands never crowd out the tables.

    Nothing is retried here: `work` plans its own next run, if it needs one.
    """

    def __init__(
        self, name: str, work: Callable[[K], Awaitable[None]], clock: SteadyClock, background: Background, pause: float
    ) -> None:
        self._name = name
        self._work = work
        self._clock = clock
        self._background = background
        self._pause = pause
        self._planned: dict[K, tuple[float, Timer]] = {}  # when each falls due, and its timer
        self._due: dict[K, None] = {}  # a queue without repeats
        self._running: set[K] = set()
        self._pausing: Timer | None = None  # starts the next run, while any are due
        self._closed = False

    def __len__(self) -> int:
        return len(self._planned) + len(self._due)

    def plan(self, key: K, seconds: float) -> None:
        """Plans a run in so many seconds, unless one is planned sooner."""
        at = self._clock.steady() + seconds
        planned = self._planned.get(key)
        if self._closed or key in self._due or (planned and planned[0] <= at):
            return
        self.cancel(key)
        self._planned[key] = at, self._clock.call_later(seconds, lambda: self._fall_due(key))

    def cancel(self, key: K) -> None:
        """A run that has already fallen due still takes place."""
        if planned := self._planned.pop(key, None):
            planned[1].cancel()

    def close(self) -> None:
        self._closed = True
        self._due.clear()
        for key in list(self._planned):
            self.cancel(key)

    def _fall_due(self, key: K) -> None:
        del self._planned[key]
        self._due[key] = None
        if not self._pausing:
            self._start_next()

    def _start_next(self) -> None:
        self._pausing = self._clock.call_later(self._pause, self._start_next) if self._due else None
        key = next((key for key in self._due if key not in self._running), None)
        if key is not None:
            del self._due[key]
            self._running.add(key)
            self._background.spawn(self._run(key), self._name)

    async def _run(self, key: K) -> None:
        try:
            await self._work(key)
        except StorageError as error:
            log.warning("Putting off %s: %s", self._name, error)
        finally:
            self._running.remove(key)

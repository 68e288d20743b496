"""The time, as a running table needs it."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Protocol

from engine.live.background import Background


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float: ...
    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer: ...


class SteppedClock:
    """Stands still until it is stepped to its next timer."""

    def __init__(self, now: float = 0) -> None:
        self._now = now
        self._timers: list[_SteppedTimer] = []

    def now(self) -> float:
        return self._now

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return _SteppedTimer(self._timers, self._now + seconds, callback)

    @property
    def until_next(self) -> float:
        return min(timer.due for timer in self._timers) - self._now

    async def step(self, background: Background) -> None:
        """Returns when the work that the timer began is done."""
        timer = min(self._timers, key=lambda timer: timer.due)
        timer.cancel()
        self._now = timer.due
        timer.callback()
        await background.drain(None)


class _SteppedTimer:
    def __init__(self, pending: list["_SteppedTimer"], due: float, callback: Callable[[], object]) -> None:
        self.due = due
        self.callback = callback
        self._pending = pending
        pending.append(self)

    def cancel(self) -> None:
        if self in self._pending:
            self._pending.remove(self)


class Allowance:
    """So many times for each person, or other key, in each period."""

    def __init__(self, clock: Clock, limit: int, seconds: float) -> None:
        self.limit = limit
        self._clock = clock
        self._seconds = seconds
        self._used: Counter[Hashable] = Counter()
        self._since = 0.0

    def is_used_up(self, key: Hashable) -> bool:
        if abs(self._clock.now() - self._since) >= self._seconds:
            self._used.clear()
            self._since = self._clock.now()
        return self._used[key] >= self.limit

    def take(self, key: Hashable) -> bool:
        """Use one of the times, and say whether one was left."""
        is_left = not self.is_used_up(key)
        if is_left:
            self._used[key] += 1
        return is_left

    def give_back(self, key: Hashable) -> None:
        self._used[key] = max(self._used[key] - 1, 0)

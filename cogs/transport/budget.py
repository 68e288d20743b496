"""The bot's share of Discord's global limit of 50 requests a second."""

import asyncio
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import aiohttp

from cogs.transport.fair_queue import FairQueue
from engine.live.clock import Clock, Timer

GLOBAL_LIMIT = 50
LONGEST_WAY = 1.5  # seconds that a request may take to reach Discord; one that hangs must not hold its place for ever


class Urgency(IntEnum):
    MUST_ACT = 0  # someone cannot play until they see this
    NORMAL = 1
    BACKGROUND = 2
    SPARE = 3  # nobody is likely to be looking


class Turn:
    """A place in the budget's queue, which is good for one request.

    It lets its holder wait first, and only then decide what to send.
    """

    def __init__(self, urgency: Urgency) -> None:
        self.urgency = urgency
        self.come: asyncio.Future[None] = asyncio.get_running_loop().create_future()  # cancel it to leave the queue
        self.is_spent = False


class LastSecond:
    """The requests that Discord could count into one second with the next, however they were held up on the way."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._places = asyncio.Semaphore(GLOBAL_LIMIT)

    @property
    def is_full(self) -> bool:
        return self._places.locked()

    def watch(self, trace: aiohttp.TraceConfig) -> None:
        """Counts every request of discord.py's session, those that it makes by itself included."""

        async def start(_: object, request: Any, __: object) -> None:
            request.note_answer = await self.enter()

        async def end(_: object, request: Any, __: object) -> None:
            if hasattr(request, "note_answer"):
                request.note_answer()

        trace.on_request_start.append(start)
        trace.on_request_end.append(end)
        trace.on_request_exception.append(end)

    async def enter(self) -> Callable[[], object]:
        """Waits for a place. Returns what to call at the answer, by when Discord has counted the request."""
        await self._places.acquire()
        counted = asyncio.get_running_loop().create_future()
        counted.add_done_callback(lambda _: self._clock.call_later(1, self._places.release))
        self._clock.call_later(LONGEST_WAY, counted.cancel)
        return counted.cancel


class Budget:
    """Hands out turns at a steady rate, with some credit for a burst. Requests by a token never pass here."""

    def __init__(self, clock: Clock, per_second: float = 46, burst: float = 20) -> None:
        self._clock = clock
        self.last_second = LastSecond(clock)
        self.per_second = per_second
        self.burst = burst
        self._credit = 0.0  # a process that was killed a moment ago may have spent this second's burst
        self._counted_at = self._clock.now()
        self._queue: FairQueue[Turn] = FairQueue(len(Urgency))
        self._timer: Timer | None = None

    @property
    def is_empty(self) -> bool:
        return self._timer is None

    @property
    def backlog_seconds(self) -> float:
        """How long it will take to send the requests that players are waiting for."""
        return (self._queue.waiting_at(Urgency.MUST_ACT) + self._queue.waiting_at(Urgency.NORMAL)) / self.per_second

    def reserve(self, urgency: Urgency) -> Turn:
        turn = Turn(urgency)
        self._queue.add(turn, urgency)
        self._serve()
        return turn

    async def spend(self, urgency: Urgency | Turn) -> None:
        """Returns when one request may go. A turn that has been spent before queues again."""
        turn = urgency if isinstance(urgency, Turn) else self.reserve(urgency)
        if turn.is_spent:
            turn = self.reserve(turn.urgency)
        turn.is_spent = True
        await turn.come

    def _refill(self) -> float:
        moment = self._clock.now()
        self._credit = min(self.burst, self._credit + max(0, moment - self._counted_at) * self.per_second)
        self._counted_at = moment
        return self._credit

    def _serve(self) -> None:
        self._refill()
        while self._credit >= 1 and not self.last_second.is_full:
            # What can wait leaves some credit for the burst of a table that is dealt.
            has_spare_credit = self._credit >= 1 + self.burst // 2
            turn = self._queue.pop(worst_rank=Urgency.SPARE if has_spare_credit else Urgency.NORMAL)
            if turn is None:
                break
            if not turn.come.cancelled():
                turn.come.set_result(None)
                self._credit -= 1
        if self._queue and self._timer is None:
            self._timer = self._clock.call_later(1 / self.per_second, self._serve_again)

    def _serve_again(self) -> None:
        self._timer = None
        self._serve()

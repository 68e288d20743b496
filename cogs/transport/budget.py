"""The bot's share of Discord's global limit of 50 requests a second."""

import asyncio
from collections import deque
from enum import IntEnum

from engine.live.clock import Clock, Timer


class Urgency(IntEnum):
    MUST_ACT = 0  # someone cannot play until they see this
    NORMAL = 1
    CHORE = 2


class Budget:
    """A token bucket whose queue serves the most urgent first. Answers to interactions never pass here."""

    def __init__(self, clock: Clock, per_second: float = 38, burst: float = 6) -> None:
        self._clock = clock
        self.per_second = per_second
        self.burst = burst  # with `per_second`, 44 in any one second, which leaves room for a start's own requests
        self._credit = burst
        self._counted_at = self._clock.now()
        self._queues: list[deque[asyncio.Future[bool]]] = [deque() for _ in Urgency]
        self._timer: Timer | None = None

    @property
    def idle(self) -> bool:
        return self._timer is None and self._refill() >= self.burst

    def request(self, urgency: Urgency) -> asyncio.Future[bool]:
        """Becomes True when one request may go. A holder who sets it to False gives up its place."""
        ticket = asyncio.get_running_loop().create_future()
        self._queues[urgency].append(ticket)
        if self._timer is None:
            self._serve()
        return ticket

    def _refill(self) -> float:
        moment = self._clock.now()
        self._credit = min(self.burst, self._credit + max(0, moment - self._counted_at) * self.per_second)
        self._counted_at = moment
        return self._credit

    def _serve(self) -> None:
        self._timer = None
        self._refill()
        for queue in self._queues:
            while queue and self._credit >= 1:
                ticket = queue.popleft()
                if not ticket.done():
                    ticket.set_result(True)
                    self._credit -= 1
        if any(self._queues):
            self._timer = self._clock.call_later(1 / self.per_second, self._serve)

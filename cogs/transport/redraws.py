"""Screens that nobody has just pressed take turns with the answers, which have a deadline."""

import asyncio
from collections import deque
from collections.abc import Callable

from cogs.transport.budget import Urgency

AT_ONCE = 12  # in one pass of the event loop, which is a few milliseconds' work
LOOKING = 0.2  # the cost of finding that a message needs no request, against that of sending one
MOST_UNDER_WAY = 400  # requests; each holds a connection, and a process may usually have 1,024
LONG_QUEUE = 500


class Redraws:
    def __init__(self, under_way: Callable[[], int]) -> None:
        self._under_way = under_way
        self._queues: list[deque[Callable[[], bool]]] = [deque() for _ in Urgency]
        self._next: asyncio.Handle | None = None

    @property
    def idle(self) -> bool:
        return self._next is None

    @property
    def is_behind(self) -> bool:
        return sum(map(len, self._queues)) > LONG_QUEUE

    def add(self, redraw: Callable[[], bool], urgency: Urgency) -> None:
        """`redraw` tells whether it has begun a request."""
        self._queues[urgency].append(redraw)
        self._next = self._next or asyncio.get_running_loop().call_soon(self._run)

    def _run(self) -> None:
        loop, has_room = asyncio.get_running_loop(), self._under_way() < MOST_UNDER_WAY
        left: float = AT_ONCE * has_room
        for queue in self._queues:
            while queue and left > 0:
                left -= 1 if queue.popleft()() else LOOKING
        self._next = None
        if any(self._queues):
            self._next = loop.call_soon(self._run) if has_room else loop.call_later(0.005, self._run)

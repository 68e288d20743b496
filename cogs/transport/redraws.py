"""Screens that nobody has just pressed share the CPU with the answers, which have a deadline."""

import asyncio
from collections.abc import Callable

from cogs.transport.budget import Urgency
from cogs.transport.fair_queue import FairQueue

AT_ONCE = 4  # requests begun in one pass of the event loop. An answer takes about eight passes, so each must be short
COST_OF_LOOKING = 0.2  # finding that a message needs no request takes this share of the work of sending one
MOST_UNDER_WAY = 400  # requests by a token; the rest of the pool of connections is kept for answers
PAUSE_WHEN_FULL = 0.005  # seconds
LONG_QUEUE = 500


class Redraws:
    def __init__(self, under_way: Callable[[], int]) -> None:
        self._under_way = under_way
        self._queue: FairQueue[Callable[[], bool]] = FairQueue(len(Urgency))
        self._next_pass: asyncio.Handle | None = None

    @property
    def idle(self) -> bool:
        return self._next_pass is None

    @property
    def is_behind(self) -> bool:
        return len(self._queue) > LONG_QUEUE

    def add(self, redraw: Callable[[], bool], urgency: Urgency) -> None:
        """Calls `redraw` soon. It returns whether it has begun a request."""
        self._queue.add(redraw, urgency)
        if self._next_pass is None:
            self._next_pass = asyncio.get_running_loop().call_soon(self._run)

    def _run(self) -> None:
        loop = asyncio.get_running_loop()
        if self._under_way() >= MOST_UNDER_WAY:
            self._next_pass = loop.call_later(PAUSE_WHEN_FULL, self._run)
            return
        work = 0.0
        while work < AT_ONCE and (redraw := self._queue.pop()):
            work += 1 if redraw() else COST_OF_LOOKING
        self._next_pass = loop.call_soon(self._run) if self._queue else None

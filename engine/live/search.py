"""The hard player's search, in a process of its own that gives way to everything else."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from engine import computer
from engine.actions import Move
from engine.cards import DECK
from engine.deal import new_deal
from engine.live.search_process import prepare
from engine.rules import MIN_PLAYERS, Level, Rules
from engine.view import View, view_of

log = logging.getLogger(__name__)

T = TypeVar("T")
# Past either of these, hard plays like normal rather than keep people waiting.
MAX_QUEUE = 40
PATIENCE = 4  # seconds


class Search:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._queued = 0

    async def decide(self, view: View, level: Level, seed: int) -> Move | None:
        if level == "hard" and computer.has_a_say(view) and self._queued < MAX_QUEUE:
            try:
                async with asyncio.timeout(PATIENCE):
                    return await self._search(computer.decide, view, level, seed)
            except TimeoutError:
                pass  # the machine is busy with more urgent things
            except BrokenExecutor:
                log.warning("The search process ended, and starts again with the next move")
        return computer.decide(view, "normal" if level == "hard" else level, seed)

    async def advise(self, view: View, seed: int) -> computer.Advice | None:
        return await self._search(computer.advise, view, seed)

    async def warm_up(self) -> None:
        """The first search takes a second longer than the rest, which is better spent before anyone waits."""
        if self._pool is None:
            await self.advise(view_of(new_deal(DECK, MIN_PLAYERS, 1, Rules()), 0), 0)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)

    async def _search(self, function: Callable[..., T], *arguments: object) -> T:
        pool = self._pool = self._pool or ProcessPoolExecutor(1, get_context("spawn"), prepare)
        self._queued += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, function, *arguments)
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = None
            raise
        finally:
            self._queued -= 1

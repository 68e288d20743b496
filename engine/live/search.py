"""The hard player's search, in a process of its own that gives way to everything else."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Lock
from typing import TypeVar

from engine import computer
from engine.actions import Move
from engine.cards import DECK
from engine.computer.advice import Hint
from engine.deal import new_deal
from engine.live.search_process import HUNG_AFTER, SearchFailed, SearchProcess
from engine.rules import MIN_PLAYERS, Level, Rules
from engine.view import View, view_of

log = logging.getLogger(__name__)

T = TypeVar("T")
# Past either of these, hard plays like normal rather than keep people waiting.
MAX_QUEUE = 40
PATIENCE = 4  # seconds
HINT_PATIENCE = HUNG_AFTER + 10  # a hint has nothing to fall back on, so it outlasts a hung process
TRIES = 2
IDLE_SECONDS = 300  # an idle process is ended after this long, to give its memory back


class Search:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)  # waits for the process, one search at a time
        self._process: SearchProcess | None = None
        self._starting = Lock()  # without it, a process that starts during `close` would outlive it
        self._closed = False
        self._queued = 0
        self._idle = asyncio.Event()
        self._spare_time = asyncio.Lock()
        self._idle_timer: asyncio.TimerHandle | None = None

    async def decide(self, view: View, level: Level, seed: int) -> Move | None:
        if level == "hard" and computer.has_a_say(view) and self._queued < MAX_QUEUE:
            with suppress(SearchFailed):
                return await self._search(PATIENCE, computer.decide, view, level, seed)
        return computer.decide(view, "normal" if level == "hard" else level, seed)

    async def advise(self, view: View) -> Hint | None:
        """A hint for the view's seat. Raises `SearchFailed`."""
        return await self._search(HINT_PATIENCE, computer.advise, view)

    async def in_spare_time(self, function: Callable[..., T], *arguments: object) -> T:
        """Runs once no move or hint is waiting, and those that come meanwhile wait for it. Raises `SearchFailed`."""
        async with self._spare_time:
            while self._queued:
                await self._idle.wait()
            return await self._search(HINT_PATIENCE, function, *arguments)

    async def warm_up(self) -> None:
        """The first search takes a second longer than the rest, which is better spent before anyone waits."""
        if self._process is None:
            first_turn = view_of(new_deal(DECK, MIN_PLAYERS, 1, Rules()), 0)
            with suppress(SearchFailed):
                await self._search(HINT_PATIENCE, computer.decide, first_turn, "hard", 0)

    def close(self) -> None:
        """Every search fails at once, the one under way too."""
        with self._starting:
            self._closed = True
            if process := self._process:
                process.kill()

    async def _search(self, patience: float, function: Callable[..., T], *arguments: object) -> T:
        loop = asyncio.get_running_loop()
        self._queued += 1
        self._idle.clear()
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            async with asyncio.timeout(patience):
                return await loop.run_in_executor(self._thread, self._call, function, *arguments)
        except TimeoutError:
            raise SearchFailed from None
        finally:
            self._queued -= 1
            if not self._queued:
                self._idle.set()
                self._idle_timer = loop.call_later(IDLE_SECONDS, self._thread.submit, self._end_process)

    def _end_process(self) -> None:
        """This runs in the searches' own thread, so it never interrupts one."""
        process, self._process = self._process, None
        if process:
            process.end()

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        """Runs the function in the process, which is started if need be, and replaced if it fails."""
        for _ in range(TRIES):
            try:
                with self._starting:
                    if self._closed:
                        break
                    self._process = self._process or SearchProcess()
                return self._process.call(function, *arguments)
            except (SearchFailed, OSError) as error:
                self._end_process()
                if not self._closed:
                    log.warning("The search process failed, and is replaced: %s", error)
        raise SearchFailed

"""The time, chance and background work of the running bot."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from random import SystemRandom
from typing import Any

import discord

log = logging.getLogger(__name__)

rng = SystemRandom()


class Clock:
    """Unix time that runs steadily, whatever is done to the system's clock, and is set by Discord's."""

    TOLERANCE = 10  # seconds; setting it starts waits afresh

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self._offset = self._discords_offset = discord.utils.utcnow().timestamp() - time.monotonic()

    def now(self) -> float:
        return time.monotonic() + self._offset

    def offset_of(self, stamped: float) -> float:
        """What Discord's clock is ahead of the steady one, if it stamped something this instant."""
        return stamped - time.monotonic()

    def age(self, offset: float) -> float:
        """Nothing arrives before it is sent, so the fastest arrival is the best measure of Discord's clock."""
        self._discords_offset = max(self._discords_offset, offset)
        return self._discords_offset - offset

    def trust(self, offset: float) -> None:
        self._discords_offset = offset

    def correct(self) -> bool:
        """Whether it had to be set."""
        wrong = abs(self._discords_offset - self._offset) > self.TOLERANCE
        if wrong:
            self._offset = self._discords_offset
        return wrong


clock = Clock()
now = clock.now


class Background:
    """Tasks that nobody awaits. A failure is logged under the task's name and harms no other."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any], name: str) -> asyncio.Task[Any]:
        task = asyncio.create_task(work, name=name)
        self.adopt(task)
        return task

    def adopt(self, task: asyncio.Task[Any] | None) -> None:
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._finished)

    async def drain(self, seconds: float) -> None:
        """Give what is under way some time to finish, then cancel the rest."""
        until = asyncio.get_running_loop().time() + seconds
        while self._tasks and (left := until - asyncio.get_running_loop().time()) > 0:
            await asyncio.wait(self._tasks, timeout=left)
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Unexpected error in %s", task.get_name(), exc_info=error)

"""The time, chance and background work of the running bot."""

import asyncio
import logging
from collections.abc import Coroutine
from random import SystemRandom
from typing import Any

import discord

log = logging.getLogger(__name__)

rng = SystemRandom()


def now() -> float:
    return discord.utils.utcnow().timestamp()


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

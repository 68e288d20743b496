"""Work that nobody awaits."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from engine.live.errors import StorageError

log = logging.getLogger(__name__)


class Background:
    """A failure is logged under the task's name and harms no other."""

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

    async def drain(self, seconds: float | None) -> None:
        """Give what is under way some time to finish, then cancel the rest."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._tasks:
                    await asyncio.wait(self._tasks)
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, StorageError):
            log.error("%s: %s", task.get_name(), error)
        elif error:
            log.error("Unexpected error in %s", task.get_name(), exc_info=error)

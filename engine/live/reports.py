"""Reports on finished deals, worked out on request in the search's spare time."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Hashable
from typing import Any, TypeVar

from engine.actions import Move
from engine.live.search import Search
from engine.live.search_process import SearchFailed
from engine.record import Record
from engine.refusal import Refused
from engine.report.retry import Retry, judge_retry
from engine.report.timeline import Moment, timeline
from engine.report.verdicts import Assessment, Verdict, decisions, judge
from engine.view import View

T = TypeVar("T")
MOST_UNDER_WAY = 12
PATIENCE = 60  # seconds that one piece of work may take
KEPT = 256  # finished results in memory; none is stored, since the same record gives the same report again


class Reports:
    """Works out each part of a report once, and keeps the latest results in memory.

    In every method, `deal` is any key that names a finished deal for good, and the results are kept under it.
    Each raises `Refused` if too much is under way, or if the work fails or takes too long.
    """

    def __init__(self, search: Search) -> None:
        self._search = search
        self._work: dict[Hashable, asyncio.Task[Any]] = {}  # the least recently wanted first

    async def timeline(self, deal: Hashable, record: Record) -> tuple[Moment, ...]:
        return await self._once((deal, None), lambda: self._search.in_spare_time(timeline, record))

    async def assessment(self, deal: Hashable, record: Record, seat: int, unattended: Collection[int]) -> Assessment:
        """`unattended` holds the indices of the actions that were made for an absent person, which are not judged."""

        async def assess() -> Assessment:
            to_judge, made_in_all = await self._search.in_spare_time(decisions, record, seat, unattended)
            # Each verdict is a job of its own, so that a computer's move never waits for a whole report.
            verdicts = [await self._search.in_spare_time(judge, decision) for decision in to_judge]
            return Assessment(tuple(verdicts), made_in_all)

        return await self._once((deal, seat), assess)

    async def retry(self, deal: Hashable, view: View, mistake: Verdict, move: Move) -> Retry:
        key = deal, mistake.action, move
        return await self._once(key, lambda: self._search.in_spare_time(judge_retry, view, mistake, move))

    async def _once(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        """Everyone who asks for the same key shares one task."""
        task = self._work.pop(key, None) or self._begin(key, work)
        self._work[key] = task  # now it is the most recently wanted
        result: T = await asyncio.shield(task)  # others may be waiting for it too
        return result

    def _begin(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> asyncio.Task[T]:
        finished = [old for old, task in self._work.items() if task.done()]
        if len(self._work) - len(finished) >= MOST_UNDER_WAY:
            raise Refused("report_busy")
        for old in finished[:-KEPT]:
            del self._work[old]

        async def run() -> T:
            try:
                async with asyncio.timeout(PATIENCE):
                    return await work()
            except (SearchFailed, TimeoutError) as error:
                del self._work[key]
                raise Refused("report_busy" if isinstance(error, TimeoutError) else "report_failed") from None

        return asyncio.create_task(run())

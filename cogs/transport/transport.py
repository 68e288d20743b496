"""The parts that every screen needs on its way to Discord."""

import asyncio
from dataclasses import dataclass

from cogs.transport.answers import Answers
from cogs.transport.budget import Budget
from cogs.transport.clock import SteadyClock
from cogs.transport.load import Load
from cogs.transport.redraws import Redraws
from cogs.transport.rest import Rest
from engine.live.background import Background


@dataclass
class Transport:
    rest: Rest
    answers: Answers
    budget: Budget
    clock: SteadyClock
    background: Background

    def __post_init__(self) -> None:
        self.redraws = Redraws(lambda: self.rest.under_way)
        self.load = Load()

    async def drain(self, seconds: float) -> None:
        """Give the screens some time to catch up."""

        async def wait_for_queues() -> None:
            while not (self.redraws.idle and self.budget.is_empty):
                await asyncio.sleep(0.01)

        self.background.spawn(wait_for_queues(), "the last screens")
        await self.background.drain(seconds)

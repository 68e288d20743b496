"""Notes in the database that games are running, so that their clocks can make up for a crash."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from data.store.core.database import Database
from data.store.games.heartbeat import save_heartbeat
from engine.live.errors import StorageError
from engine.live.tables import Tables

BEAT_SECONDS = 5


@dataclass
class Heartbeat:
    database: Database
    tables: Tables

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            await self.beat()

    async def beat(self) -> None:
        """While a table rests, the last beat stays where it is, since that table's outage goes on."""
        tables = self.tables.by_id.values()
        if tables and not any(live.is_resting for live in tables):
            with suppress(StorageError):  # A missed beat only makes an outage seem longer.
                await save_heartbeat(self.database, self.tables.services.clock.now())

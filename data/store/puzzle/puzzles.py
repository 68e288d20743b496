"""Each date's puzzle. It is made once and stored, so no later release can change a day that people have played."""

import asyncio
import hmac
import secrets
import sqlite3

from data.store.core.database import Database
from engine.cards import Cards, in_order
from engine.puzzle.days import Day
from engine.puzzle.making import make_puzzle


class Puzzles:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._making = asyncio.Lock()

    async def has(self, day: Day) -> bool:
        return bool(await self._database.read("SELECT 1 FROM puzzles WHERE day = ?", (day,)))

    async def provide(self, day: Day) -> None:
        """Makes and stores that date's puzzle, unless it is there. No two dates get the same pool."""
        async with self._making:
            if await self.has(day):
                return
            seed = await self._database.transact(lambda db: _seed_for(db, day))
            pools = await self._database.read("SELECT pool FROM puzzles")
            layout = await asyncio.to_thread(make_puzzle, seed, day, {cards_in(pool) for (pool,) in pools})
            await self._database.write(
                "INSERT INTO puzzles VALUES (?, ?, ?)", (day, " ".join(layout), " ".join(in_order(layout)))
            )


def cards_in(stored: str) -> Cards:
    return tuple(stored.split())


def _seed_for(db: sqlite3.Connection, day: Day) -> bytes:
    """Derives a seed from the database's secret. It tells nothing of the secret, or of another day's seed.

    The very first call makes the secret, and so needs a connection that can write.
    """
    row = db.execute("SELECT secret FROM puzzle_secret").fetchone()
    if row is None:
        making = "INSERT INTO puzzle_secret VALUES (1, ?) RETURNING secret"
        row = db.execute(making, (secrets.token_bytes(32),)).fetchone()
    return hmac.digest(row[0], f"puzzle {day}".encode(), "sha256")

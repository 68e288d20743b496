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
        async with self._making:
            if await self.has(day):
                return
            seed = await self._database.transact(lambda db: key_for(db, "puzzle", day))
            pools = await self._database.read("SELECT pool FROM puzzles")
            layout = await asyncio.to_thread(make_puzzle, seed, day, {cards_in(pool) for (pool,) in pools})
            await self._database.write(
                "INSERT INTO puzzles VALUES (?, ?, ?)", (day, " ".join(layout), " ".join(in_order(layout)))
            )


def cards_in(stored: str) -> Cards:
    return tuple(stored.split())


def key_for(db: sqlite3.Connection, purpose: str, day: Day) -> bytes:
    """It tells nothing of the secret or of another day's key. The first one ever needs a writing connection."""
    found = db.execute("SELECT secret FROM puzzle_secret").fetchone()
    making = "INSERT INTO puzzle_secret VALUES (1, ?) RETURNING secret"
    (secret,) = found or db.execute(making, (secrets.token_bytes(32),)).fetchone()
    return hmac.digest(secret, f"{purpose} {day}".encode(), "sha256")

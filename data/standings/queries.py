"""Running several statements in one trip to a connection's thread."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

from data.database import Database, explained, run

T = TypeVar("T")


async def read(database: Database, work: Callable[[sqlite3.Connection], T]) -> T:
    """Query one consistent moment, on the reader's thread."""

    def in_snapshot(db: sqlite3.Connection) -> T:
        db.execute("BEGIN")
        try:
            return work(db)
        finally:
            db.rollback()

    with explained("Cannot read the database"):
        return await run(database.reader, in_snapshot)


async def write(database: Database, work: Callable[[sqlite3.Connection], T]) -> T:
    """One transaction. Moves that are waiting go before the next."""
    async with database.transaction() as db:
        return await run(db, work)

"""Who has erased themselves lately. Only a keyed hash of their id is kept, and it expires."""

import sqlite3
from typing import NamedTuple

from data.store.core.database import Database
from data.store.league.bars import user_hash
from engine.options import DAY
from engine.puzzle.days import Day
from engine.rating import UNRATED_DAYS


class Erasure(NamedTuple):
    expires_at: float  # They are not rated until then.
    last_puzzle: Day  # Up to this date, a puzzle is only practice for them.


def note_erasure(db: sqlite3.Connection, user_id: int, now: float, last_puzzle: Day) -> None:
    db.execute(
        "INSERT INTO erasures VALUES (NULL, ?, ?, ?) ON CONFLICT (user_hash) DO UPDATE SET"
        " expires_at = excluded.expires_at, last_puzzle = max(last_puzzle, excluded.last_puzzle)",
        (_hash(db, user_id), now + UNRATED_DAYS * DAY, last_puzzle),
    )


def recent_erasure(db: sqlite3.Connection, user_id: int, now: float) -> Erasure | None:
    sql = "SELECT expires_at, last_puzzle FROM erasures WHERE user_hash = ? AND expires_at > ?"
    row = db.execute(sql, (_hash(db, user_id), now)).fetchone()
    return Erasure(*row) if row else None


async def drop_expired_erasures(database: Database, now: float) -> bool:
    """Returns whether there were any."""
    return await database.transact(
        lambda db: db.execute("DELETE FROM erasures WHERE expires_at <= ?", (now,)).rowcount > 0
    )


def _hash(db: sqlite3.Connection, user_id: int) -> bytes:
    (key,) = db.execute("SELECT key FROM erasure_key").fetchone()
    return user_hash(key, user_id)

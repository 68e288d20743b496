"""Which Discord application the database was last used with, and the rows that are of use to no other."""

import sqlite3

from data.store.core.database import Database


async def recorded_application(database: Database) -> int | None:
    """None for a new database, and for one that release 1.0.0 wrote."""
    rows = await database.read("SELECT value FROM facts WHERE name = 'application'")
    return int(rows[0][0]) if rows else None


async def newest_dm(database: Database) -> tuple[int, int] | None:
    """Its user's id and its own."""
    rows = await database.read("SELECT user_id, channel_id FROM dm_channels ORDER BY channel_id DESC LIMIT 1")
    return (rows[0][0], rows[0][1]) if rows else None


async def record_application(database: Database, application_id: int, *, owns_messages: bool) -> None:
    """DM channels go in either case: 1.0.0 may have mixed those of several applications, and they open again."""

    def record(db: sqlite3.Connection) -> None:
        db.execute("DELETE FROM dm_channels")
        if not owns_messages:
            db.execute("UPDATE live_tables SET messages = ?", (b"{}",))
            db.execute("DELETE FROM live_leaderboards")
            db.execute("DELETE FROM facts WHERE name = 'commands'")
        db.execute("REPLACE INTO facts VALUES ('application', ?)", (str(application_id),))

    await database.transact(record)

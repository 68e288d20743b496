"""Which Discord application the database was last used with, and forgetting what only that one could use."""

import sqlite3

from data.store.core.database import Database


async def recorded_application(database: Database) -> int | None:
    """Returns None for a new database, and for one that release 1.0.0 wrote."""
    rows = await database.read("SELECT value FROM facts WHERE name = 'application'")
    return int(rows[0][0]) if rows else None


async def newest_dm(database: Database) -> tuple[int, int] | None:
    """Returns the user's id and the channel's id of the DM that was opened last."""
    rows = await database.read("SELECT user_id, channel_id FROM dm_channels ORDER BY channel_id DESC LIMIT 1")
    return (rows[0][0], rows[0][1]) if rows else None


async def record_application(database: Database, application_id: int, *, owns_messages: bool) -> None:
    """Notes the application, and forgets the stored messages unless it `owns_messages`.

    DM channels are always forgotten, since 1.0.0 may have mixed those of several applications. They open again.
    """

    def record(db: sqlite3.Connection) -> None:
        db.execute("DELETE FROM dm_channels")
        if not owns_messages:
            db.execute("UPDATE live_tables SET messages = ?", (b"{}",))
            db.execute("DELETE FROM live_leaderboards")
            db.execute("DELETE FROM facts WHERE name = 'commands'")
        db.execute("REPLACE INTO facts VALUES ('application', ?)", (str(application_id),))

    await database.transact(record)


async def recorded_commands(database: Database) -> str | None:
    """Returns the fingerprint of the slash commands that were last registered for this application."""
    rows = await database.read("SELECT value FROM facts WHERE name = 'commands'")
    return str(rows[0][0]) if rows else None


async def record_commands(database: Database, fingerprint: str) -> None:
    await database.write("REPLACE INTO facts VALUES ('commands', ?)", (fingerprint,))

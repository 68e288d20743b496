"""When the bot was last known to be running, which tells the next start how long the outage was."""

from data.store.core.database import Database


async def last_heartbeat(database: Database) -> float:
    rows = await database.read("SELECT value FROM facts WHERE name = 'heartbeat'")
    return float(rows[0][0]) if rows else 0


async def save_heartbeat(database: Database, now: float) -> None:
    await database.write("REPLACE INTO facts VALUES ('heartbeat', ?)", (str(now),))

"""Those who have asked to be pinged when a table or a sign-up opens in a channel."""

import sqlite3
from dataclasses import dataclass

from data.store.core.database import Database
from data.store.core.servers import register_server

COOLDOWN_SECONDS = 3600
MOST_AT_ONCE = 50  # so many mentions fit one message


@dataclass
class Notified:
    database: Database

    async def set(self, guild_id: int, channel_id: int, user_id: int, now: float, *, on: bool) -> None:
        def change(db: sqlite3.Connection) -> None:
            if on:
                register_server(db, guild_id, now)
                insert = "INSERT OR IGNORE INTO notified (channel_id, user_id, guild_id) VALUES (?, ?, ?)"
                db.execute(insert, (channel_id, user_id, guild_id))
            else:
                db.execute("DELETE FROM notified WHERE channel_id = ? AND user_id = ?", (channel_id, user_id))

        await self.database.transact(change)

    async def everyone(self, channel_id: int) -> list[int]:
        """They are told of every sign-up, whatever their cooldown."""
        rows = await self.database.read("SELECT user_id FROM notified WHERE channel_id = ?", (channel_id,))
        return [user_id for (user_id,) in rows]

    async def take_due(self, channel_id: int, opener: int, now: float) -> list[int]:
        """Returns whom to ping now, and begins their cooldown. Those who have waited longest come first."""
        due = (
            "SELECT user_id FROM notified WHERE channel_id = :channel AND user_id != :opener"
            f" AND pinged_at <= :now - {COOLDOWN_SECONDS} ORDER BY pinged_at LIMIT {MOST_AT_ONCE}"
        )
        take = (
            f"UPDATE notified SET pinged_at = :now WHERE channel_id = :channel AND user_id IN ({due}) RETURNING user_id"
        )
        values = {"channel": channel_id, "opener": opener, "now": now}
        if not await self.database.query(lambda db: db.execute(due, values).fetchone()):
            return []
        return [user_id for (user_id,) in await self.database.transact(lambda db: db.execute(take, values).fetchall())]


async def notified_data(database: Database, user_id: int) -> list[dict[str, str | None]]:
    """Lists the channels where a person has asked for pings, for the export of their data."""
    pinged = "strftime('%Y-%m-%dT%H:%M:%SZ', nullif(pinged_at, 0), 'unixepoch')"
    rows = await database.read(f"SELECT guild_id, channel_id, {pinged} FROM notified WHERE user_id = ?", (user_id,))
    return [{"server_id": str(guild), "channel_id": str(channel), "last_pinged_at": at} for guild, channel, at in rows]

"""Where each server's morning post goes, and which date had the last one."""

import sqlite3

from data.store.core.database import Database
from data.store.core.servers import register_server
from engine.puzzle.days import Day


async def servers_with_morning_posts(database: Database) -> list[int]:
    return [guild_id for (guild_id,) in await database.read("SELECT guild_id FROM morning_posts WHERE channel_id")]


async def morning_post_of(database: Database, guild_id: int) -> tuple[int | None, Day]:
    """Returns the post's channel, which is None if it is switched off, and the latest date that has had a post."""
    rows = await database.read("SELECT channel_id, posted_day FROM morning_posts WHERE guild_id = ?", (guild_id,))
    return rows[0] if rows else (None, 0)


async def set_morning_channel(database: Database, guild_id: int, channel_id: int | None, now: float) -> None:
    def change(db: sqlite3.Connection) -> None:
        register_server(db, guild_id, now)
        db.execute(
            "INSERT INTO morning_posts (guild_id, channel_id) VALUES (?, ?)"
            " ON CONFLICT (guild_id) DO UPDATE SET channel_id = excluded.channel_id",
            (guild_id, channel_id),
        )

    await database.transact(change)


async def note_morning_posted(database: Database, guild_id: int, day: Day) -> None:
    await database.write("UPDATE morning_posts SET posted_day = ? WHERE guild_id = ?", (day, guild_id))

"""What a server has asked to be kept up: monthly seasons, their announcement, a role and live leaderboards."""

import sqlite3
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Struct

from data.store.core.database import Database
from data.store.core.servers import Period, is_recomputing, period_keys, register_server
from data.store.league.leaderboard import Measure, close_open_season


class League(Struct, frozen=True):
    open_month: str | None = None  # the season closes when this month is over; None if only by hand
    channel_id: int | None = None  # where a close is announced
    unannounced: int | None = None  # a closed season's number
    role_id: int | None = None
    chooser_role_id: int | None = None  # the highest role of the admin who chose it; None for the server's owner

    def closes_at(self, zone: ZoneInfo) -> float | None:
        if self.open_month is None:
            return None
        year, month = map(int, self.open_month.split("-"))
        return datetime(year + month // 12, month % 12 + 1, 1, tzinfo=zone).timestamp()


class Posting(Struct, frozen=True):
    """Which live leaderboard is where. A channel has each at most once."""

    guild_id: int
    channel_id: int
    by: Measure
    period: Period


async def servers_with_leagues(database: Database) -> set[int]:
    return {guild_id for (guild_id,) in await database.read("SELECT guild_id FROM leagues")}


async def league_of(database: Database, guild_id: int) -> League | None:
    rows = await database.read(
        f"SELECT {', '.join(League.__struct_fields__)} FROM leagues WHERE guild_id = ?", (guild_id,)
    )
    return League(*rows[0]) if rows else None


async def change_league(database: Database, guild_id: int, now: float, **changes: int | None) -> None:
    """With no changes it only makes sure that the server has one."""

    def change(db: sqlite3.Connection) -> None:
        _register(db, guild_id, now)
        for column, value in changes.items():
            db.execute(f"UPDATE leagues SET {column} = ? WHERE guild_id = ?", (value, guild_id))

    await database.transact(change)


async def close_monthly(database: Database, guild_id: int, channel_id: int, now: float) -> None:
    """From the end of this month on. Closes are announced in that channel, unless one has been chosen."""

    def change(db: sqlite3.Connection) -> None:
        _register(db, guild_id, now)
        db.execute(
            "UPDATE leagues SET open_month = coalesce(open_month, ?), channel_id = coalesce(channel_id, ?)"
            " WHERE guild_id = ?",
            (period_keys(db, guild_id, now)["month"], channel_id, guild_id),
        )

    await database.transact(change)


def close_if_due(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """A result calls this before it is stored, so that it cannot slip into a season whose month is over.

    A season in which nobody has a rated match goes on for another month.
    """
    if month := _new_month(db, guild_id, now):
        db.execute("UPDATE leagues SET open_month = ? WHERE guild_id = ?", (month, guild_id))
        rated = "SELECT 1 FROM standings WHERE guild_id = ? AND period = ? AND rating_order IS NOT NULL"
        if db.execute(rated, (guild_id, period_keys(db, guild_id, now)["season"])).fetchone():
            close_open_season(db, guild_id, now)


async def close_overdue(database: Database, guild_id: int, now: float) -> None:
    if await database.query(lambda db: _new_month(db, guild_id, now)):
        await database.transact(lambda db: close_if_due(db, guild_id, now))


async def note_announced(database: Database, guild_id: int, season: int) -> None:
    sql = "UPDATE leagues SET unannounced = NULL WHERE guild_id = ? AND unannounced = ?"
    await database.write(sql, (guild_id, season))


async def postings(database: Database) -> dict[Posting, int]:
    """With each one's message id."""
    rows = await database.read("SELECT guild_id, channel_id, measure, period, message_id FROM live_leaderboards")
    return {Posting(*key): message_id for *key, message_id in rows}


async def save_posting(database: Database, posting: Posting, message_id: int | None) -> None:
    """None deletes it."""
    key = posting.guild_id, posting.channel_id, posting.by, posting.period
    if message_id is None:
        await database.write(
            "DELETE FROM live_leaderboards WHERE (guild_id, channel_id, measure, period) = (?, ?, ?, ?)", key
        )
    else:
        await database.write("REPLACE INTO live_leaderboards VALUES (?, ?, ?, ?, ?)", (*key, message_id))


async def delete_league(database: Database, guild_id: int) -> None:
    for table in ("leagues", "live_leaderboards", "podiums", "role_holders"):
        await database.write(f"DELETE FROM {table} WHERE guild_id = ?", (guild_id,))


def _register(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    register_server(db, guild_id, now)
    db.execute("INSERT OR IGNORE INTO leagues (guild_id) VALUES (?)", (guild_id,))


def _new_month(db: sqlite3.Connection, guild_id: int, now: float) -> str | None:
    """Only a later one counts, so a clock or a time zone that is set back closes nothing twice."""
    (open_month,) = db.execute("SELECT open_month FROM leagues WHERE guild_id = ?", (guild_id,)).fetchone() or [None]
    if open_month and (month := period_keys(db, guild_id, now)["month"]) > open_month:
        return None if is_recomputing(db, guild_id) else month
    return None

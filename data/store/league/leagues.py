"""A server's league settings: monthly seasons, where they are announced, the champion's role and live leaderboards."""

import sqlite3
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Struct

from data.store.core.database import Database
from data.store.core.servers import register_server
from data.store.league.leaderboard import Measure
from data.store.league.periods import Period, period_keys


class League(Struct, frozen=True):
    open_month: str | None = None  # the season closes when this month is over; None if only by hand
    channel_id: int | None = None  # where a season's end is announced
    unannounced: int | None = None  # the number of a closed season that has yet to be announced
    role_id: int | None = None  # the role that the champion is given
    chooser_role_id: int | None = None  # the highest role of the admin who chose it; None for the server's owner

    def closes_at(self, zone: ZoneInfo) -> float | None:
        """Returns the first moment of the next month, or None if seasons are closed by hand."""
        if self.open_month is None:
            return None
        year, month = map(int, self.open_month.split("-"))
        return datetime(year + month // 12, month % 12 + 1, 1, tzinfo=zone).timestamp()


class Posting(Struct, frozen=True):
    """Says which live leaderboard is in which channel. A channel has each at most once."""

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
    """Sets these fields of `League`. Without any, it only makes sure that the server has a league."""

    def change(db: sqlite3.Connection) -> None:
        _register(db, guild_id, now)
        for column, value in changes.items():
            db.execute(f"UPDATE leagues SET {column} = ? WHERE guild_id = ?", (value, guild_id))

    await database.transact(change)


async def make_monthly(database: Database, guild_id: int, channel_id: int, now: float) -> None:
    """Has a season close with each month from now on. It is announced in this channel, unless one has been chosen."""

    def change(db: sqlite3.Connection) -> None:
        _register(db, guild_id, now)
        db.execute(
            "UPDATE leagues SET open_month = coalesce(open_month, ?), channel_id = coalesce(channel_id, ?)"
            " WHERE guild_id = ?",
            (period_keys(db, guild_id, now)["month"], channel_id, guild_id),
        )

    await database.transact(change)


async def note_announced(database: Database, guild_id: int, season: int) -> None:
    sql = "UPDATE leagues SET unannounced = NULL WHERE guild_id = ? AND unannounced = ?"
    await database.write(sql, (guild_id, season))


async def postings(database: Database) -> dict[Posting, int]:
    """Returns every live leaderboard with the id of its message."""
    rows = await database.read("SELECT guild_id, channel_id, measure, period, message_id FROM live_leaderboards")
    return {Posting(*key): message_id for *key, message_id in rows}


async def save_posting(database: Database, posting: Posting, message_id: int | None) -> None:
    """Stores which message a live leaderboard is on. A `message_id` of None deletes the leaderboard."""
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

"""Closing a season, by hand or at the end of its month."""

import sqlite3

from data.store.core.database import Database
from data.store.core.servers import register_server
from data.store.league.leaderboard import PAGE_SIZE, LeaderboardQuery, Ranking
from data.store.league.periods import open_season, period_keys, season_key
from data.store.league.recomputation import is_recomputing
from engine.refusal import Refused

PODIUM_RANKS = 3


async def current_season(database: Database, guild_id: int) -> int:
    return await database.query(lambda db: open_season(db, guild_id))


async def close_season(database: Database, guild_id: int, number: int, now: float) -> bool:
    """Closes this season and returns True if it is the open one. So a second tap does not close the next."""

    def close(db: sqlite3.Connection) -> bool:
        if number != open_season(db, guild_id):
            return False
        if is_recomputing(db, guild_id):
            raise Refused("recomputing")
        register_server(db, guild_id, now)
        _close_open_season(db, guild_id, now)
        return True

    return await database.transact(close)


def _close_open_season(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """Stores the season's podium, so that nothing that happens later changes who won."""
    number = open_season(db, guild_id)
    leaders = Ranking(db, LeaderboardQuery(guild_id), season_key(number)).rows(0, PAGE_SIZE)
    db.execute("INSERT INTO closed_seasons VALUES (?, ?, ?)", (guild_id, number, now))
    db.executemany(
        "INSERT INTO podiums SELECT guild_id, ?, id, ? FROM players WHERE user_id = ? AND guild_id = ?",
        [(number, row.rank, row.user_id, guild_id) for row in leaders if row.rank <= PODIUM_RANKS],
    )
    db.execute("UPDATE leagues SET unannounced = ? WHERE guild_id = ? AND channel_id", (number, guild_id))


async def close_overdue(database: Database, guild_id: int, now: float) -> None:
    """Closes a season whose month is over. It reads first, so that the usual case holds up no move."""
    if await database.query(lambda db: _new_month(db, guild_id, now)):
        await database.transact(lambda db: close_if_due(db, guild_id, now))


def close_if_due(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """A result calls this before it is stored, so that it cannot slip into a season whose month is over.

    A season in which nobody has a rated match goes on for another month.
    """
    if month := _new_month(db, guild_id, now):
        db.execute("UPDATE leagues SET open_month = ? WHERE guild_id = ?", (month, guild_id))
        rated = "SELECT 1 FROM standings WHERE guild_id = ? AND period = ? AND rating_order IS NOT NULL"
        if db.execute(rated, (guild_id, period_keys(db, guild_id, now)["season"])).fetchone():
            _close_open_season(db, guild_id, now)


def _new_month(db: sqlite3.Connection, guild_id: int, now: float) -> str | None:
    """Returns the present month if a monthly season is due to close.

    Only a later month counts, so a clock or a time zone that is set back closes nothing twice.
    """
    row = db.execute(
        "SELECT open_month FROM leagues WHERE guild_id = ? AND open_month NOT NULL", (guild_id,)
    ).fetchone()
    if row is None:
        return None
    month = period_keys(db, guild_id, now)["month"]
    return month if month > row[0] and not is_recomputing(db, guild_id) else None

"""Closing a season, by hand or at the end of its month."""

import sqlite3

from data.store.core.database import Database
from data.store.core.servers import register_server
from data.store.league.champions import Medallist
from data.store.league.leaderboard import UNLISTED
from data.store.league.periods import open_season, period_keys, season_key
from data.store.league.recomputation import is_recomputing
from engine.refusal import Refused

PODIUM_RANKS = 3
MOST_MEDALLISTS = 10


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


def podium_now(db: sqlite3.Connection, guild_id: int) -> list[Medallist]:
    """The podium if the open season were to close now: the best of those who have a place and a win."""
    # Only the top of the index is read, since every move waits while a season closes.
    rows = db.execute(
        f"""WITH best AS (
                SELECT player, user_id, name, username, rating
                FROM standings CROSS JOIN players ON id = player AND NOT ({UNLISTED})
                WHERE standings.guild_id = ? AND period = ? AND rating_order = rating AND wins
                ORDER BY rating_order DESC, player LIMIT {MOST_MEDALLISTS}
            ), ranked AS (SELECT rank() OVER (ORDER BY rating DESC) AS rank, * FROM best)
            SELECT rank, user_id, name, username, rating FROM ranked
            WHERE rank <= {PODIUM_RANKS} ORDER BY rank, player""",
        (guild_id, season_key(open_season(db, guild_id))),
    )
    return [Medallist(*row) for row in rows]


def _close_open_season(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """Stores the season's podium, so that nothing that happens later changes who won."""
    number, podium = open_season(db, guild_id), podium_now(db, guild_id)
    db.execute("INSERT INTO closed_seasons VALUES (?, ?, ?)", (guild_id, number, now))
    db.executemany(
        "INSERT INTO podiums SELECT guild_id, ?, id, ? FROM players WHERE user_id = ? AND guild_id = ?",
        [(number, medallist.rank, medallist.user_id, guild_id) for medallist in podium],
    )
    if podium:  # Each title gives the role anew, since the last champion may have lost it without the bot knowing.
        db.execute("UPDATE role_holders SET given = FALSE WHERE guild_id = ?", (guild_id,))
    db.execute("UPDATE leagues SET unannounced = ? WHERE guild_id = ? AND channel_id", (number, guild_id))


async def close_overdue(database: Database, guild_id: int, now: float) -> None:
    """Closes a season whose month is over. It reads first, so that the usual case holds up no move."""
    if await database.query(lambda db: _new_month(db, guild_id, now)):
        await database.transact(lambda db: close_if_due(db, guild_id, now))


def close_if_due(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """A result calls this before it is stored, so that it cannot slip into a season whose month is over.

    A season that would have no champion goes on for another month.
    """
    if month := _new_month(db, guild_id, now):
        db.execute("UPDATE leagues SET open_month = ? WHERE guild_id = ?", (month, guild_id))
        if podium_now(db, guild_id):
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

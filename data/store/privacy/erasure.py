"""Removing a person, or a server that has gone."""

import sqlite3
from functools import partial

from data.store.core.database import Database
from data.store.core.venues import SQL_WITHOUT_APP
from data.store.league.leagues import delete_league
from data.store.privacy.scrub import scrub
from data.store.puzzle.attempts import drop_spent, erase_attempts, erase_unattached

KEPT_DAYS = 30  # after the bot is removed
UNPLAYED_DAYS = 365  # where it never was
BATCH = 50  # rows to a transaction, so that a move never waits long
PURGING = 0  # as `removed_at`: long overdue, and too late to cancel
# Such as their DM with the bot, whose id would lead to them.
_PLACES_OF_ONE = f"""SELECT guild_id FROM players AS own WHERE user_id = ? AND {SQL_WITHOUT_APP}
    AND NOT EXISTS (SELECT 1 FROM players WHERE guild_id = own.guild_id AND id != own.id)"""


async def erase_person(database: Database, user_id: int) -> None:
    """In every server. Their seats stay in other people's results, under a number that leads to nobody."""
    for table in ("notified", "preferences", "ladder"):
        await database.write(f"DELETE FROM {table} WHERE user_id = ?", (user_id,))
    await erase_attempts(database, user_id)
    for (guild_id,) in await database.read(_PLACES_OF_ONE, (user_id,)):
        await database.write("UPDATE servers SET removed_at = ? WHERE guild_id = ?", (PURGING, guild_id))
        await _purge(database, guild_id)
    await _erase_players(database, "user_id", user_id)
    await scrub(database)


async def note_membership(database: Database, present: set[int], now: float) -> None:
    """Start the count of days for each server that had the bot and lacks it, and cancel it for those that have it."""
    change = "UPDATE servers SET has_bot = TRUE, removed_at = ? WHERE guild_id = ? AND removed_at IS NOT ?"
    for guild_id, has_bot, removed_at in await database.read("SELECT guild_id, has_bot, removed_at FROM servers"):
        if guild_id in present and (removed_at is not None or not has_bot):
            await database.write(change, (None, guild_id, PURGING))
        elif guild_id not in present and has_bot and removed_at is None:
            await database.write(f"{change} AND has_bot", (now, guild_id, PURGING))


async def note_install_without_bot(database: Database, guild_id: int, now: float) -> None:
    await database.write(
        "INSERT INTO servers (guild_id, has_bot, played_at) VALUES (?, FALSE, ?) ON CONFLICT (guild_id) DO UPDATE SET"
        " has_bot = FALSE, removed_at = NULL, played_at = iif(has_bot, excluded.played_at, played_at)"
        " WHERE removed_at IS NOT ?",
        (guild_id, now, PURGING),
    )


async def purge_overdue(database: Database, now: float) -> list[int]:
    """Delete everything of the servers whose time is up, and say which they were."""
    claim = (
        "UPDATE servers SET removed_at = ? WHERE removed_at <= ? OR (NOT has_bot AND played_at <= ?) RETURNING guild_id"
    )
    values = PURGING, now - KEPT_DAYS * 86400, now - UNPLAYED_DAYS * 86400
    rows = await database.transact(lambda db: db.execute(claim, values).fetchall())
    for (guild_id,) in rows:
        await _purge(database, guild_id)
    if rows:
        await erase_unattached(database)
        await scrub(database)
    await drop_spent(database, now)
    return [guild_id for (guild_id,) in rows]


async def _purge(database: Database, guild_id: int) -> None:
    await delete_league(database, guild_id)
    for table in ("deals", "matches", "tournaments"):
        while await database.transact(partial(_delete_batch, table=table, key="id", column="guild_id", value=guild_id)):
            pass
    await _erase_players(database, "guild_id", guild_id)
    await database.write("DELETE FROM notified WHERE guild_id = ?", (guild_id,))
    await database.write("DELETE FROM closed_seasons WHERE guild_id = ?", (guild_id,))
    await database.write("DELETE FROM servers WHERE guild_id = ?", (guild_id,))


async def _erase_players(database: Database, column: str, value: int) -> None:
    """The row that names a player goes last, so an erasure that was cut short can be run again."""
    for (player,) in await database.read(f"SELECT id FROM players WHERE {column} = ?", (value,)):
        while not await database.transact(partial(_erase_some, player=player)):
            pass


def _erase_some(db: sqlite3.Connection, player: int) -> bool:
    for table, key, column in (
        ("rivalries", "player, rival", "player"),
        ("rivalries", "player, rival", "rival"),
        ("rating_changes", "player, match", "player"),
        ("puzzle_entries", "guild_id, day, player", "player"),
    ):
        if _delete_batch(db, table, key, column, player) == BATCH:
            return False
    db.execute("DELETE FROM standings WHERE player = ?", (player,))
    db.execute("DELETE FROM role_holders WHERE player = ?", (player,))
    db.execute("DELETE FROM careers WHERE player = ?", (player,))
    db.execute("DELETE FROM players WHERE id = ?", (player,))
    return True


def _delete_batch(db: sqlite3.Connection, table: str, key: str, column: str, value: int) -> int:
    chosen = f"SELECT {key} FROM {table} WHERE {column} = ? LIMIT {BATCH}"
    return db.execute(f"DELETE FROM {table} WHERE ({key}) IN ({chosen})", (value,)).rowcount

"""Deletes everything that is kept about a person, or about a server."""

import sqlite3
from functools import partial

from data.store.core.database import Database
from data.store.core.venues import SQL_WITHOUT_APP
from data.store.league.erasures import note_erasure
from data.store.league.leagues import delete_league
from data.store.privacy.scrub import scrub
from data.store.puzzle.attempts import erase_attempts, last_opened

BATCH = 50  # rows to a transaction, so that a move never waits long
PURGING = 0  # as a server's `removed_at`, it marks a purge that has begun and cannot be cancelled
# The places where this person is the only player, such as their DM with the bot. Their ids would lead to the person.
_PLACES_OF_ONE = f"""SELECT guild_id FROM players AS own WHERE user_id = ? AND {SQL_WITHOUT_APP}
    AND NOT EXISTS (SELECT 1 FROM players WHERE guild_id = own.guild_id AND id != own.id)"""


async def erase_person(database: Database, user_id: int, now: float) -> None:
    """Erases them in every server. Their seats stay in other people's results, under a number that leads to nobody."""
    await database.transact(lambda db: note_erasure(db, user_id, now, last_opened(db, user_id)))
    for table in ("notified", "preferences", "ladder"):
        await database.write(f"DELETE FROM {table} WHERE user_id = ?", (user_id,))
    await database.transact(lambda db: erase_attempts(db, user_id))
    for (guild_id,) in await database.read(_PLACES_OF_ONE, (user_id,)):
        await database.write("UPDATE servers SET removed_at = ? WHERE guild_id = ?", (PURGING, guild_id))
        await erase_server(database, guild_id)
    await _erase_players(database, "user_id", user_id)
    await scrub(database)


async def erase_server(database: Database, guild_id: int) -> None:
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
    """Deletes one batch of a player's rows, and returns whether the player is now gone."""
    for table, key, column in (
        ("rivalries", "player, rival", "player"),
        ("rivalries", "player, rival", "rival"),
        ("winnings", "player, opponent", "player"),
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

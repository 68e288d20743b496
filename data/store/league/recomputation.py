"""Makes one server's totals what a rebuild would give, while its tables play on.

The server's history is replayed on a connection of its own, where temporary tables hide the stored totals of the same
names. The rows that differ are then written a batch at a time. A result that is stored meanwhile touches only its
own players' rows, so those are compared again, until a round passes without one. The server's row in
`recomputations` goes last, so work that was cut short is done again at the next start.
"""

import asyncio
import json
import logging
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from data.store.core.database import Database
from data.store.league.totals import TABLES, Replay, may_change
from engine.live.background import Background
from engine.live.errors import StorageError
from engine.refusal import Refused

log = logging.getLogger(__name__)

PLAYERS_COMPARED = 500  # in one reading
BATCH = 100  # rows to a transaction, so that a move never waits long
LONGEST_PAUSE = 600  # seconds between attempts

# These conditions leave out the rows that a replay does not make: closed seasons, and matches it has not reached.
_COMPARED = {"standings": may_change("period"), "rating_changes": "match > :match AND match <= :last_match"}
_PLAYED_SINCE = """
    SELECT player FROM deals JOIN deal_seats ON deal = id WHERE guild_id = :guild AND id > :deal AND player
    UNION SELECT player FROM matches JOIN match_seats ON match = id WHERE guild_id = :guild AND id > :match AND player
"""


class Recomputations:
    def __init__(self, database: Database, background: Background) -> None:
        self._database, self._background = database, background
        self.listeners: list[Callable[[int], None]] = []  # each is told of a server whose totals are up to date again
        self._running: dict[int, asyncio.Task[None]] = {}

    async def resume(self) -> None:
        if rows := await self._database.read("SELECT guild_id FROM recomputations"):
            self._background.spawn(
                self._catch_up([guild_id for (guild_id,) in rows]), "the totals that are out of date"
            )

    async def _catch_up(self, guild_ids: list[int]) -> None:
        """After an upgrade that may be every server, so they take turns."""
        log.info("Working out ratings and standings afresh. Servers to do: %d", len(guild_ids))
        for guild_id in guild_ids:
            self.start(guild_id)
            await asyncio.wait([self._running[guild_id]])  # One that fails does not hold up the rest.
        log.info("Finished working out ratings and standings")

    def start(self, guild_id: int) -> None:
        """Call it once `request_recomputation` is committed."""
        self._running[guild_id] = self._background.spawn(
            self._keep_trying(guild_id), f"the totals of server {guild_id}"
        )

    async def finished(self, guild_id: int) -> None:
        if task := self._running.get(guild_id):
            await asyncio.shield(task)

    async def _keep_trying(self, guild_id: int) -> None:
        pause = 1
        while True:
            try:
                await _recompute(self._database, guild_id)
                break
            except StorageError as error:
                log.warning("The totals of server %d are out of date; trying again in %d s: %s", guild_id, pause, error)
            await asyncio.sleep(pause)
            pause = min(pause * 4, LONGEST_PAUSE)
        for listener in self.listeners:
            listener(guild_id)


def is_recomputing(db: sqlite3.Connection, guild_id: int) -> bool:
    """Whether the server's standings have yet to follow an admin's latest change."""
    return db.execute("SELECT 1 FROM recomputations WHERE guild_id = ?", (guild_id,)).fetchone() is not None


def request_recomputation(db: sqlite3.Connection, guild_id: int) -> None:
    """Call this in the transaction that changes what counts.

    A replay cannot follow a second such change, so that is refused while one is under way.
    """
    if not db.execute("INSERT OR IGNORE INTO recomputations VALUES (?)", (guild_id,)).rowcount:
        raise Refused("recomputing")


class _Write(NamedTuple):
    statement: str
    rows: list[Any]

    def commit(self, db: sqlite3.Connection) -> None:
        db.executemany(self.statement, self.rows)


async def _recompute(database: Database, guild_id: int) -> None:
    async with database.long_reading() as read:
        replay = await read(partial(_begin_replay, guild_id=guild_id))
        since = {"guild": guild_id, "deal": replay.deal, "match": replay.match}
        players_to_compare = "SELECT id FROM players WHERE guild_id = :guild ORDER BY id"
        while True:
            while await read(lambda _: replay.step()):
                pass
            players = await read(partial(_column, query=players_to_compare, values=since))
            for start in range(0, len(players), PLAYERS_COMPARED):
                some = json.dumps(players[start : start + PLAYERS_COMPARED])
                scope = since | {"players": some, "season": replay.season, "last_match": replay.match}
                for write in await read(partial(_differences, scope=scope)):
                    await database.transact(write.commit)
            since = {"guild": guild_id, "deal": replay.deal, "match": replay.match}
            if await database.transact(partial(_finish, since=since)):
                return
            players_to_compare = _PLAYED_SINCE


def _begin_replay(db: sqlite3.Connection, guild_id: int) -> Replay:
    for table in TABLES:
        (schema,) = db.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
        db.execute(schema.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    return Replay(db, guild_id)


def _column(db: sqlite3.Connection, query: str, values: dict[str, int]) -> list[int]:
    return [value for (value,) in db.execute(query, values)]


def _differences(db: sqlite3.Connection, scope: dict[str, Any]) -> list[_Write]:
    """Returns the writes that make the stored totals (`main`) equal to the replayed ones (`temp`)."""
    writes = []
    for table in TABLES:
        described = db.execute("SELECT name, pk FROM pragma_table_info(?)", (table,)).fetchall()
        columns = [name for name, _ in described]
        key = [name for name, is_key in described if is_key]
        slots = {name: f"?{place}" for place, name in enumerate(columns, 1)}
        # A player may be erased between the reading and the writing, and must not come back.
        present = [f"{slots[name]} IN (SELECT id FROM players)" for name in ("player", "rival") if name in slots]
        saving = f"REPLACE INTO {table} SELECT {', '.join(slots.values())} WHERE {' AND '.join(present)}"
        deleting = f"DELETE FROM {table} WHERE {' AND '.join(f'{name} = ?' for name in key)}"
        writes += _in_batches(saving, _rows_lacking(db, table, columns, scope, source="temp", target="main"))
        writes += _in_batches(deleting, _rows_lacking(db, table, key, scope, source="main", target="temp"))
    return writes


def _rows_lacking(
    db: sqlite3.Connection, table: str, columns: list[str], scope: dict[str, Any], *, source: str, target: str
) -> list[Any]:
    """Returns the rows that the table has in the schema `source` and lacks in `target`, going by these columns."""
    same = " AND ".join(f"other.{name} IS own.{name}" for name in columns)
    return db.execute(
        f"""SELECT {", ".join(columns)} FROM {source}.{table} AS own
            WHERE player IN (SELECT value FROM json_each(:players)) AND {_COMPARED.get(table, "TRUE")}
            AND NOT EXISTS (SELECT 1 FROM {target}.{table} AS other WHERE {same})""",
        scope,
    ).fetchall()


def _in_batches(statement: str, rows: list[Any]) -> list[_Write]:
    return [_Write(statement, rows[start : start + BATCH]) for start in range(0, len(rows), BATCH)]


def _finish(db: sqlite3.Connection, since: dict[str, int]) -> bool:
    """Ends the recomputation and returns True, unless a result has been stored since the last comparison."""
    if _column(db, _PLAYED_SINCE, since):
        return False
    db.execute("DELETE FROM recomputations WHERE guild_id = :guild", since)
    return True

"""Makes deleted rows unreadable in the database file and its log, while the bot plays on.

secure_delete zeroes a deleted row and any freed page, but not the stale copies that splitting a page leaves
in its unused space. VACUUM would hold up every move, so each table that names people is copied to fresh
pages a batch at a time, and its old pages are freed.
"""

import asyncio
import logging
import sqlite3
from contextlib import closing
from functools import partial
from weakref import WeakKeyDictionary

from data.store.core.database import Database

# Each table is listed with how many of its rows one transaction copies. To be listed, it must have an INTEGER PRIMARY
# KEY, no foreign key to it, and only small separate indexes.
TABLES_NAMING_PEOPLE = {
    "players": 250,
    "dm_channels": 1000,
    "live_tables": 25,
    "live_tournaments": 5,
    "notified": 1000,
    "preferences": 1000,
    "ladder": 1000,
    "puzzlers": 1000,
    "erasures": 1000,
}
CHECKPOINT_TRIES = 100

# The bodies of the triggers that repeat in the copy, `spare`, whatever is written to the table meanwhile.
_REMOVE = "DELETE FROM spare WHERE rowid = {row}.rowid;"
_COPY = _REMOVE.format(row="new") + "INSERT INTO spare SELECT * FROM {table} WHERE rowid = new.rowid;"
_MIRRORS = {"INSERT": _COPY, "UPDATE": _COPY, "DELETE": _REMOVE.format(row="old")}

_scrubbing: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()  # there is only one `spare`
log = logging.getLogger(__name__)


async def scrub(database: Database) -> None:
    async with _scrubbing.setdefault(database, asyncio.Lock()):
        for table, batch in TABLES_NAMING_PEOPLE.items():
            await _move_to_fresh_pages(database, table, batch)
        path = await database.query(lambda db: db.execute("PRAGMA database_list").fetchone()[2])
        for _ in range(CHECKPOINT_TRIES):
            if await asyncio.to_thread(_empty_log, path):
                return
            await asyncio.sleep(0.1)
        log.warning("Another program is reading the database, so erased rows stay in its -wal file for now.")


async def _move_to_fresh_pages(database: Database, table: str, batch: int) -> None:
    await database.transact(partial(_make_spare, table=table))
    copied: int | None = -1
    while copied is not None:
        copied = await database.transact(partial(_copy_batch, table=table, after=copied, batch=batch))
    await database.transact(partial(_swap, table=table))
    emptying = f"DELETE FROM spare WHERE rowid IN (SELECT rowid FROM spare LIMIT {batch})"
    while await database.transact(lambda db: db.execute(emptying).rowcount):
        pass
    await database.write("DROP TABLE spare")


def _make_spare(db: sqlite3.Connection, table: str) -> None:
    """Creates `spare` as an empty twin of the table, with triggers that repeat each write in it."""
    _stop_mirroring(db)
    db.execute("DROP TABLE IF EXISTS spare")  # left by a scrub that was cut short
    (schema,) = db.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    db.execute(schema.replace(table, "spare", 1))
    db.execute("INSERT INTO sqlite_sequence SELECT 'spare', seq FROM sqlite_sequence WHERE name = ?", (table,))
    for event, body in _MIRRORS.items():
        steps = body.format(table=table)
        db.execute(f"CREATE TEMP TRIGGER mirror_{event} AFTER {event} ON {table} BEGIN {steps} END")


def _copy_batch(db: sqlite3.Connection, table: str, after: int, batch: int) -> int | None:
    """Returns the id of the last row that was copied, or None if there were no more."""
    rows = f"FROM {table} WHERE rowid > {after} ORDER BY rowid LIMIT {batch}"
    db.execute(f"INSERT OR IGNORE INTO spare SELECT * {rows}")
    last: int | None = db.execute(f"SELECT max(key) FROM (SELECT rowid AS key {rows})").fetchone()[0]
    return last


def _swap(db: sqlite3.Connection, table: str) -> None:
    """Exchanges the names of the table and its copy, and moves the indexes over."""
    _stop_mirroring(db)
    separate = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL"
    indexes = db.execute(separate, (table,)).fetchall()
    for old, new in ((table, "swapping"), ("spare", table), ("swapping", "spare")):
        db.execute(f"ALTER TABLE {old} RENAME TO {new}")
    for name, sql in indexes:
        db.execute(f"DROP INDEX {name}")
        db.execute(sql)


def _stop_mirroring(db: sqlite3.Connection) -> None:
    for event in _MIRRORS:
        db.execute(f"DROP TRIGGER IF EXISTS mirror_{event}")


def _empty_log(path: str) -> bool:
    """Empties the -wal file, and returns False if a reader has prevented that."""
    # Its own connection gives up quickly when the file is busy, since moves wait while it does.
    with closing(sqlite3.connect(path, timeout=0.01)) as db:
        db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy

"""Whether a file is Dimnjak's database, and whole."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from data.store.core.errors import explained
from engine.live.errors import StorageError

APPLICATION_ID = 0x44494D4E  # "DIMN"
# A row of these tables can be longer than a page, and SQLite does not notice if its last page has been zeroed.
# So each is listed with its last column, and a number of zero bytes that a sound value never ends in.
LONG_VALUES = {"live_tables": ("messages", 1), "deals": ("record", 16)}


def check(path: Path) -> None:
    """Raises `StorageError` for a missing, foreign or damaged file. The bot may be running on it."""
    require_existing(path)
    with explained(f"Cannot use the database {path}"), closing(sqlite3.connect(path)) as db:
        version_of(db, path)
        check_rows(db)


def require_existing(path: Path) -> None:
    with explained(f"Cannot open the database {path}"):
        if not path.is_file():
            raise StorageError(f"There is no database at {path}. Set DIMNJAK_DB to the bot's database.")


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """Returns the file's format, which is 0 for an empty one. Refuses another program's database."""
    ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise StorageError(f"{path} is another program's database. Set DIMNJAK_DB to another file.")
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def check_rows(db: sqlite3.Connection) -> None:
    """Checks every row against its indexes, which takes seconds for a gigabyte."""
    _require_ok(db, "integrity_check(1)")
    _check_long_values(db)


def check_pages(db: sqlite3.Connection) -> None:
    """Read every page in use without decoding its rows, which is quick enough for each start."""
    _require_ok(db, "quick_check(sqlite_master)")  # this checks the list of free pages too
    for kind, name, table, sql in db.execute("SELECT type, name, tbl_name, sql FROM sqlite_master WHERE rootpage"):
        if kind == "table":
            db.execute(f'SELECT count(*) FROM "{table}" NOT INDEXED').fetchall()
        else:
            # SQLite would answer count(*) from an index of its own choice. A partial index needs its own condition.
            condition = "".join(re.findall(r"(?is)\bWHERE\b.*", sql or ""))
            db.execute(f'SELECT count(1) FROM "{table}" INDEXED BY "{name}" {condition}').fetchall()
    _check_long_values(db)


def _require_ok(db: sqlite3.Connection, pragma: str) -> None:
    verdict = db.execute(f"PRAGMA {pragma}").fetchall()[0][0]
    if verdict != "ok":
        raise _corruption(verdict.splitlines()[-1])


def _check_long_values(db: sqlite3.Connection) -> None:
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    for table in tables & LONG_VALUES.keys():
        column, zeros = LONG_VALUES[table]
        if db.execute(f"SELECT 1 FROM {table} WHERE substr({column}, -{zeros}) = zeroblob({zeros})").fetchall():
            raise _corruption(f"a row of {table} is cut short")


def _corruption(finding: str) -> sqlite3.DatabaseError:
    error = sqlite3.DatabaseError(finding)
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error

"""Bringing a database file from an earlier format up to this release's."""

import logging
import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from runpy import run_path
from typing import TypeAlias

from data.store.core.backups import backup
from data.store.core.errors import explained
from data.store.core.integrity import APPLICATION_ID, check_pages, version_of
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

Migration: TypeAlias = str | Callable[[sqlite3.Connection], None]

MIGRATIONS = Path(__file__).with_name("migrations")
OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Dimnjak needs {'.'.join(map(str, OLDEST_SQLITE))} "
            "or later. Use Docker, or a Python that brings its own SQLite: uv run --managed-python bot.py"
        )


def migrations() -> list[Migration]:
    """Lists one for each format, in order: the text of an SQL file, or the function `upgrade` of a Python file."""
    paths = [path for path in sorted(MIGRATIONS.iterdir()) if re.fullmatch(r"\d{3}_\w+\.(sql|py)", path.name)]
    return [path.read_text("utf-8") if path.suffix == ".sql" else run_path(str(path))["upgrade"] for path in paths]


def apply_migration(db: sqlite3.Connection, migration: Migration) -> None:
    """Begins a transaction, and leaves it to the caller to commit."""
    if isinstance(migration, str):
        db.executescript(f"BEGIN IMMEDIATE; {migration}")
    else:
        db.execute("BEGIN IMMEDIATE")
        migration(db)


def migrate(path: Path, scripts: Sequence[Migration]) -> int:
    """Backs the file up, brings it up to date, and returns its earlier format. A refused file stays as it is."""
    require_recent_sqlite()
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        version = _readable_version(db, path, len(scripts))
        check_pages(db)
        _keep_private(path)
        copy = path.with_name(f"{path.name}.v{version}.backup")
        is_upgrade = 0 < version < len(scripts)
        if is_upgrade:
            backup(path, copy, overwrite=True)
        for number, script in enumerate(scripts[version:], version + 1):
            with db:
                apply_migration(db, script)
                db.execute(f"PRAGMA application_id={APPLICATION_ID}")
                db.execute(f"PRAGMA user_version={number}")
    if is_upgrade:
        log.info("Migrated %s from format %d to %d. The file as it was is in %s", path, version, len(scripts), copy)
    return version


def stored_format(path: Path) -> int:
    """Reads a file's format, also while the bot runs on it. Raises `StorageError` if the format is too new."""
    with explained(f"Cannot read the database {path}"), closing(sqlite3.connect(path)) as db:
        return _readable_version(db, path, len(migrations()))


def _readable_version(db: sqlite3.Connection, path: Path, newest: int) -> int:
    if (version := version_of(db, path)) > newest:
        raise StorageError(
            f"{path} was written by a newer release of Dimnjak (format {version}; this one reads up to "
            f"{newest}). Upgrade, or restore a backup made by this release."
        )
    return version


def _keep_private(path: Path) -> None:
    """The database holds hidden cards, so only its owner may read it. SQLite gives new side files the same mode."""
    for suffix in ("", "-wal", "-shm"):
        try:
            Path(f"{path.resolve()}{suffix}").chmod(0o600)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Cannot keep other users from reading %s%s: %s", path, suffix, error.strerror)

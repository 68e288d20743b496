"""Copies of the database, each checked before it gets its name."""

import shutil
import sqlite3
from contextlib import closing, suppress
from glob import escape
from pathlib import Path

from data.store.core.errors import explained
from data.store.core.integrity import check_pages, check_rows, require_existing, version_of
from engine.live.errors import StorageError

SPARE_BYTES = 50_000_000  # a copy must leave this much free, so that the bot can still save moves


def backup(path: Path, target: Path, *, overwrite: bool = False) -> None:
    """Copy one consistent moment of the database, also while the bot is writing to it."""
    require_existing(path)
    with explained(f"Cannot back up {path}"), closing(sqlite3.connect(path)) as db:
        if target.exists() and not overwrite:
            raise StorageError(f"{target} already exists. Choose another name.")
        version_of(db, path)
        unfinished = target.with_name(f"{target.name}.partial")
        unfinished.unlink(missing_ok=True)
        unfinished.touch(mode=0o600)
        try:
            _require_room(db, target)
            with closing(sqlite3.connect(unfinished)) as copy:
                copy.execute("PRAGMA journal_mode=OFF").fetchall()  # a full disk would leave the journal behind
                db.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE").fetchall()  # in WAL mode, reading would make side files
                check_rows(copy)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)


def last_good_backup(path: Path, folder: Path | None) -> Path | None:
    """Finds the newest sound one among the daily backups in `folder` and those made before a migration."""
    places = [path.parent, folder] if folder else [path.parent]
    found = [file for place in places for file in place.glob(f"{escape(path.name)}.*.backup")]
    for candidate in sorted(found, key=lambda each: (each.stat().st_mtime, each.name), reverse=True):
        with suppress(sqlite3.Error, StorageError), closing(sqlite3.connect(candidate)) as db:
            check_pages(db)
            if version_of(db, candidate):
                return candidate
    return None


def restoring_advice(path: Path, folder: Path | None) -> str:
    with suppress(OSError):
        if good := last_good_backup(path, folder):
            return (
                f"The last good backup is {good}. To restore it, stop the bot, move {path.name} and any "
                f"{path.name}-wal and {path.name}-shm away, and copy the backup to {path}."
            )
    return "No good backup was found. Restore a copy of your own, or move the file away to start with an empty one."


def _require_room(db: sqlite3.Connection, target: Path) -> None:
    (size,) = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    free, needed = shutil.disk_usage(target.parent).free, size + SPARE_BYTES
    if free < needed:
        raise StorageError(
            f"There is no room for the backup {target}: it needs {needed / 1e6:.0f} MB free, and {free / 1e6:.0f} are."
        )

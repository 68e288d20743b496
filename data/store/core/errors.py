"""SQLite's and the system's errors, as sentences for the host."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from engine.live.errors import StorageError


class Damaged(StorageError):
    """The file is corrupt, and only a backup can help."""


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Turns a failure in the block into a `StorageError` whose message starts with `doing`."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the primary result code
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(f"{doing}: it is damaged ({error}).") from error
        raise StorageError(f"{doing}: {error}.") from error

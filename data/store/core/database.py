"""The SQLite file: opening, migrating and transactions."""

import asyncio
import logging
import re
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from runpy import run_path
from typing import Any, Protocol, TypeAlias, TypeVar, cast

import aiosqlite
from filelock import FileLock, Timeout

from data.store.core.backups import backup
from data.store.core.errors import explained
from data.store.core.integrity import APPLICATION_ID, check_pages, version_of
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")
Migration: TypeAlias = str | Callable[[sqlite3.Connection], None]

MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 0.5  # well inside Discord's 3 s, so a locked database still gets its refusal out


class Runner(Protocol):
    def __call__(self, work: Callable[[sqlite3.Connection], T], /) -> Awaitable[T]: ...


class _Batch:
    def __init__(self, statements: list[tuple[str, Sequence[Any]]]) -> None:
        self.statements = statements
        self.done = asyncio.Event()
        self.failure = "The write was interrupted."

    def commit(self, db: sqlite3.Connection) -> None:
        with db:
            if len(self.statements) > 1:
                db.execute("BEGIN IMMEDIATE")
            for sql, parameters in self.statements:
                db.execute(sql, parameters).fetchall()


async def _run(db: aiosqlite.Connection, work: Callable[[sqlite3.Connection], T]) -> T:
    """Do several things in one trip to a connection's thread."""
    # aiosqlite has no public way to do this, and each further trip would queue behind the event loop's work.
    connection: Any = db
    return cast(T, await connection._execute(work, connection._conn))


def _atomically(begin: str, work: Callable[[sqlite3.Connection], T], db: sqlite3.Connection) -> T:
    with db:
        db.execute(begin)
        return work(db)


class Database:
    """One writer, and a reader on a thread of its own so that no query holds up a move."""

    def __init__(
        self,
        path: Path,
        writer: aiosqlite.Connection,
        reader: aiosqlite.Connection,
        held: AsyncExitStack,
        *,
        is_new: bool,
    ) -> None:
        self.is_new = is_new
        self._path = path
        self._writer = writer
        self._reader = reader
        self._held = held
        self._writing = asyncio.Lock()
        self._lockouts = 0
        self._batch: _Batch | None = None

    @classmethod
    async def open(cls, path: Path) -> "Database":
        async with AsyncExitStack() as held:
            with explained(f"Cannot open the database {path}"):
                _require_a_place(path)
                try:
                    held.enter_context(FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False))
                except Timeout:
                    raise StorageError(
                        f"Another copy of Dimnjak is running on {path}. Stop it, or set DIMNJAK_DB to another file."
                    ) from None
                earlier_format = await asyncio.to_thread(migrate, path, migrations())
                writer, reader = [
                    await held.enter_async_context(aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=None))
                    for _ in range(2)
                ]
                await writer.executescript(
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;"
                )
                await reader.executescript("PRAGMA query_only=ON")
            return cls(path.resolve(), writer, reader, held.pop_all(), is_new=earlier_format == 0)

    async def close(self) -> None:
        async with self._writing:
            await self._held.aclose()

    async def read(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with explained("Cannot read the database"):
            return list(await self._reader.execute_fetchall(sql, parameters))

    async def write(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        """Commit one statement. Those that queue up meanwhile share a commit, so a busy bot does not fall behind."""
        if batch := self._batch:
            batch.statements.append((sql, parameters))
            await batch.done.wait()
            if batch.failure:
                raise StorageError(batch.failure)
            return
        batch = self._batch = _Batch([(sql, parameters)])
        try:
            async with self._turn_to_write():
                self._close(batch)
                await _run(self._writer, batch.commit)
            batch.failure = ""
        except StorageError as error:
            batch.failure = str(error)
            raise
        finally:
            self._close(batch)
            batch.done.set()

    async def query(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Read one consistent moment, on the reader's thread."""
        with explained("Cannot read the database"):
            return await _run(self._reader, partial(_atomically, "BEGIN", work))

    async def transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """All or nothing. Every table's next move waits meanwhile, so keep it to milliseconds."""
        self._batch = None  # later statements must not overtake this
        async with self._turn_to_write():
            return await _run(self._writer, partial(_atomically, "BEGIN IMMEDIATE", work))

    @asynccontextmanager
    async def long_reading(self) -> AsyncIterator[Runner]:
        """Like `query`, on a connection and a thread of its own, where the work may keep temporary tables."""
        with explained("Cannot read the database"):
            address = f"{self._path.as_uri()}?mode=ro"
            async with aiosqlite.connect(address, uri=True, isolation_level=None) as db:
                await db.executescript("PRAGMA temp_store=MEMORY")
                yield lambda work: _run(db, partial(_atomically, "BEGIN", work))

    def _close(self, batch: _Batch) -> None:
        if self._batch is batch:
            self._batch = None

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        lockouts = self._lockouts
        async with self._writing:
            with explained("Cannot write to the database"):
                # Those who queued behind a locked file fail with it, or their waits would add up past 3 s.
                if self._lockouts != lockouts:
                    raise sqlite3.OperationalError("database is locked")
                try:
                    yield
                except sqlite3.OperationalError as error:
                    self._lockouts += error.sqlite_errorcode == sqlite3.SQLITE_BUSY
                    raise


def migrations() -> list[Migration]:
    """One for each format, in order: the text of an SQL file, or the function `upgrade` of a Python file."""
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
    """Bring the file up to date after a backup, and return its earlier format. One that is refused stays as it is."""
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        version = _readable_version(db, path, len(scripts))
        check_pages(db)
        _keep_private(path)
        if 0 < version < len(scripts):
            backup(path, path.with_name(f"{path.name}.v{version}.backup"), overwrite=True)
        for number, script in enumerate(scripts[version:], version + 1):
            with db:
                apply_migration(db, script)
                db.execute(f"PRAGMA application_id={APPLICATION_ID}")
                db.execute(f"PRAGMA user_version={number}")
    return version


def stored_format(path: Path) -> int:
    """Of an existing file, also while the bot runs on it. Raises `StorageError` if this release cannot read it."""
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
    """It holds hidden cards. SQLite gives the files that it makes beside it the same mode."""
    for suffix in ("", "-wal", "-shm"):
        try:
            Path(f"{path.resolve()}{suffix}").chmod(0o600)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Cannot keep other users from reading %s%s: %s", path, suffix, error.strerror)


def _require_a_place(path: Path) -> None:
    if path.is_dir():
        raise StorageError(f"DIMNJAK_DB is a folder. Set it to a file, such as {path / 'dimnjak.db'}.")
    # It may be a typing mistake or a disk that is not mounted, and an empty database would hide either.
    if not path.parent.is_dir():
        raise StorageError(f"There is no folder {path.parent}. Create it, or correct DIMNJAK_DB.")

"""The open SQLite file, with its reads, writes and transactions."""

import asyncio
import sqlite3
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar, cast

import aiosqlite
from filelock import FileLock, Timeout

from data.store.core.errors import explained
from data.store.core.migrating import migrate, migrations
from engine.live.errors import StorageError

T = TypeVar("T")
Statement: TypeAlias = tuple[str, Sequence[Any]]

BUSY_SECONDS = 0.5  # how long to wait for a locked file; the player must still be told within Discord's 3 s


class Runner(Protocol):
    """Runs a function on a connection's own thread."""

    def __call__(self, work: Callable[[sqlite3.Connection], T], /) -> Awaitable[T]: ...


class _Batch:
    """Statements that share one commit. More can join until the writer's thread gets to them."""

    def __init__(self, first: Statement) -> None:
        self.done = asyncio.Event()
        self.failure = "The write was interrupted."  # emptied once the commit has succeeded
        self._statements = [first]
        self._is_open = True
        self._joining = threading.Lock()

    def join(self, statement: Statement) -> bool:
        """Returns whether it came in time."""
        with self._joining:
            if self._is_open:
                self._statements.append(statement)
            return self._is_open

    def close(self) -> None:
        with self._joining:
            self._is_open = False

    def commit(self, db: sqlite3.Connection) -> None:
        self.close()
        with db:
            if len(self._statements) > 1:
                db.execute("BEGIN IMMEDIATE")
            for sql, parameters in self._statements:
                db.execute(sql, parameters).fetchall()
        self.failure = ""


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
    """Has one connection that writes, and another that reads, so that no query holds up a move."""

    def __init__(
        self,
        path: Path,
        writer: aiosqlite.Connection,
        reader: aiosqlite.Connection,
        resources: AsyncExitStack,
        *,
        is_new: bool,
    ) -> None:
        self.is_new = is_new
        self._path = path
        self._writer = writer
        self._reader = reader
        self._resources = resources
        self._lockouts = 0  # how often another program's lock has made a write fail
        self._batch: _Batch | None = None  # the latest

    @classmethod
    async def open(cls, path: Path) -> "Database":
        """Locks the file against a second copy of the bot, and migrates it if it is in an earlier format."""
        async with AsyncExitStack() as resources:
            with explained(f"Cannot open the database {path}"):
                _require_a_place(path)
                try:
                    resources.enter_context(FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False))
                except Timeout:
                    raise StorageError(
                        f"Another copy of Dimnjak is running on {path}. Stop it, or set DIMNJAK_DB to another file."
                    ) from None
                earlier_format = await asyncio.to_thread(migrate, path, migrations())
                connect = partial(aiosqlite.connect, path, timeout=BUSY_SECONDS, isolation_level=None)
                writer = await resources.enter_async_context(connect())
                reader = await resources.enter_async_context(connect())
                await writer.executescript(
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;"
                )
                await reader.executescript("PRAGMA query_only=ON")
            return cls(path.resolve(), writer, reader, resources.pop_all(), is_new=earlier_format == 0)

    async def close(self) -> None:
        await self._resources.aclose()

    async def read(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with explained("Cannot read the database"):
            return list(await self._reader.execute_fetchall(sql, parameters))

    async def write(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        """Commit one statement. Those that queue up meanwhile share a commit, so a busy bot does not fall behind."""
        batch = self._batch
        if batch and batch.join((sql, parameters)):
            await batch.done.wait()
            if batch.failure:
                raise StorageError(batch.failure)
            return
        batch = self._batch = _Batch((sql, parameters))
        try:
            await self._on_writer(batch.commit)
        except StorageError as error:
            batch.failure = str(error)
            raise
        except asyncio.CancelledError:
            await _run(self._writer, lambda _: None)  # The thread still commits, and the others must hear how it went.
            raise
        finally:
            batch.close()
            batch.done.set()

    async def query(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Runs `work` on the reader's thread, where it sees one consistent moment."""
        with explained("Cannot read the database"):
            return await _run(self._reader, partial(_atomically, "BEGIN", work))

    async def transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Commits all of `work` or none. Every table's next move waits meanwhile, so keep it to milliseconds."""
        self._batch = None  # later statements must not overtake this
        return await self._on_writer(partial(_atomically, "BEGIN IMMEDIATE", work))

    @asynccontextmanager
    async def long_reading(self) -> AsyncIterator[Runner]:
        """Like `query`, on a connection and a thread of its own, where the work may keep temporary tables."""
        with explained("Cannot read the database"):
            address = f"{self._path.as_uri()}?mode=ro"
            async with aiosqlite.connect(address, uri=True, isolation_level=None) as db:
                await db.executescript("PRAGMA temp_store=MEMORY")
                yield lambda work: _run(db, partial(_atomically, "BEGIN", work))

    async def _on_writer(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """The writer's thread takes its work in the order of arrival."""
        lockouts = self._lockouts

        def unless_locked_out(db: sqlite3.Connection) -> T:
            # Those who queued behind a locked file fail with it, or their waits would add up past 3 s.
            if self._lockouts != lockouts:
                raise sqlite3.OperationalError("database is locked")
            try:
                return work(db)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    self._lockouts += 1
                raise

        with explained("Cannot write to the database"):
            return await _run(self._writer, unless_locked_out)


def _require_a_place(path: Path) -> None:
    if path.is_dir():
        raise StorageError(f"DIMNJAK_DB is a folder. Set it to a file, such as {path / 'dimnjak.db'}.")
    # It may be a typing mistake or a disk that is not mounted, and an empty database would hide either.
    if not path.parent.is_dir():
        raise StorageError(f"There is no folder {path.parent}. Create it, or correct DIMNJAK_DB.")

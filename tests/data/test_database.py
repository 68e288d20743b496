import inspect
import shutil
import sqlite3
from pathlib import Path

import aiosqlite
import pytest

from data.store.core import database, migrating
from data.store.core.database import Database
from data.store.core.migrating import migrations

ROOT = Path(__file__).parents[2]


async def test_aiosqlite_still_has_the_internals_that_the_database_uses():
    advice = "aiosqlite has moved its internals: adapt `_run` in data/store/core/database.py"
    async with aiosqlite.connect(":memory:") as db:
        assert isinstance(getattr(db, "_conn", None), sqlite3.Connection), advice
        assert inspect.iscoroutinefunction(getattr(db, "_execute", None)), advice
        assert await db._execute(lambda own: own.execute("SELECT 7").fetchone(), db._conn) == (7,), advice


def test_only_the_database_knows_aiosqlite():
    sources = [
        ROOT / "bot.py",
        *(p for top in ("cogs", "console", "data", "engine") for p in ROOT.glob(f"{top}/**/*.py")),
    ]
    assert [path for path in sources if "aiosqlite" in path.read_text("utf-8")] == [Path(database.__file__)]


async def test_stray_files_beside_the_migrations_do_not_matter(tmp_path, monkeypatch):
    scripts = migrations()
    folder = shutil.copytree(migrating.MIGRATIONS, tmp_path / "migrations")
    for name in (".gitkeep", ".DS_Store", "._001_tables.sql", "001_tables.sql~", "001_tables copy.sql", "#001_a.sql#"):
        (folder / name).write_bytes(b"\x00\x05\x16\x07\xff")
    monkeypatch.setattr(migrating, "MIGRATIONS", folder)
    opened = await Database.open(tmp_path / "new.db")
    try:
        assert await opened.read("PRAGMA user_version") == [(len(scripts),)]
    finally:
        await opened.close()


async def test_a_transaction_that_fails_changes_nothing(tmp_path):
    def fail(db):
        db.execute("INSERT INTO facts VALUES ('a', 'b')")
        raise ValueError

    opened = await Database.open(tmp_path / "new.db")
    try:
        with pytest.raises(ValueError):
            await opened.transact(fail)
        await opened.write("INSERT INTO facts VALUES ('c', 'd')")
        assert await opened.read("SELECT name FROM facts WHERE name IN ('a', 'c')") == [("c",)]
    finally:
        await opened.close()

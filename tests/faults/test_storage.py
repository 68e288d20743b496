"""A database that is full, locked, damaged, someone else's or from another release."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import msgspec
import pytest

from data.store.core.backups import backup
from data.store.core.database import Database, StorageError
from data.store.core.migrating import migrate, migrations
from engine.table.state import Table
from tests.support.decks import THREE


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        return msgspec.json.decode(db.execute("SELECT snapshot FROM live_tables").fetchone()[0], type=Table)


async def test_a_locked_database_refuses_the_move_and_stops_the_clock(club, caplog):
    ana, *_ = await club.seat(3, deck=THREE)
    await club.database.write("PRAGMA busy_timeout=1")
    with closing(sqlite3.connect(club.path)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert "could not save" in (await ana.move("dalje")).text
        assert club.table() == stored(club.path)
        await club.wait(90)
    assert "locked" in caplog.text
    caplog.clear()
    await club.wait(20)
    await ana.move("swap", ("KC", "4C"))
    assert len(stored(club.path).deal.actions) == 1


async def test_a_full_disk_refuses_the_move_and_loses_no_result(club, caplog):
    friends = await club.seat(2)
    database = club.database
    await database.write("VACUUM")
    await database.write("PRAGMA max_page_count=1")  # SQLite stops at the size that the file has now
    await database.write("CREATE TEMP TRIGGER fill AFTER UPDATE ON live_tables BEGIN "
                         "REPLACE INTO facts VALUES ('ballast', zeroblob(99999)); END")  # fmt: skip
    before = club.table()
    assert "could not save" in (await club.step(friends)).text
    assert "disk is full" in caplog.text
    caplog.clear()
    assert club.table() == before == stored(club.path)
    await database.write("DROP TRIGGER fill")
    await database.write("PRAGMA max_page_count=1000000")
    await club.play_until("result", friends)
    assert club.count("deals") == club.count("matches") == 1


async def test_one_damaged_table_harms_no_other(club, caplog):
    other = club.guild.create_text_channel("other")
    await club.seat(2)
    await club.seat(2, channel=other)
    await club.database.write("UPDATE live_tables SET snapshot = 'x' WHERE channel_id = ?", (other.id,))
    await club.restart()
    assert "damaged" in caplog.text
    caplog.clear()
    assert club.table()
    assert club.count("live_tables") == 2


async def test_statements_that_queue_up_are_committed_in_order_or_fail_together(tmp_path):
    database = await Database.open(tmp_path / "dimnjak.db")
    await database.write("DELETE FROM facts")

    async def in_transaction():
        await database.transact(lambda db: db.execute("UPDATE facts SET value = value || 't'").fetchall())

    def append(letter):
        return database.write("UPDATE facts SET value = value || ?", (letter,))

    await asyncio.gather(
        database.write("INSERT INTO facts VALUES ('x', '')"), *map(append, "ab"), in_transaction(), append("c")
    )
    all_have_queued = threading.Event()
    outcomes = await asyncio.gather(
        database.transact(lambda db: all_have_queued.wait()),
        append("d"),
        database.write("nonsense"),
        asyncio.to_thread(all_have_queued.set),
        return_exceptions=True,
    )
    assert [type(each) for each in outcomes[1:3]] == [StorageError, StorageError]
    await append("e")
    assert await database.read("SELECT value FROM facts") == [("abtce",)]
    await database.close()


async def test_a_cancelled_write_leaves_those_behind_it_a_true_answer(tmp_path):
    database, may_go_on = await Database.open(tmp_path / "dimnjak.db"), threading.Event()
    busy = asyncio.create_task(database.transact(lambda db: may_go_on.wait()))
    first, second = (asyncio.create_task(database.write("INSERT INTO facts VALUES (?, 'x')", (key,))) for key in "ab")
    await database.read("SELECT 1")  # All three queue up meanwhile.
    first.cancel()
    may_go_on.set()
    outcomes = await asyncio.gather(busy, first, second, return_exceptions=True)
    rows = await database.transact(lambda db: db.execute("SELECT count(*) FROM facts WHERE value = 'x'").fetchall())
    await database.close()
    assert (first.cancelled(), outcomes[2], rows) == (True, None, [(2,)])


async def test_closing_commits_what_has_queued_up(tmp_path):
    database, may_go_on = await Database.open(tmp_path / "dimnjak.db"), threading.Event()
    await asyncio.gather(
        database.transact(lambda db: may_go_on.wait()),
        *(database.write("INSERT INTO facts VALUES (?, 'x')", (key,)) for key in "ab"),
        database.close(),
        asyncio.to_thread(may_go_on.set),
    )
    with closing(sqlite3.connect(tmp_path / "dimnjak.db")) as db:
        assert db.execute("SELECT count(*) FROM facts WHERE value = 'x'").fetchall() == [(2,)]


def newer(path):
    migrate(path, [*migrations(), "CREATE TABLE from_the_future (x)"])


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (x)")


def torn(path):
    migrate(path, migrations())
    path.write_bytes(path.read_bytes()[:6000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer release"),
        (foreign, "another program"),
        (torn, "malformed"),
        (lambda path: path.write_text("shopping list " * 100), "not a database"),
    ],
)
async def test_a_file_that_is_not_ours_to_change_is_refused_and_left_alone(tmp_path, make, cause):
    path = tmp_path / "dimnjak.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        await Database.open(path)
    assert path.read_bytes() == before


def test_a_migration_takes_a_backup_first_and_is_all_or_nothing(tmp_path):
    path, current = tmp_path / "dimnjak.db", migrations()
    migrate(path, current)
    with pytest.raises(sqlite3.Error):
        migrate(path, [*current, "CREATE TABLE half (x); CREATE TABLE facts (x)"])
    for file in (path, tmp_path / f"dimnjak.db.v{len(current)}.backup"):
        with closing(sqlite3.connect(file)) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (len(current),)
            assert not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'half'").fetchone()


def test_a_backup_overwrites_nothing(tmp_path):
    path = tmp_path / "dimnjak.db"
    with pytest.raises(StorageError, match="no database"):
        backup(path, tmp_path / "copy.db")
    migrate(path, migrations())
    with pytest.raises(StorageError, match="already exists"):
        backup(path, path)

"""A damaged database is refused, and the host is told what to restore."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from data.store.core.backups import backup
from data.store.core.database import Database
from data.store.core.errors import Damaged
from data.store.core.integrity import check
from data.store.core.migrating import migrate, migrations
from engine.live.errors import StorageError
from tests.support.hosts import PAGE, outcome, zero_page
from tests.support.wire import BotProcess

RELEASED = Path(__file__).parents[1] / "fixtures" / "releases" / "1.0.0" / "dimnjak.db"


@pytest.fixture
def path(tmp_path):
    """With indexes of several pages, rows longer than a page, and free pages."""
    path = Path(shutil.copy(RELEASED, tmp_path))
    migrate(path, migrations())
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA secure_delete=ON; BEGIN")
        players = [(n, n, f"Player {n}") for n in range(800)]
        db.executemany("INSERT INTO players (guild_id, user_id, name) VALUES (?, ?, ?)", players)
        db.execute("UPDATE deals SET record = ?", (Random(0).randbytes(3 * PAGE),))
        db.execute("UPDATE live_tables SET snapshot = snapshot || printf('%6000s', '')")
        db.executescript("CREATE TABLE dropped AS SELECT * FROM players; DROP TABLE dropped")
    return path


async def test_any_zeroed_page_is_found(path, tmp_path):
    whole, tried = path.read_bytes(), 0
    check(path)
    for number in range(1, len(whole) // PAGE + 1):
        path.write_bytes(whole)
        zero_page(path, number)
        if (damaged := path.read_bytes()) == whole:
            continue  # a free page
        tried += 1
        with pytest.raises(Damaged):
            check(path)
        with pytest.raises(Damaged):
            backup(path, tmp_path / "copy.db")
        with pytest.raises(Damaged):
            await (await Database.open(path)).close()
        assert path.read_bytes() == damaged
    assert tried > 60
    assert not list(tmp_path.glob("copy.db*"))


def test_a_backup_also_finds_an_index_that_disagrees_with_its_table(path, tmp_path):
    with closing(sqlite3.connect(path)) as db:
        (match_id,) = db.execute("SELECT match_id FROM matches").fetchone()
    path.write_bytes(path.read_bytes().replace(match_id.encode(), b"x" * len(match_id), 3))
    with pytest.raises(Damaged, match="index"):
        backup(path, tmp_path / "copy.db")


def test_checking_a_missing_file_creates_none(tmp_path):
    with pytest.raises(StorageError, match="no database"):
        check(tmp_path / "dimnjak.db")
    assert not list(tmp_path.iterdir())


async def test_every_command_refuses_and_names_the_last_good_backup(wire, path, tmp_path):
    folder = tmp_path / "dimnjak.db.backups"
    folder.mkdir()
    older, good, spoilt = (folder / f"dimnjak.db.2027-01-0{day}.backup" for day in (1, 2, 3))
    for copy in (older, good, spoilt):
        backup(path, copy)
    with closing(sqlite3.connect(path)) as db:
        (index,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'standings_by_wins'").fetchone()
    for file in (path, spoilt):
        zero_page(file, index)
    for args in ([], ["backup", "copy.db"], ["rebuild"]):
        code, said = await outcome(wire, tmp_path, args=args)
        assert (code, "damaged" in said, f"The last good backup is {good}." in said) == (2, True, True), said
    assert wire.counts.requests == 0

    shutil.copy(good, path)
    async with BotProcess(wire, tmp_path) as bot:
        assert await bot.terminate() == 0


async def test_with_no_backup_it_says_so(wire, path, tmp_path):
    next(tmp_path.glob("*.backup")).unlink()
    zero_page(path, 2)
    code, said = await outcome(wire, tmp_path)
    assert (code, "No good backup" in said) == (2, True), said

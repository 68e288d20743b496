"""Where the database goes, and machines without uvloop or UTF-8."""

import sqlite3
from contextlib import closing

import pytest

from data.store.core.migrating import migrate, migrations
from tests.support.hosts import ODD_HOST, outcome
from tests.support.wire import BotProcess, until


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("~no-such-user/x.db", "has ~no-such-user, which stands for nothing"),
        ("$NO_SUCH_FOLDER/x.db", "has $NO_SUCH_FOLDER"),
        ("%APPDATA%\\x.db", "has %APPDATA%"),
        ("C:\\bots\\x.db", "a Windows path"),
        (".", "is a folder"),
        ("state/", "is a folder"),
        ("state/x.db", "There is no folder"),
    ],
)
async def test_an_unusable_path_is_named_and_nothing_is_created(wire, tmp_path, typed, cause):
    code, said = await outcome(wire, tmp_path, env={"DIMNJAK_DB": typed})
    assert (code, cause in said) == (2, True), said
    assert [file.name for file in tmp_path.iterdir()] == ["output.log"]


@pytest.mark.parametrize("typed", ["$HOME/x.db", "~/x.db", "home/x.db"])
async def test_a_new_database_is_announced_once_with_its_full_path(wire, tmp_path, typed):
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / ".env").write_text(f"DIMNJAK_DB={typed}")
    async with BotProcess(wire, tmp_path, env={"HOME": home}) as bot:
        await bot.restart()
    assert bot.output.count("new, empty database") == 1
    assert f"new, empty database: {home / 'x.db'}." in bot.output


async def test_a_lost_database_is_pointed_to_its_backup(wire, tmp_path):
    (tmp_path / "dimnjak.db.backups").mkdir()
    migrate(copy := tmp_path / "dimnjak.db.backups" / "dimnjak.db.2027-01-01.backup", migrations())
    async with BotProcess(wire, tmp_path) as bot:
        assert f"There is a backup of an earlier database: {copy}" in bot.output


@pytest.mark.parametrize("empty", [True, False])
async def test_files_that_others_could_read_become_private(wire, tmp_path, empty):
    path = tmp_path / "dimnjak.db"
    path.touch()
    path.chmod(0o644)
    with closing(sqlite3.connect(path)) as db:
        if not empty:
            migrate(path, migrations())
            path.chmod(0o644)
            db.executescript("PRAGMA journal_mode=WAL; INSERT INTO facts VALUES ('a', 'b')")
        async with BotProcess(wire, tmp_path):
            modes = [(tmp_path / f"dimnjak.db{suffix}").stat().st_mode & 0o777 for suffix in ("", "-wal", "-shm")]
    assert modes == [0o600] * 3


async def test_it_runs_without_uvloop_and_writes_utf8_whatever_the_encoding(wire, tmp_path):
    wire.bot.name = "Димњак ♠"
    env = {"PYTHONIOENCODING": "cp1252", "DIMNJAK_DB": "база.db"}
    async with BotProcess(wire, tmp_path, ODD_HOST, env=env) as bot:
        await until(lambda: wire.commands, 30)
        assert not (await wire.add_user("ana").command(wire.add_channel(), "dimnjak new")).missed
        assert await bot.interrupt() == 0
    assert "running as Димњак ♠" in bot.output
    assert f"empty database: {tmp_path / 'база.db'}" in bot.output
    assert "Traceback" not in bot.output
    code, said = await outcome(wire, tmp_path, env=env, args=["backup", "копија.db"])
    assert (code, said.endswith("база.db as копија.db.")) == (0, True), said
    code, said = await outcome(wire, tmp_path, env=env, args=["шта"])
    assert (code, "шта" in said) == (2, True), said

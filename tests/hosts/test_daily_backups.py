"""A backup a day, and a week of them."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from data import settings
from data.store.core.daily_backups import back_up_if_due
from data.store.core.integrity import check
from data.store.core.migrating import migrate, migrations
from tests.support.hosts import zero_page
from tests.support.wire import BotProcess, Wire, until

DAY = 86400


class Host:
    def __init__(self, root):
        self.path, self.folder = root / "my [bot].db", root / "backups"
        migrate(self.path, migrations())

    def runs_on(self, *days):
        """Days of January. Returns those that have a backup afterwards."""
        for day in days:
            back_up_if_due(self.path, self.folder, date(2027, 1, 1) + timedelta(day - 1))
        return [int(file.name.split(".")[-2][-2:]) for file in sorted(self.folder.glob("*.backup"))]


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


def test_a_week_is_kept_and_other_files_are_left_alone(host):
    host.runs_on(1)
    others = [host.folder / name for name in ("notes.txt", "other.db.2020-01-01.bak", "my [bot].db.v2.backup.old")]
    for file in others:
        file.touch()
    assert host.runs_on(*range(2, 11)) == [4, 5, 6, 7, 8, 9, 10]
    assert all(file.exists() for file in others)


def test_restarts_on_one_day_change_nothing(host):
    host.runs_on(1)
    before = {file: file.read_bytes() for file in host.folder.iterdir()}
    with closing(sqlite3.connect(host.path)) as db:
        db.executescript("INSERT INTO facts VALUES ('later', '')")
    host.runs_on(1, 1)
    assert {file: file.read_bytes() for file in host.folder.iterdir()} == before


def test_a_long_pause_leaves_one_from_before_it(host):
    assert host.runs_on(1, 2, 3, 25) == [3, 25]
    assert host.runs_on(26) == [25, 26]


def test_a_clock_in_the_past_deletes_nothing(host):
    assert host.runs_on(20, 21, 22, 1) == [1, 20, 21, 22]


def test_what_a_kill_left_is_removed(host):
    host.runs_on(1)
    (host.folder / f"{host.path.name}.2027-01-02.backup.partial").write_bytes(b"half")
    assert host.runs_on(3) == [1, 3]
    assert len(list(host.folder.iterdir())) == 2


def test_damage_never_displaces_the_good_ones(host, caplog):
    host.runs_on(1, 2)
    zero_page(host.path, 3)
    assert host.runs_on(*range(2, 20)) == [1, 2]
    assert f"The last good backup is {max(host.folder.iterdir())}" in caplog.text
    for file in host.folder.iterdir():
        check(file)


def test_a_nearly_full_disk_is_left_to_the_games(host, caplog, monkeypatch):
    host.runs_on(1, 2)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
        assert host.runs_on(3, 20) == [1, 2]
    assert "no room" in caplog.text
    assert len(list(host.folder.iterdir())) == 2
    assert host.runs_on(20) == [2, 20]


async def test_a_running_bot_backs_up_each_day_for_its_owner_only(tmp_path):
    folder = tmp_path / "dimnjak.db.backups"
    async with Wire(movable_time=True, rate_limits=False) as wire, BotProcess(wire, tmp_path) as bot:
        await until(lambda: len(wire.emojis) == 52, 60)
        assert not folder.exists()  # an empty database is not worth a day's place
        for count in (1, 2):
            await wire.pass_time(DAY)
            await until(lambda count=count: bot.output.count("Saved the daily backup") == count, 30)
    assert [file.stat().st_mode & 0o777 for file in (folder, *folder.iterdir())] == [0o700, 0o600, 0o600]


@pytest.mark.parametrize(
    ("setting", "logged", "made"),
    [("elsewhere", "Saved the daily backup", 1), ("no/such/folder", "Cannot back up to", 0), ("Off", "", 0)],
)
async def test_the_setting(wire, tmp_path, setting, logged, made):
    migrate(tmp_path / "dimnjak.db", migrations())
    async with BotProcess(wire, tmp_path, env={"DIMNJAK_BACKUPS": setting}) as bot:
        await until(lambda: logged in bot.output and wire.commands, 30)
        assert await bot.terminate() == 0
    assert [file.parent.name for file in tmp_path.rglob("*.backup")] == [setting] * made


@pytest.mark.parametrize("setting", ["", "on", "True", "enabled", "da"])
def test_switching_them_on_names_no_folder(tmp_path, monkeypatch, setting):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DIMNJAK_BACKUPS", setting)
    assert settings.load().backups == tmp_path / "dimnjak.db.backups"


@pytest.mark.parametrize(
    "setting", ["disabled", "ne", "Isključeno", "bez bekapa", "НЕ", "no backups", "0", "False", "none"]
)
def test_switching_them_off_names_no_folder(tmp_path, monkeypatch, setting):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DIMNJAK_BACKUPS", setting)
    assert settings.load().backups is None


@pytest.mark.parametrize("setting", ["7", "7d", "7 dana"])
def test_a_count_names_no_folder(tmp_path, monkeypatch, setting):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DIMNJAK_BACKUPS", setting)
    with pytest.raises(settings.BadSetting, match="not a count"):
        settings.load()

"""An old SQLite, Docker's restarts, and what pip is asked to install."""

import json
import os
import re
import sqlite3
import subprocess
from pathlib import Path

import pytest

from cogs.host.doctor import storage
from cogs.host.doctor.findings import Verdict
from data import settings
from data.store.core.database import Database
from engine.live.errors import StorageError

ROOT = Path(__file__).parents[2]


async def test_an_old_sqlite_stops_the_start_and_fails_the_doctor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StorageError, match=r"needs 3\.35") as refusal:
        await Database.open(tmp_path / "dimnjak.db")
    finding = storage.CHECKS["Database"](settings.load())
    assert (finding.verdict, finding.words) == (Verdict.PROBLEM, str(refusal.value))
    assert not (tmp_path / "dimnjak.db").exists()


def test_the_container_comes_back_and_waits_only_after_a_recent_start(tmp_path):
    assert "--restart unless-stopped" in (ROOT / "docs/hosting.md").read_text("utf-8")
    dockerfile = (ROOT / "Dockerfile").read_text("utf-8").replace("\\\n", "")
    entrypoint = json.loads(re.search(r"(?m)^ENTRYPOINT (.*)", dockerfile)[1])
    for program in "python", "sleep":
        (tmp_path / program).write_text(f'#!/bin/sh\necho {program} "$@"')
        (tmp_path / program).chmod(0o700)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "LAST_START": str(tmp_path / "last")}

    def start(*arguments):
        return subprocess.run([*entrypoint, *arguments], env=env, capture_output=True, text=True).stdout.splitlines()

    assert start("doctor") == ["python bot.py doctor"]
    assert start() == ["sleep 120", "python bot.py"]
    os.utime(env["LAST_START"], (0, 0))
    assert start() == ["python bot.py"]


def test_pip_is_not_asked_for_uvloop():
    assert "uvloop" not in (ROOT / "requirements.txt").read_text("utf-8")

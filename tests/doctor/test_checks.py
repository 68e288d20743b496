"""`bot.py doctor` on a sound set-up, and on each thing that a host can get wrong."""

import os
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import closing
from datetime import date
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace

import pytest

from cogs.host.doctor import storage
from cogs.host.doctor.findings import Report, Verdict, ok
from data.store.core.daily_backups import back_up_if_due
from tests.support.doctor import examined, findings
from tests.support.hosts import closed_port
from tests.support.wire import BotProcess, Permission, Wire, until
from tests.support.wire.application import GUILD_INSTALL, USER_INSTALL


def portal(**fields):
    def plant(wire, database):
        for name, value in fields.items():
            setattr(wire.application, name, value)

    return plant


def default_install(**fields):
    return lambda wire, _: wire.application.integration_types_config[GUILD_INSTALL]["oauth2_install_params"].update(
        fields
    )


def without(context):
    return lambda wire, _: wire.application.integration_types_config.pop(context)


def sql(script):
    def plant(wire, database):
        with closing(sqlite3.connect(database)) as db:
            db.executescript(script)

    return plant


def zero_a_page(wire, database):
    with database.open("r+b") as file:
        file.seek(4 * 4096)
        file.write(bytes(4096))


def rename_an_option(wire, _):
    wire.commands["swap"]["options"][0]["name"] = "old"


def fill_the_emojis(wire, _):
    wire.emojis = {f"own_{n}": {"id": str(n + 1), "name": f"own_{n}"} for n in range(1950)}


def use_up_logins(wire, _):
    wire.gateway.logins = 950


PROBLEMS = {
    "endpoint": (portal(interactions_endpoint_url="https://example.invalid/s3cret"), "Interactions endpoint", "empty"),
    "code grant": (portal(bot_require_code_grant=True), "OAuth2 code grant", "Requires OAuth2 Code Grant"),
    "no privacy link": (portal(privacy_policy_url=None), "Privacy link", "Privacy Policy URL"),
    "no bot scope": (default_install(scopes=["applications.commands"]), "Default install", "add bot to Scopes"),
    "few permissions": (default_install(permissions="3072"), "Default install", "Send Messages in Threads"),
    "a command gone": (lambda wire, _: wire.commands.pop("swap"), "Commands", "missing: /swap"),
    "an old command": (rename_an_option, "Commands", "different: /swap"),
    "no room for emojis": (fill_the_emojis, "Emojis", "delete 2 others"),
    "a crash loop": (use_up_logins, "Logins", "only 50 of 1000"),
    "a foreign database": (sql("PRAGMA application_id=1"), "Database", "another program's"),
    "a newer database": (sql("PRAGMA user_version=999"), "Database", "newer release"),
    "a damaged database": (zero_a_page, "Database", "damaged"),
    "a readable database": (lambda _, database: database.chmod(0o644), "File access", "chmod 600"),
}
ADVICE = {
    "no user install": (without(USER_INSTALL), "Installation contexts", "tick User Install"),
    "a private bot": (portal(bot_public=False), "Public Bot", "only you"),
    "administrator": (default_install(permissions=str(Permission.ADMINISTRATOR.value)), "Default install", "not need"),
    "a custom link": (portal(custom_install_url="https://example.invalid"), "Default install", "Custom URL"),
    "an emoji gone": (lambda wire, _: wire.emojis.pop("card_AS"), "Emojis", "1 of the 52"),
}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "report.log"}


def back_up(folder):
    back_up_if_due(folder / "dimnjak.db", folder / "dimnjak.db.backups", date(2027, 1, 1))
    return folder / "dimnjak.db.backups" / "dimnjak.db.2027-01-01.backup"


async def test_a_sound_set_up_passes_and_nothing_is_changed(wire, tmp_path):
    back_up(tmp_path)
    before = files(tmp_path)
    code, report = await examined(wire, tmp_path)
    assert (code, len(findings(report, "ok"))) == (0, 17), report
    assert files(tmp_path) == before
    assert {method for method, _ in wire.counts.by_route} == {"GET"}
    assert wire.gateway.logins == 0


def in_batches(faults):
    """Faults with different subjects share one run of the doctor."""
    by_subject = defaultdict(list)
    for name, (_, subject, _) in faults.items():
        by_subject[subject].append(name)
    return [[name for name in batch if name] for batch in zip_longest(*by_subject.values())]


@pytest.mark.parametrize("names", [*in_batches(PROBLEMS), *in_batches(ADVICE)], ids=", ".join)
async def test_it_names_what_is_wrong_and_nothing_else(wire, tmp_path, names):
    faults, are_problems = [(PROBLEMS | ADVICE)[name] for name in names], names[0] in PROBLEMS
    for plant, _, _ in faults:
        plant(wire, tmp_path / "dimnjak.db")
    code, report = await examined(wire, tmp_path)
    subjects = {subject for _, subject, _ in faults}
    assert (code, set(findings(report, "FIX"))) == ((2, subjects) if are_problems else (0, set())), report
    for _, subject, words in faults:
        assert words in findings(report, "FIX" if are_problems else "note")[subject]
    assert "s3cret" not in report


async def test_it_names_a_missing_guild_install(wire, tmp_path):
    without(GUILD_INSTALL)(wire, None)  # which takes the default install with it, so it shares no run
    code, report = await examined(wire, tmp_path)
    assert (code, list(findings(report, "FIX"))) == (2, ["Installation contexts"])
    assert "tick Guild Install" in report


@pytest.mark.parametrize(("skew", "words"), [(600, "ahead of"), (-600, "behind")])
async def test_it_names_a_wrong_clock(wire, tmp_path, skew, words):
    code, report = await examined(wire, tmp_path, clock_skew=skew)
    assert code == 2
    assert words in findings(report, "FIX")["Clock"]


@pytest.mark.parametrize("token", [None, "wrong"])
async def test_without_a_good_token_it_still_checks_the_database(wire, tmp_path, token):
    code, report = await examined(wire, tmp_path, env={"DISCORD_TOKEN": token})
    assert code == 2
    assert "Reset Token" in findings(report, "FIX")["Login"]
    assert "Database" in findings(report, "ok")


async def test_it_names_a_missing_folder(wire, tmp_path):
    code, report = await examined(wire, tmp_path, env={"DIMNJAK_DB": "nowhere/dimnjak.db"})
    assert code == 2
    assert "does not exist" in findings(report, "FIX")["File access"]


@pytest.mark.parametrize("backups", ["no/folder", "file"])
def test_it_names_backups_that_cannot_be_made(tmp_path, backups):
    (tmp_path / "file").touch()
    finding = storage.CHECKS["File access"](SimpleNamespace(database=tmp_path / "x.db", backups=tmp_path / backups))
    assert (finding.verdict, "DIMNJAK_BACKUPS" in finding.remedy) == (Verdict.PROBLEM, True)


@pytest.mark.parametrize("name", ["x.db.lock", "x.db-wal", "x.db-shm"])
def test_it_names_a_side_file_that_another_user_has_left(tmp_path, monkeypatch, name):
    (tmp_path / name).touch()
    monkeypatch.setattr(os, "access", lambda path, _: path.name != name)
    finding = storage.CHECKS["File access"](SimpleNamespace(database=tmp_path / "x.db", backups=None))
    assert (finding.verdict, name in finding.words) == (Verdict.PROBLEM, True)


@pytest.mark.parametrize(("library", "error"), [("PIL", "ImportError"), ("numpy", "RuntimeError")])
def test_it_names_a_library_that_does_not_load(tmp_path, library, error):
    (tmp_path / f"{library}.py").write_text(f"raise {error}('Advice.\\n\\nSomething is\\nmissing.')")
    command = [sys.executable, Path(__file__).parents[2] / "bot.py", "doctor"]
    ran = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)}, capture_output=True, text=True)
    assert "load: Something is missing." in findings(ran.stdout, "FIX")["Libraries"]


async def test_it_names_a_blocked_gateway(wire, tmp_path, monkeypatch):
    with closed_port() as port:
        monkeypatch.setattr(type(wire.gateway), "url", f"ws://127.0.0.1:{port}/")
        code, report = await examined(wire, tmp_path)
    assert (code, list(findings(report, "FIX"))) == (2, ["Gateway"]), report


async def test_it_names_backups_that_are_off_missing_or_old(wire, tmp_path):
    def said(backups=tmp_path / "dimnjak.db.backups"):
        finding = storage.CHECKS["Last backup"](SimpleNamespace(database=tmp_path / "dimnjak.db", backups=backups))
        assert finding.verdict is Verdict.ADVICE
        return finding.words

    assert "off" in said(None)
    assert "no good one" in said()
    os.utime(back_up(tmp_path), (0, 0))
    assert "days old" in said()


def test_it_names_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(storage.shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    finding = storage.CHECKS["Free space"](SimpleNamespace(database=tmp_path / "dimnjak.db"))
    assert (finding.verdict, finding.words[:9]) == (Verdict.PROBLEM, "only 3 MB")


async def test_when_discord_is_out_of_reach_it_says_so(wire, tmp_path):
    wire.weather.block(3600)
    code, report = await examined(wire, tmp_path)
    assert (code, list(findings(report, "?"))) == (1, ["Login"]), report


async def test_a_check_that_fails_leaves_the_others_to_run(wire, tmp_path):
    wire.weather.fail("GET", "/emojis", 403, code=50001)
    code, report = await examined(wire, tmp_path)
    assert (code, list(findings(report, "?"))) == (3, ["Emojis"])
    assert "Logins" in findings(report, "ok")


async def test_before_the_first_start_there_is_nothing_to_fix(tmp_path):
    async with Wire() as wire:
        code, report = await examined(wire, tmp_path)
    assert code == 0
    assert findings(report, "note").keys() >= {"Database", "Commands", "Emojis"}
    assert not files(tmp_path)


def test_the_report_hides_the_token_ids_and_the_home_folder(capsys, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ana")
    Report("t0ken").add("Subject", ok("t0ken 123456789012345678 /home/ana/x.db /home/anatol/x.db"))
    assert capsys.readouterr().out.split()[2:] == ["[hidden]", "[id]", "~/x.db", "/home/anatol/x.db"]


async def test_a_start_has_one_line_for_each_problem_and_mends_the_commands(wire, tmp_path):
    for name in "endpoint", "no privacy link", "an old command":
        PROBLEMS[name][0](wire, None)
    async with BotProcess(wire, tmp_path, clock_skew=600) as bot:
        await until(lambda: wire.commands["swap"]["options"][0]["name"] != "old")
        warnings = [line.split(": ")[1] for line in bot.output.splitlines() if "WARNING" in line]
    assert warnings == ["Clock", "Interactions endpoint", "Privacy link"]
    assert sum(count for (_, route), count in wire.counts.by_route.items() if route.endswith("@me")) == 2


async def test_a_check_that_breaks_does_not_keep_the_bot_from_starting(wire, tmp_path):
    default_install(permissions="unreadable")(wire, None)
    async with BotProcess(wire, tmp_path) as bot:
        assert "Default install: could not be checked" in bot.output

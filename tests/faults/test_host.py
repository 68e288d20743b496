"""What the person who runs the bot meets: first start, settings, signals, backups and a second copy."""

import asyncio
import logging
import os
import shutil
import subprocess
import sys

import pytest

from cogs.host.logs import RedactingFormatter
from data import settings
from tests.support.crowd import trials
from tests.support.crowd.matches import actions, started
from tests.support.wire import BotProcess, Wire, until
from tests.support.wire.process import BOT_SCRIPT, LAUNCHER


async def run_to_exit(wire, folder, **how):
    bot = BotProcess(wire, folder, **how)
    await bot.start(wait=False)
    try:
        return await bot.wait_exit(), bot.output
    finally:
        await bot.close()


@pytest.mark.parametrize(("token", "advice"), [(None, "Reset Token and copy"), ("wrong", "in the environment")])
async def test_a_missing_or_wrong_token_gets_plain_advice(tmp_path, token, advice):
    async with Wire() as wire:
        code, output = await run_to_exit(wire, tmp_path, env={"DISCORD_TOKEN": token})
    assert code == 2
    assert advice in output
    assert len(output.splitlines()) <= 5


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
async def test_a_terminal_is_offered_to_save_the_token(tmp_path):
    async with Wire() as wire:
        ours, theirs = os.openpty()
        environment = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"}
        command = [sys.executable, "-P", LAUNCHER, str(wire.port), BOT_SCRIPT]
        with subprocess.Popen(
            command, cwd=tmp_path, env=environment, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
        ) as bot:
            try:
                shown = b""
                while b"paste the token" not in shown:
                    shown += await asyncio.to_thread(os.read, ours, 1000)
                os.write(ours, f"Bot {wire.token}\n".encode())
                await until(lambda: wire.commands, 30)
            finally:
                bot.kill()
    assert (tmp_path / ".env").read_text() == f"DISCORD_TOKEN={wire.token}\n"
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0


async def test_first_start_second_copy_signals_and_backup(tmp_path):
    async with trials.running(tmp_path, rate_limits=False) as trial:
        wire, bot = trial.wire, trial.bot
        assert "permissions=309237763136" in bot.output
        assert wire.commands["swap"]["description_localizations"]["hr"].startswith("Zameni")
        party, mover = await started(trial, odzacar="limited")
        await mover.click(party.panel(mover), "Dalje")

        elsewhere = tmp_path / "elsewhere"
        elsewhere.mkdir()
        same_database = {"DIMNJAK_DB": tmp_path / "dimnjak.db"}
        code, output = await run_to_exit(wire, elsewhere, env=same_database)
        assert (code, "Another copy" in output) == (2, True)
        assert (await run_to_exit(wire, elsewhere, env=same_database, args=["backup", "copy.db"]))[0] == 0

        await mover.click(party.panel(mover), "Odžačar")
        assert await bot.terminate() == 0
        await bot.start()
        assert await bot.interrupt() == 0
        assert bot.output.count("Dimnjak has stopped") == 2
        assert "Traceback" not in bot.output
        assert sum(n for (method, route), n in wire.counts.by_route.items() if method == "PUT") == 1

        trial.audit.close()
        shutil.copy(elsewhere / "copy.db", tmp_path / "dimnjak.db")
        await bot.start()
        assert len(actions(trial, party)) == 1
        await until(lambda: "Odžačar" not in party.board().text)
        await party.play()
        assert len(trial.audit.records(party)) == 1

        assert await bot.terminate() == 0
        standings = trial.audit.query("SELECT * FROM standings")
        trial.audit.query("DELETE FROM standings")
        assert (await run_to_exit(wire, elsewhere, env=same_database, args=["rebuild"]))[0] == 0
        assert trial.audit.query("SELECT * FROM standings") == standings != []


@pytest.mark.parametrize(
    "saved",
    [
        b"DISCORD_TOKEN=a.b-c\nDIMNJAK_LANGUAGE=sr-Cyrl\n",
        b'\xef\xbb\xbfDISCORD_TOKEN="a.b-c"\r\nDIMNJAK_LANGUAGE=sr-cyrl\r\n',
        b"DISCORD_TOKEN = Bot a.b-c \r\n\r\nDIMNJAK_LANGUAGE='SR_Cyrl'",
        "export DISCORD_TOKEN=“Bot a.b-c” # mine\nDIMNJAK_LANGUAGE=Српски".encode(),
    ],
)
def test_env_files_as_people_save_them(saved, blank_folder):
    (blank_folder / ".env").write_bytes(saved)
    chosen = settings.load()
    assert (settings.clean_token(chosen.token), chosen.language) == ("a.b-c", "sr-Cyrl")
    assert "a.b-c" not in repr(chosen)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("DISCORD_TOKEN=a".encode("utf-16"), "not UTF-8"),
        (b'DIMNJAK_DB="C:\\new\\table.db"', "backslash"),
        (b"DIMNJAK_LANGUAGE=de", "no language"),
    ],
)
def test_an_unusable_env_file_names_the_cause(saved, cause, blank_folder):
    (blank_folder / ".env").write_bytes(saved)
    with pytest.raises(settings.BadSetting, match=cause):
        settings.load()


@pytest.fixture
def blank_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISCORD_TOKEN", "DIMNJAK_DB", "DIMNJAK_LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def test_the_log_hides_tokens_and_cards_even_in_a_traceback():
    error = KeyError("10H", "K♠", "card_7D", "/webhooks/1/secret-a/messages", "/interactions/2/secret-b", "secret-c")
    line = RedactingFormatter("secret-c").format(
        logging.makeLogRecord({"msg": "table 3d", "exc_info": (KeyError, error, None)})
    )
    assert "table 3d" in line
    assert not any(piece in line for piece in ("secret", "10H", "K♠", "7D"))

"""Tries an installed wheel from outside: `python -m tests.installed WHEEL VENV`, with PyPI's `console` in VENV too."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import psutil

from tests.support.crowd.party import Party
from tests.support.privacy_page import read_privacy_page
from tests.support.wire import BotProcess, Wire, allow_only_loopback, until

RECORD = Path(__file__).parent / "fixtures" / "cases" / "whole-deal-1.json"
COMPUTERS_MOVE = r"Iskra( takes| says| calls|: Sulundar)"


def check_names(wheel):
    with ZipFile(wheel) as archive:
        names = {name.partition("/")[0] for name in archive.namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"dimnjak"}, names


def check_terminal(programs, folder):
    def run(program, *arguments, typed=""):
        command = [programs / program, *arguments]
        return subprocess.run(
            command, input=typed, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True, timeout=120
        ).stdout

    run("python", "-c", "import dimnjak; from console import fg")
    assert json.loads(run("dimnjak", "replay", "--json", RECORD))["phase"] == "over"
    assert "Центар" in run("dimnjak", "replay", "--language", "sr-Cyrl", RECORD)
    game = run("dimnjak", "play", "--level", "hard", "--seed", "1", typed="dalje\nhint\nquit\n")
    assert re.search(COMPUTERS_MOVE, game), game


async def check_serving(programs, folder):
    wire = Wire(rate_limits=False)
    wire.application.privacy_policy_url = None
    async with (
        wire,
        BotProcess(wire, folder, programs / "dimnjak", python=programs / "python") as bot,
    ):
        await until(lambda: wire.commands and len(wire.emojis) == 52, 60)
        party = Party(wire, Random(1), 1, computers=("hard",))
        (person,) = party.people

        def offers_hint():
            panel = party.panel(person)
            return panel and {"Hint", "Dalje"} <= {b.get("label") for b in panel.buttons if not b.get("disabled")}

        async def play_until(reached):
            while not reached():
                await party.step_or_wait()

        await play_until(offers_hint)
        # Unlike a hard computer's move, a hint has no quicker way to fall back on.
        await person.click(party.panel(person), "Hint")
        await until(lambda: "💡" in (text := party.panel(person).text) and "Thinking" not in text, 60)
        assert any("search_process" in " ".join(child.cmdline()) for child in psutil.Process(bot.pid).children())
        await play_until(lambda: re.search(COMPUTERS_MOVE, party.board().text))
        assert "What is kept" in await read_privacy_page(wire)
        assert await bot.terminate() == 0
        warnings = re.findall(r"WARNING \S+ (?!Created a new|Privacy link)", bot.output)
        assert "Traceback" not in bot.output and not warnings, bot.output


def main():
    allow_only_loopback()
    wheel, venv = (Path(argument).absolute() for argument in sys.argv[1:])
    check_names(wheel)
    with TemporaryDirectory() as folder:
        check_terminal(venv / "bin", folder)
        asyncio.run(asyncio.wait_for(check_serving(venv / "bin", folder), 180))


if __name__ == "__main__":
    main()

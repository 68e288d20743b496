"""The terminal commands, on a small and a large input."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench import standings
from tests.bench.load.features import SIZES
from tests.support.wire.process import BOT_SCRIPT

CASES = Path(__file__).parents[2] / "fixtures" / "cases"


async def terminal(rounds=3):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size, (_, matches, players) in SIZES.items():
            standings.build(folder / f"{size}.db", matches, players)
        record = json.loads((CASES / "odzacar-free.json").read_text())
        hands = [record["deck"][seat * 4] for seat in range(3)]
        record["actions"] = [
            action
            for turn in range(2500)
            for action in [{"seat": 0, "do": "odzacar"}]
            + [{"seat": seat, "do": "give", "card": hands[(seat + turn) % 3]} for seat in range(3)]
        ]
        (folder / "longest.json").write_text(json.dumps(record))
        (folder / "long.json").write_text(json.dumps(record | {"actions": record["actions"][:320]}))
        runs = {
            "--help": (["--help"], "small"),
            "replay, one deal": (["replay", CASES / "whole-deal-1.json"], "small"),
            "replay --json, 560 files": (["replay", "--json", *list(CASES.iterdir()) * 10], "small"),
            "replay, 10,000 actions": (["replay", folder / "longest.json"], "small"),
            "replay --report, one deal": (["replay", "--report", CASES / "whole-deal-1.json"], "small"),
            "replay --report, ten deals": (["replay", "--report", *[CASES / "whole-deal-1.json"] * 10], "small"),
            "replay --report, 320 actions": (["replay", "--report", folder / "long.json"], "small"),
            "daily, a Monday, to the first prompt": (["daily", "--date", "2027-03-01"], "small"),
            "daily, a Sunday, to the first prompt": (["daily", "--date", "2027-03-07"], "small"),
            "play, to the first prompt": (["play", "--seed", "5"], "small"),
            "play, 11 hard players, to the first prompt": (
                ["play", "--players=11", "--level=hard", "--seed=5"],
                "small",
            ),
            "backup, small": (["backup", folder / "copies" / "copy.db"], "small"),
            f"backup, {(folder / 'large.db').stat().st_size // 10**6} MB": (
                ["backup", folder / "copies" / "copy.db"],
                "large",
            ),
        }
        figures = {}
        for name, (arguments, size) in runs.items():
            times = []
            for _ in range(rounds):
                (folder / "copies").mkdir()
                environment = os.environ | {"DIMNJAK_DB": str(folder / f"{size}.db")}
                started = time.perf_counter()
                done = subprocess.run(
                    [sys.executable, BOT_SCRIPT, *arguments],
                    env=environment,
                    input=b"",
                    capture_output=True,
                    check=False,
                )
                times.append(time.perf_counter() - started)
                assert done.returncode <= 1 and not done.stderr, (name, done.stdout[-500:], done.stderr)
                shutil.rmtree(folder / "copies")
            figures[name] = round(median(times), 2)
        yield "terminal (median seconds)", figures

import json
import subprocess
import sys
from pathlib import Path

import pytest

from console.replay import replay_files

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/fixtures/cases"


def test_the_command_prints_every_players_report():
    command = [sys.executable, "bot.py", "replay", "--report", "--language", "en", CASES / "whole-deal-1.json"]
    out = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, encoding="utf-8").stdout
    assert "█  P1 · 8 points" in out
    assert out.count("accuracy") == out.count("wins 8–") == 5
    assert out.count("Played · ") >= out.count("Better · ") > 5


@pytest.mark.parametrize(
    "path", sorted(set(CASES.glob("*.json")) - set(CASES.glob("whole*")))[::3], ids=lambda path: path.stem
)
def test_an_unfinished_deal_has_a_report_and_a_refused_one_has_none(path, capsys):
    refused = json.loads(path.read_bytes())["expect"]["refused"] is not None
    assert replay_files([path], False, "sr", report=True) == refused
    assert ("Šansa za pobedu" in capsys.readouterr().out) != refused

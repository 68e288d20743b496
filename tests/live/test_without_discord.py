import json
import subprocess
import sys
from pathlib import Path


def test_a_whole_match_with_computers_clocks_and_a_restart_never_imports_discord(tmp_path):
    command = [sys.executable, "-m", "tests.live.match_without_discord", tmp_path / "dimnjak.db"]
    report = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2], timeout=120))
    assert report["restored"]
    assert report["stored"] == [3, 1]
    assert report["forfeited"] == [1]  # the clock took the seat of the person who never moved
    assert min(report["points"][0], sum(report["points"][2:])) > 0
    assert report["heard"] == ["break", "call", "countdown", "play", "race", "result"]
    assert "engine.live.table" in report["modules"]
    assert [name for name in report["modules"] if name.partition(".")[0] in ("discord", "aiohttp", "cogs")] == []

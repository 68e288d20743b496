import os
import subprocess
import sys
from datetime import date
from pathlib import Path

from console.daily import SEED
from engine.cards import labels
from engine.puzzle.making import make_puzzle
from tests.support.puzzle_checker import all_solutions

(SOLUTION,) = all_solutions(make_puzzle(SEED, date(2027, 1, 4).toordinal()))
FOURS = [labels(four) for four in SOLUTION]


def run(folder, lines, *options):
    program = [sys.executable, Path(__file__).parents[2] / "bot.py", "daily", "--date", "2027-01-04", *options]
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("DISCORD", "DIMNJAK"))}
    typed = "\n".join(lines)
    return subprocess.check_output(program, input=typed, encoding="utf-8", cwd=folder, env=bare, timeout=60)


def test_it_is_solved_with_no_database_or_token(tmp_path):
    shown = run(tmp_path, ["undo", "7h", "help", FOURS[0], "undo", *FOURS])
    for words in ("Monday 4 January", "nothing to undo", "four different cards", "Solved: 5 grabs"):
        assert words in shown
    assert list(tmp_path.iterdir()) == []


def test_giving_up_shows_the_solution_and_leaving_does_not(tmp_path):
    given_up, left = run(tmp_path, ["решење"], "--language", "sr-Cyrl"), run(tmp_path, [])
    assert "Није решено" in given_up
    assert {frozenset(line.split()[:4]) for line in given_up.splitlines()[-4:]} == {frozenset(f.split()) for f in FOURS}
    assert left.splitlines()[-1].endswith("daily --date 2027-01-04")

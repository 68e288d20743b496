"""Makes years of daily puzzles as the bot does, and judges them with the independent checker.

uv run python -m tests.bench.puzzles [DAYS]
"""

import asyncio
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tests.support.puzzles import judge, make, rises

RISING = ("model", "careful solver", "hasty solver")


def main(days=3653):
    with TemporaryDirectory() as scratch:
        layouts, seconds = asyncio.run(make(Path(scratch), int(days)))
    figures = judge(layouts)
    print(f"{len(layouts)} puzzles, all different, each with one solution. Monday to Sunday:")
    for name, means in figures.items():
        print(f"{name:>15}", *(f"{mean:6.1f}" for mean in means))
    print(f"CPU to make one: {fmean(seconds) * 1000:.0f} ms on average, {max(seconds) * 1000:.0f} ms at most")
    assert all(rises(figures[name]) for name in RISING)


if __name__ == "__main__":
    main(*sys.argv[1:])

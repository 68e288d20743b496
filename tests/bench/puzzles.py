"""Makes years of daily puzzles as the bot does, and judges them with the independent checker.

uv run python -m tests.bench.puzzles [DAYS]
"""

import asyncio
import sys
import time
from datetime import date
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from data.store.core.database import Database
from data.store.puzzle.puzzles import Puzzles
from engine.puzzle.difficulty import effort
from engine.puzzle.solving import fours_in, solution_of
from tests.support import puzzle_checker as checker

FIRST_MONDAY = date(2027, 1, 4).toordinal()
RISING = ("model", "careful solver", "hasty solver")


async def make(folder, days):
    """Each layout, and the CPU seconds that it took."""
    database = await Database.open(folder / "puzzles.db")
    try:
        await database.write("INSERT INTO puzzle_secret VALUES (1, ?)", (bytes(32),))
        puzzles, seconds = Puzzles(database), []
        for day in range(FIRST_MONDAY, FIRST_MONDAY + days):
            began = time.process_time()
            await puzzles.provide(day)
            seconds.append(time.process_time() - began)
        return [
            tuple(row.split()) for (row,) in await database.read("SELECT layout FROM puzzles ORDER BY day")
        ], seconds
    finally:
        await database.close()


def judge(layouts):
    """Each weekday's means. It fails on a repeat, on any count of solutions but one, and on sorting after Monday."""
    assert len(set(map(frozenset, layouts))) == len(layouts)
    rng, weekdays = Random(0), [[] for _ in range(7)]
    for number, layout in enumerate(layouts):
        assert len(set(layout)) == 16
        (solution,) = checker.all_solutions(layout)
        sortable = checker.falls_to_sorting(layout, solution)
        assert not (sortable and number % 7 > 0), layout
        weekdays[number % 7].append(
            {
                "model": effort(fours_in(layout), solution_of(layout)),
                "careful solver": checker.simulated_tries(layout, rng, looks_at=8),
                "hasty solver": checker.simulated_tries(layout, rng, looks_at=2),
                "combinations": len(checker.all_combinations(layout)),
                "% sortable": 100 * sortable,
            }
        )
    return {name: [fmean(each[name] for each in weekday) for weekday in weekdays] for name in weekdays[0][0]}


def rises(means):
    return all(earlier < later for earlier, later in pairwise(means))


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

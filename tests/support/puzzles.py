"""Making a run of daily puzzles, and judging them by an independent checker."""

import time
from datetime import date
from itertools import pairwise
from random import Random
from statistics import fmean

from data.store.core.database import Database
from data.store.puzzle.puzzles import Puzzles
from engine.puzzle.difficulty import effort
from engine.puzzle.solving import fours_in, solution_of
from tests.support import puzzle_checker as checker

FIRST_MONDAY = date(2027, 1, 4).toordinal()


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

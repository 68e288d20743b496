"""Choosing a day's pool: random ones are dealt until one has a single solution and suits the weekday."""

from collections.abc import Container
from itertools import islice
from math import inf
from random import Random

from engine.cards import DECK, HAND_SIZE, Cards, in_order
from engine.combinations import kind_of
from engine.puzzle.days import Day, weekday
from engine.puzzle.difficulty import effort, falls_to_sorting
from engine.puzzle.solving import ACE_RULE, POOL_SIZE, Solution, fours_in, solutions

MONDAY = 0
EFFORT_LIMITS = (0, 5.5, 7, 8, 9, 10.5, 12.5, inf)  # Monday's effort lies between the first two, and so on
MOST_TOGETHER = 2  # cards of one combination in a row or column of the layout


def make_puzzle(seed: bytes, day: Day, used: Container[Cards] = ()) -> Cards:
    """The day's cards as they are laid out. `used` holds the earlier pools, each sorted, which are not repeated."""
    rng = Random(seed + str(day).encode())
    while True:
        pool = in_order(rng.sample(DECK, POOL_SIZE))
        solution = _solution_if_suitable(pool, weekday(day))
        if solution and pool not in used:
            return _scattered(pool, solution, rng)


def _solution_if_suitable(pool: Cards, level: int) -> Solution | None:
    """`level` is the weekday. Monday's pool yields to sorting, and the others mix runs with suits and do not."""
    fours = fours_in(pool)
    found = list(islice(solutions(fours), 2))
    if len(found) != 1:
        return None
    (solution,) = found
    if not EFFORT_LIMITS[level] <= effort(fours, solution) < EFFORT_LIMITS[level + 1]:
        return None
    if level == MONDAY:
        return solution if falls_to_sorting(pool, solution) else None
    kinds = [kind_of(four, ACE_RULE) for four in solution]
    is_mixed = kinds.count("suit") in (1, 2) and "run" in kinds
    return solution if is_mixed and not falls_to_sorting(pool, solution) else None


def _scattered(pool: Cards, solution: Solution, rng: Random) -> Cards:
    """A square layout in which no row or column gives a combination away."""
    while True:
        layout = tuple(rng.sample(pool, POOL_SIZE))
        rows = [layout[start : start + HAND_SIZE] for start in range(0, POOL_SIZE, HAND_SIZE)]
        columns = zip(*rows, strict=True)
        lines = [*rows, *columns]
        if all(len(set(line) & set(four)) <= MOST_TOGETHER for line in lines for four in solution):
            return layout

"""The ways to clear a pool. A set of its cards is a bit mask of their places."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from engine.cards import HAND_SIZE, Cards
from engine.combinations import combinations_in
from engine.rules import Ace

ACE_RULE: Ace = "both"
GROUPS = 4
POOL_SIZE = GROUPS * HAND_SIZE
WHOLE_POOL = (1 << POOL_SIZE) - 1

Fours: TypeAlias = dict[int, Cards]  # the combinations in a pool, by their masks
Solution: TypeAlias = tuple[Cards, ...]


def fours_in(pool: Cards) -> Fours:
    bits = {card: 1 << place for place, card in enumerate(pool)}
    return {sum(bits[card] for card in four): four for four in combinations_in(pool, ACE_RULE)}


def solutions(fours: Fours) -> Iterator[Solution]:
    """Yields each way to clear the pool once."""
    for masks in _covers(WHOLE_POOL, fours):
        yield tuple(fours[mask] for mask in masks)


def solution_of(pool: Cards) -> Solution:
    return tuple(sorted(next(solutions(fours_in(pool)))))


def _covers(left: int, masks: Iterable[int]) -> Iterator[tuple[int, ...]]:
    """The sets of masks that cover the cards in `left` exactly."""
    if not left:
        yield ()
    usable = [mask for mask in masks if mask & left == mask]
    first = left & -left  # the lowest bit; always covering it first finds each set only once
    for mask in usable:
        if mask & first:
            for rest in _covers(left ^ mask, usable):
                yield mask, *rest

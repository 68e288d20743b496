"""Grabac at a person's pace."""

from random import Random

from engine.cards import HAND_SIZE, Cards, in_order
from engine.combinations import best_in, points_of
from engine.rules import Level
from engine.view import View

# Seconds to see a combination and tap its four cards. The fastest of many computers comes near the
# lower bound, so that alone must leave a person on a phone enough time.
SECONDS: dict[Level, tuple[float, float]] = {"easy": (15, 24), "normal": (10, 17), "hard": (7, 12)}
EASY_SLIPS = 0.2  # the share of grabs in which the easy player misreads one card
GLANCE = 10  # cards looked at first, so that the computers do not all reach for the same four


def pick(view: View, level: Level, rng: Random) -> Cards | None:
    """The four cards that a computer of this level reaches for, or None if the pool holds no combination."""
    ace = view.rules.ace
    best = best_in(view.pool, ace)
    if best is None:
        return None
    seen_first = rng.sample(view.pool, min(GLANCE, len(view.pool)))
    cards = best_in(seen_first, ace) or best
    if level != "easy":
        return max(cards, best, key=lambda four: points_of(four, ace))
    others = [card for card in view.pool if card not in cards]
    if others and rng.random() < EASY_SLIPS:
        return in_order((*rng.sample(cards, HAND_SIZE - 1), rng.choice(others)))
    return cards

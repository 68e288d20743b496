"""Which hands a rival may hold, and how likely their moves make each one."""

from typing import NamedTuple

import numpy as np

from engine.cards import INDEX
from engine.computer.memory import Choice, Memory
from engine.computer.outs import mask_of
from engine.computer.tables import CARDS, THREES, Array, indices, numbering, values_of
from engine.rules import Ace

HANDS = 8192  # the most hands that are weighed for one rival; when more are possible, they are sampled
CHOICES = 5  # how many of a rival's latest moves are read in each `memory.Stretch`
STRETCHES = 3  # how many of the latest stretches are read
# The shares of a rival's moves that are the best by outs, roughly the best, and random.
EXACT, ROUGH, WHIM = 0.8, 0.17, 0.03
OUTS_BLUR = 2.0  # a rough player's liking for a move falls by a factor of e for this many outs
SURPRISE = 1e-3  # the weight of a hand that the rival should not have
_APPEAL = np.exp(np.arange(256, dtype=np.float32) / -OUTS_BLUR)  # by the outs that a move falls short


class Range(NamedTuple):
    """The hands that a rival may hold, as in poker, and the relative likelihood of each."""

    hands: Array
    weights: Array


class Reader:
    def __init__(self, memory: Memory, ace: Ace, rng: np.random.Generator) -> None:
        self._seat = memory.seat
        self._ace = ace
        self._rng = rng
        self._stretches = memory.stretches[::-1][:STRETCHES]  # the newest first
        self._known_gifts: dict[tuple[int, int], tuple[Array, Array]] = {}

    def range_of(self, rival: int, age: int = 0) -> Range:
        """The rival's hand now, or just before the Odžačar that was `age` back."""
        table, stretch = numbering(), self._stretches[age]
        choices = stretch.choices[rival]
        hands = table.holding(mask_of(stretch.held[rival]), mask_of(stretch.unseen))
        complete = values_of(self._ace, stretch.live).points.take(hands) > 0
        weights = np.where(complete == (rival in stretch.complete), 1.0, SURPRISE)
        if rival not in stretch.drew and age + 1 < len(self._stretches):
            # The hand came out of an Odžačar. Undoing the moves since then gives the hand as it came out.
            first = hands
            for choice in reversed(choices):
                first = _before(first, choice)
            weights *= self._after_exchange(first, rival, age + 1)
        if len(hands) > HANDS:
            picks, weights = np.unique(resample(weights, HANDS, self._rng), return_counts=True)
            hands = hands.take(picks)
        after = hands
        for choice in reversed(choices[-CHOICES:]):
            before = _before(after, choice)
            weights = weights * self._likelihood(before, after, choice)
            after = before
        return Range(hands, weights)

    def _likelihood(self, before: Array, after: Array, choice: Choice) -> Array:
        """How likely the rival was to make this choice with each of the hands `before`."""
        table, values = numbering(), values_of(self._ace, choice.live)
        rests = table.rests_of(before)
        if choice.gave and not choice.centre:  # a card given in an Odžačar
            outs = values.outs_of(rests)
            return _chance_of_choosing(outs, outs[table.place_of(before, INDEX[choice.gave]), np.arange(len(before))])
        now = values.worth.take(before)
        swaps = values.worth.take(table.after_swaps(rests, indices(choice.centre)[:, None]))
        # Nobody swaps for a hand that is only as good, so a pass counts as one out more.
        passing = np.where(swaps.max(axis=0) <= now, now + 1, now)
        chosen = values.worth.take(after) if choice.gave else passing
        return _chance_of_choosing(np.vstack([swaps, passing]), chosen)

    def _after_exchange(self, hands: Array, rival: int, age: int) -> Array:
        """How likely each hand is as three cards that the rival kept and one that came from the left."""
        table = numbering()
        kept, _ = self._gifts(rival, age)
        _, given = self._gifts((rival + 1) % len(self._stretches[age].held), age)
        parts = kept.take(table.rests_of(hands) // CARDS) * given.take(table.cards.take(hands, axis=0).T)
        likelihood: Array = parts.sum(axis=0)
        return likelihood

    def _gifts(self, seat: int, age: int) -> tuple[Array, Array]:
        """How likely a seat was to keep each three cards in an Odžačar, and to give each card."""
        if (seat, age) not in self._known_gifts:
            table, stretch = numbering(), self._stretches[age]
            assert stretch.exchange
            hands, weights = self.range_of(seat, age)
            rests, cards = table.rests_of(hands), table.cards.take(hands, axis=0).T
            outs = values_of(self._ace, stretch.live).outs_of(rests)
            weights = weights * _chance_of_choosing(outs, outs)
            # This seat knows the card that it gave, and the one that its left-hand neighbour gave.
            if seat == self._seat:
                weights = cards == INDEX[stretch.exchange.gave]
            elif seat == (self._seat + 1) % len(stretch.held):
                weights *= cards == INDEX[stretch.exchange.got]
            self._known_gifts[seat, age] = (
                _distribution(rests // CARDS, weights, THREES),
                _distribution(cards, weights, CARDS),
            )
        return self._known_gifts[seat, age]


def resample(weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Systematic resampling: `count` indices in order, each about as often as its weight says."""
    totals = weights.cumsum()
    marks = (totals * (count / totals[-1]) + rng.random()).astype(np.intp)
    return np.repeat(np.arange(len(weights)), np.diff(marks, prepend=0))


def _before(hands: Array, choice: Choice) -> Array:
    """The hands as they were before this choice."""
    if choice.gave and choice.got:
        return numbering().swap(hands, INDEX[choice.got], INDEX[choice.gave])
    return hands


def _chance_of_choosing(options: Array, chosen: Array) -> Array:
    """How often a player picks the chosen worth from each column of worths."""
    best = options.max(axis=0)
    exact = (chosen == best) / (options == best).sum(axis=0, dtype=np.uint8)
    rough = _APPEAL.take(best - chosen) / _APPEAL.take(best - options).sum(axis=0)
    share: Array = EXACT * exact + ROUGH * rough + WHIM / len(options)
    return share


def _distribution(items: Array, weights: Array, size: int) -> Array:
    """The chance of each item. None is ruled out, since the items are only a sample."""
    totals = np.bincount(items.ravel(), weights.ravel(), size)
    chances: Array = totals / totals.sum() + SURPRISE / size
    return chances

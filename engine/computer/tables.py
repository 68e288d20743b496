"""Every hand by number, so that the search handles thousands of hands in one array operation.

A card is its index in the deck, and a hand is its index in `Numbering.cards`. Each set of three cards, called a
three, is numbered in steps of 52, which makes `joined[three + card]` the hand of all four. A place is the
position of a card in its sorted hand, and a rest is the three that stay when the card at some place is given away.
"""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import combinations, permutations
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.cards import DECK, HAND_SIZE, INDEX, Card
from engine.computer.outs import completing
from engine.rules import Ace

Array: TypeAlias = NDArray[Any]
CARDS = len(DECK)
THREES = comb(CARDS, HAND_SIZE - 1)
POINT_WORTH = 64  # more than the weighted outs of any hand


def indices(cards: Iterable[Card]) -> Array:
    return np.array([INDEX[card] for card in cards], np.int32)


class Numbering:
    def __init__(self) -> None:
        threes = np.array(list(combinations(range(CARDS), HAND_SIZE - 1)), np.int8)
        self._threes = np.zeros((CARDS,) * 3, np.int32)  # by three cards in any order: their number
        for order in permutations(threes.T):
            self._threes[order] = np.arange(len(threes)) * CARDS
        # Every hand is a three together with a card that is higher than all of them.
        lowest, highest = np.nonzero(threes[:, -1:] < np.arange(CARDS))
        self.cards: Array = np.column_stack([threes[lowest], highest.astype(np.int8)])  # by hand, then place
        self.rests: Array = np.column_stack(  # by hand, then place: the three that stay without that card
            [self._threes[tuple(np.delete(self.cards, place, 1).T)] for place in range(HAND_SIZE)]
        )
        self.joined: Array = np.zeros(len(threes) * CARDS, np.int32)
        self.joined[self.rests + self.cards] = np.arange(len(self.cards))[:, None]
        self.masks: Array = (np.uint64(1) << self.cards.astype(np.uint64)).sum(axis=1)  # by hand: its bit mask

    def holding(self, held: int, others: int) -> Array:
        """The hands with all the cards of one mask, and the rest from another."""
        return np.flatnonzero((self.masks & ~np.uint64(others)) == held)

    def hand_of(self, cards: Array) -> Array:
        """The hands whose four cards lie along the last axis."""
        first, second, third, fourth = np.moveaxis(cards, -1, 0)
        hands: Array = self.joined.take(self._threes[first, second, third] + fourth)
        return hands

    def rests_of(self, hands: Array) -> Array:
        """The rests of these hands, by place and then by hand."""
        return np.ascontiguousarray(self.rests.take(hands, axis=0).T)

    def place_of(self, hands: Array, card: int) -> Array:
        """A card's place is the number of lower cards in the hand."""
        places: Array = np.bitwise_count(self.masks.take(hands) & np.uint64((1 << card) - 1))
        return places

    def swap(self, hands: Array, give: int, take: int) -> Array:
        rests: Array = self.rests.take(hands * HAND_SIZE + self.place_of(hands, give))
        return self.joined.take(rests + take)

    def after_swaps(self, rests: Array, centre: Array) -> Array:
        """The 16 hands that a swap can make: row `4 * place in the hand + place in the centre`."""
        return self.joined.take(rests[:, None] + centre[None]).reshape(HAND_SIZE**2, -1)


@cache
def numbering() -> Numbering:
    return Numbering()


@cache
def _scoring(ace: Ace) -> tuple[Array, Array, Array]:
    """The points of each hand, and the two masks of `completing` for each three and each hand."""
    hands = numbering()
    masks = [completing(three, ace) for three in combinations(DECK, HAND_SIZE - 1)]
    of_threes = np.ascontiguousarray(np.array(masks, np.uint64).T)
    rests = hands.rests.T // CARDS
    # A hand has a point for each of the two masks in which its first card completes the other three.
    points = ((of_threes.take(rests[0], axis=1) >> hands.cards[:, 0].astype(np.uint64)) & 1).sum(axis=0)
    of_hands = np.zeros((len(of_threes), len(points)), np.uint64)
    for rest in rests:
        of_hands |= of_threes.take(rest, axis=1)
    of_hands[:, points > 0] = 0
    return points.astype(np.int8), of_threes, of_hands


class Values:
    """`Outs` for all hands at once, given the cards still in the game."""

    def __init__(self, ace: Ace, live: int) -> None:
        self.points, of_threes, of_hands = _scoring(ace)
        self.completing: Array = of_hands[0]  # by hand: the mask of its outs, counting cards that are gone
        self._three_outs = _weighted(of_threes, live)
        # By hand: a number that orders hands as `Outs.worth` does.
        self.worth: Array = _weighted(of_hands, live) + self.points.view(np.uint8) * POINT_WORTH

    @cached_property
    def joined_worth(self) -> Array:
        """`worth` by three plus card, which saves the playouts their slowest step."""
        return self.worth.take(numbering().joined)

    def outs_of(self, threes: Array) -> Array:
        return self._three_outs.take(threes // CARDS)


@lru_cache(maxsize=8)
def values_of(ace: Ace, live: int) -> Values:
    return Values(ace, live)


def _weighted(masks: Array, live: int) -> Array:
    """The live outs in each pair of masks, with those that bring two points counted twice."""
    one, two = (np.bitwise_count(mask & np.uint64(live)) for mask in masks)
    weighted: Array = one + two
    return weighted

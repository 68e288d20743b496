"""Outs: the cards that would complete a hand. A set of cards is a 52-bit mask here, for speed."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

from engine.cards import DECK, HAND_SIZE, INDEX, RANKS, SUITS, Card, Cards, rank_of, suit_of
from engine.combinations import POINTS, points_of
from engine.events import Declared
from engine.rules import Ace
from engine.view import View


def mask_of(cards: Iterable[Card]) -> int:
    return sum(1 << INDEX[card] for card in cards)


_SUIT_MASKS = {suit: mask_of(rank + suit for rank in RANKS) for suit in SUITS}
_RANK_MASKS = [mask_of(rank + suit for suit in SUITS) for rank in RANKS]


@cache
def _completing_ranks(ranks: tuple[int, ...], ace: Ace) -> int:
    """The cards that complete three ranks whatever the suits. Asked in four suits, so no Dimnjak counts."""
    three = tuple(RANKS[rank] + suit for rank, suit in zip(ranks, SUITS, strict=False))
    return sum(
        mask
        for rank, mask in zip(RANKS, _RANK_MASKS, strict=True)
        if points_of((*three, rank + SUITS[-1]), ace) > POINTS["suit"]
    )


def completing(three: Cards, ace: Ace) -> tuple[int, int]:
    """The cards that make these three worth at least one point, and those that make them worth two."""
    first, second, third = three
    two = _completing_ranks(tuple(sorted(map(rank_of, three))), ace)
    suit = _SUIT_MASKS[suit_of(first)] if suit_of(first) == suit_of(second) == suit_of(third) else 0
    others = ~mask_of(three)
    return (two | suit) & others, two & others


class Outs:
    """Counts outs among the cards still in the game, which everyone at the table can tell."""

    def __init__(self, view: View) -> None:
        declared = (card for event in view.events if type(event) is Declared for card in event.cards)
        self.live = (1 << len(DECK)) - 1 - mask_of(declared)
        self._ace = view.rules.ace
        self._known: dict[Cards, tuple[int, int]] = {}

    def _masks(self, cards: Cards) -> tuple[int, int]:
        one = two = 0
        for three in combinations(sorted(cards), HAND_SIZE - 1):
            if three not in self._known:
                self._known[three] = completing(three, self._ace)
            one |= self._known[three][0]
            two |= self._known[three][1]
        wanted = self.live & ~mask_of(cards)
        return one & wanted, two & wanted

    def count(self, cards: Cards) -> int:
        """How many cards would complete three cards, or four in one swap."""
        return self._masks(cards)[0].bit_count()

    def weighted(self, cards: Cards) -> int:
        """The same, with each card counted as the points that it brings."""
        return sum(mask.bit_count() for mask in self._masks(cards))

    def worth(self, hand: Cards) -> tuple[int, int]:
        """Orders hands: by points, and those without any by weighted outs."""
        points = points_of(hand, self._ace)
        return points, 0 if points else self.weighted(hand)

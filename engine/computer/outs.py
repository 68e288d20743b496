"""Outs: the cards that would complete a hand. A set of cards is a 52-bit mask here, for speed."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations

from engine.cards import DECK, HAND_SIZE, INDEX, RANKS, SUITS, Card, Cards, rank_of, suit_of
from engine.combinations import POINTS, points_of
from engine.events import Declared
from engine.rules import Ace
from engine.view import View


def mask_of(cards: Iterable[Card]) -> int:
    return sum(1 << INDEX[card] for card in cards)


def cards_in(mask: int) -> Cards:
    return tuple([card for index, card in enumerate(DECK) if mask >> index & 1])


WHOLE_DECK = mask_of(DECK)
_SUIT_MASKS = {suit: mask_of(rank + suit for rank in RANKS) for suit in SUITS}
_RANK_MASKS = [mask_of(rank + suit for suit in SUITS) for rank in RANKS]


@cache
def _completing_ranks(ranks: tuple[int, ...], ace: Ace) -> int:
    """The cards that make a two-point combination with these three ranks, whatever the suits are."""
    three = tuple(RANKS[rank] + suit for rank, suit in zip(ranks, SUITS, strict=False))
    return sum(
        mask
        for rank, mask in zip(RANKS, _RANK_MASKS, strict=True)
        if points_of((*three, rank + SUITS[-1]), ace) > POINTS["suit"]
    )


@lru_cache(maxsize=256)  # one decision asks about the same few cards again and again
def completing(three: Cards, ace: Ace) -> tuple[int, int]:
    """The cards that make these three worth at least one point, and those that make them worth two."""
    for_two = _completing_ranks(tuple(sorted(map(rank_of, three))), ace)
    is_one_suit = len(set(map(suit_of, three))) == 1
    same_suit = _SUIT_MASKS[suit_of(three[0])] if is_one_suit else 0
    other_cards = ~mask_of(three)
    return (for_two | same_suit) & other_cards, for_two & other_cards


def completers(cards: Cards, ace: Ace) -> tuple[int, int]:
    """The same as `completing`, for three cards or for a hand of four that may make one swap."""
    for_any = for_two = 0
    for three in combinations(sorted(cards), HAND_SIZE - 1):
        more_for_any, more_for_two = completing(three, ace)
        for_any |= more_for_any
        for_two |= more_for_two
    other_cards = ~mask_of(cards)
    return for_any & other_cards, for_two & other_cards


class Outs:
    """Counts outs among the live cards, which are those that no Sulundar has taken out of the game."""

    def __init__(self, view: View) -> None:
        declared = (card for event in view.events if type(event) is Declared for card in event.cards)
        self.live = WHOLE_DECK - mask_of(declared)
        self._ace = view.rules.ace

    def counts(self, cards: Cards) -> tuple[int, int]:
        """How many cards would complete three cards, or four in one swap, and how many would bring two points."""
        for_any, for_two = completers(cards, self._ace)
        return (for_any & self.live).bit_count(), (for_two & self.live).bit_count()

    def count(self, cards: Cards) -> int:
        return self.counts(cards)[0]

    def weighted(self, cards: Cards) -> int:
        """The outs, with each card counted as the points that it brings."""
        return sum(self.counts(cards))

    def worth(self, hand: Cards) -> tuple[int, int]:
        """A key that orders hands by their points, and those without any by their weighted outs."""
        points = points_of(hand, self._ace)
        return points, 0 if points else self.weighted(hand)

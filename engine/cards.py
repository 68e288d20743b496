"""The 52 cards. A card is its code, such as `10H`, so records and snapshots need no conversion."""

from collections.abc import Iterable
from functools import cache
from random import Random
from typing import TypeAlias

Card: TypeAlias = str
Cards: TypeAlias = tuple[Card, ...]

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))
DECK: Cards = tuple(rank + suit for rank in RANKS for suit in SUITS)
INDEX = {card: index for index, card in enumerate(DECK)}
HAND_SIZE = 4


@cache
def rank_of(card: Card) -> int:
    """The rank as a number, from 0 for the ace up to 12 for the king."""
    return INDEX[card] // len(SUITS)


def rank_label(card: Card) -> str:
    """The rank as it is written, which is one of `RANKS`."""
    return card[:-1]


@cache
def suit_of(card: Card) -> str:
    return card[-1]


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=INDEX.__getitem__))


def label(card: Card) -> str:
    """A card as people read it: `10♥`."""
    return rank_label(card) + SYMBOLS[suit_of(card)]


def labels(cards: Iterable[Card]) -> str:
    return " ".join(map(label, cards))


def shuffled(rng: Random) -> Cards:
    return tuple(rng.sample(DECK, len(DECK)))


def swapped(hand: Cards, give: Card, take: Card) -> Cards:
    return tuple(take if card == give else card for card in hand)


def without(hand: Cards, give: Card) -> Cards:
    return tuple(card for card in hand if card != give)

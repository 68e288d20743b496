"""Which four cards score, and how much."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import Literal, TypeAlias

from engine.cards import HAND_SIZE, RANKS, SUITS, Card, Cards, in_order, rank_of, suit_of
from engine.rules import Ace

Kind: TypeAlias = Literal["suit", "rank", "run"]  # Dimnjak, Dvostruki Dimnjak, Vazdušni Dimnjak
POINTS: dict[Kind, int] = {"suit": 1, "rank": 2, "run": 2}
ACE = RANKS.index("A")


@cache
def runs(ace: Ace) -> frozenset[frozenset[int]]:
    """Every set of two to four neighbouring ranks."""
    two_to_king = list(range(1, len(RANKS)))
    order = {"low": [ACE, *two_to_king], "high": [*two_to_king, ACE], "both": [ACE, *two_to_king, ACE]}[ace]
    return frozenset(
        frozenset(order[start : start + length]) for length in (2, 3, 4) for start in range(len(order) - length + 1)
    )


def kind_of(cards: Cards, ace: Ace) -> Kind | None:
    """The best combination that these cards make, if they are four and make one."""
    if len(cards) != HAND_SIZE:
        return None
    ranks = frozenset(map(rank_of, cards))
    if len(ranks) == 1:
        return "rank"
    if ranks in runs(ace):
        return "run"
    return "suit" if len(set(map(suit_of, cards))) == 1 else None


def points_of(cards: Cards, ace: Ace) -> int:
    kind = kind_of(cards, ace)
    return POINTS[kind] if kind else 0


def combinations_in(pool: Iterable[Card], ace: Ace) -> Iterator[Cards]:
    """Every combination in a pool, once each and lazily, those worth two points first."""
    cards = in_order(pool)
    held = Counter(map(rank_of, cards))
    for ranks in sorted([{rank} for rank in held] + [set(run) for run in runs(ace)], key=sorted):
        if ranks <= held.keys() and sum(held[rank] for rank in ranks) >= HAND_SIZE:
            for four in combinations([card for card in cards if rank_of(card) in ranks], HAND_SIZE):
                if set(map(rank_of, four)) == ranks:
                    yield four
    for suit in SUITS:
        for four in combinations([card for card in cards if suit_of(card) == suit], HAND_SIZE):
            if kind_of(four, ace) == "suit":
                yield four


def best_in(pool: Iterable[Card], ace: Ace) -> Cards | None:
    """A combination in the pool that is worth the most, if there is any."""
    return next(combinations_in(pool, ace), None)

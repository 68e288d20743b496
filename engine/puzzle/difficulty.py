"""How hard a pool is for a person, who first tries sorting it and then works from its most awkward cards."""

from functools import cache
from itertools import permutations
from statistics import fmean

from engine.cards import HAND_SIZE, RANKS, SUITS, Card, Cards, rank_of, suit_of
from engine.combinations import Kind, kind_of
from engine.puzzle.solving import ACE_RULE, POOL_SIZE, WHOLE_POOL, Fours, Solution

# How readily each kind is noticed. Players of the game look for runs first, and four of a rank leap out.
SALIENCE: dict[Kind | None, int] = {"rank": 6, "run": 3, "suit": 1}
LIKELY_STARTS = 3  # nobody counts combinations, so any of the few most awkward cards may be the one they start from
_ACE_RANKS = 0, len(RANKS)  # an ace sorts below the two or above the king


def falls_to_sorting(pool: Cards, solution: Solution) -> bool:
    """Whether some order by rank, or by suit and then rank, has the combinations side by side."""
    return _in_rank_order(solution) or _in_suit_order(pool, solution)


def effort(fours: Fours, solution: Solution) -> float:
    """How many combinations a person can expect to try, the four right ones included.

    They take a card that fits few combinations, and try those, the more noticeable ones sooner. They go on in the
    same way with the cards that are left, and turn back on seeing one that fits nothing.
    """
    right = {mask for mask, four in fours.items() if four in solution}
    salience = {mask: SALIENCE[kind_of(four, ACE_RULE)] for mask, four in fours.items()}

    def choices(left: int) -> list[list[int]]:
        """For each card in the mask `left`, the combinations that hold it. The card with the fewest comes first."""
        usable = [mask for mask in fours if mask & left == mask]
        places = [place for place in range(POOL_SIZE) if left & (1 << place)]
        return sorted(([mask for mask in usable if mask >> place & 1] for place in places), key=len)

    @cache
    def to_refute(left: int) -> int:
        """The tries that it takes to see that these cards cannot be cleared."""
        return sum(1 + to_refute(left ^ mask) for mask in choices(left)[0])

    @cache
    def to_solve(left: int) -> float:
        """The tries that it takes, on average, to clear these cards."""
        return fmean(from_card(left, masks) for masks in choices(left)[:LIKELY_STARTS]) if left else 0

    def from_card(left: int, masks: list[int]) -> float:
        """The same, when starting with the combinations of one card."""
        (good,) = right.intersection(masks)
        tried_sooner = {mask: salience[mask] / (salience[mask] + salience[good]) for mask in masks if mask != good}
        wasted = sum(chance * (1 + to_refute(left ^ mask)) for mask, chance in tried_sooner.items())
        return wasted + 1 + to_solve(left ^ good)

    return to_solve(WHOLE_POOL)


def _in_rank_order(solution: Solution) -> bool:
    """Whether sorting by rank shows the solution. Equal ranks may lie in any order, and aces at either end."""

    def fits(groups: Solution, lowest: int) -> bool:
        if not groups:
            return True
        readings = ([_rank(card, ace_rank) for card in groups[0]] for ace_rank in _ACE_RANKS)
        return any(min(ranks) >= lowest and fits(groups[1:], max(ranks)) for ranks in readings)

    return any(fits(order, 0) for order in permutations(solution))


def _in_suit_order(pool: Cards, solution: Solution) -> bool:
    groups = set(map(frozenset, solution))
    for ace_rank in _ACE_RANKS:
        by_rank = sorted(pool, key=lambda card: _rank(card, ace_rank))
        by_suit = [[card for card in by_rank if suit_of(card) == suit] for suit in SUITS]
        for suits in permutations(by_suit):
            line = [card for suit in suits for card in suit]
            if all(frozenset(line[start : start + HAND_SIZE]) in groups for start in range(0, POOL_SIZE, HAND_SIZE)):
                return True
    return False


def _rank(card: Card, ace_rank: int) -> int:
    return ace_rank if card.startswith("A") else rank_of(card)

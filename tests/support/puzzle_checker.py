"""Judges a puzzle by brute force, from the written rules alone. It imports nothing of the program."""

from functools import cache
from itertools import combinations, permutations
from statistics import fmean

LADDER = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


@cache
def height(card, ace=1):
    return ace if card[:-1] == "A" else LADDER.index(card[:-1]) + 1


def is_combination(four):
    if len({card[-1] for card in four}) == 1:
        return True
    readings = ({height(card, ace) for card in four} for ace in (1, 14))
    return any(max(heights) - min(heights) == len(heights) - 1 for heights in readings)


def all_combinations(cards):
    return [frozenset(four) for four in combinations(cards, 4) if is_combination(four)]


def all_solutions(cards):
    """Every two combinations without a common card make a half, and a solution is a half and its complement."""
    halves = {}
    for one, other in combinations(all_combinations(cards), 2):
        if not one & other:
            halves.setdefault(one | other, []).append((one, other))
    return {
        frozenset(first + second)
        for half, firsts in halves.items()
        for first in firsts
        for second in halves.get(frozenset(cards) - half, ())
    }


def falls_to_sorting(cards, solution):
    """By rank, with any number of the aces high and ties in any order, or by suit in any order of the suits."""

    def in_fours(line):
        return [line[start : start + 4] for start in range(0, 16, 4)]

    def ranks_only(groups):
        return sorted(sorted(map(height, group)) for group in groups)

    rising = sorted(cards, key=height)
    aces = sum(height(card) == 1 for card in cards)
    by_rank = [rising[high:] + rising[:high] for high in range(aces + 1)]
    by_suit = [
        sorted(cards, key=lambda card: (suits.index(card[-1]), height(card, ace)))
        for suits in permutations("SHDC")
        for ace in (1, 14)
    ]
    return any(ranks_only(in_fours(line)) == ranks_only(solution) for line in by_rank) or any(
        set(map(frozenset, in_fours(line))) == solution for line in by_suit
    )


def simulated_tries(cards, rng, looks_at, repeats=10):
    """Combinations tried by someone who looks at so many random cards, and works from the one with fewest."""

    def search(left, usable):
        if not left:
            return 0, True
        seen = rng.sample(sorted(left), min(looks_at, len(left)))
        options = min(([four for four in usable if card in four] for card in seen), key=len)
        tries = 0
        for four in rng.sample(options, len(options)):
            more, solved = search(left - four, [other for other in usable if not other & four])
            tries += 1 + more
            if solved:
                return tries, True
        return tries, False

    fours = all_combinations(cards)
    return fmean(search(frozenset(cards), fours)[0] for _ in range(repeats))

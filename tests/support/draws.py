"""Tournaments of random results, and how well their tables are drawn."""

from collections import Counter
from itertools import combinations
from random import Random
from statistics import mean

from engine.table.lobby import in_tables
from engine.tournament.draw import draw_tables
from engine.tournament.standings import score
from engine.tournament.state import Finish


def play(size, rounds, rng, draw=draw_tables):
    """Each round's tables, with the order of standings that they were drawn from."""
    scores, earlier = Counter(), []
    for _ in range(rounds):
        ranked = sorted(rng.sample(range(size), size), key=lambda entrant: -scores[entrant])
        tables = draw(ranked, earlier)
        yield ranked, tables
        earlier += tables
        for table in tables:
            finishes = [Finish(place) for place in rng.sample(range(len(table)), len(table))]
            scores.update({entrant: score(finish, finishes) for entrant, finish in zip(table, finishes, strict=True)})


def meetings(rounds):
    """All of them, and those that are repeats."""
    met = Counter(pair for _, tables in rounds for table in tables for pair in combinations(sorted(table), 2))
    return Counter(all=met.total(), repeats=met.total() - len(met))


BANDS = {"6-11": range(6, 12), "12-15": range(12, 16), "16-23": range(16, 24), "24-200": range(24, 201)}


def judge(sizes):
    """Fails unless everyone is seated near their rank and meets new people.

    Returns the shares of repeat meetings, and the mean number of places between a table's best and worst.
    """
    drawn, by_rank_alone, spreads = {}, Counter(), []
    for size in sizes:
        rounds = list(play(size, 3, Random(size)))
        drawn[size] = meetings(rounds)
        by_rank_alone += meetings(play(size, 3, Random(size), lambda ranked, _: in_tables(ranked)))
        for ranked, tables in rounds:
            assert sorted(entrant for table in tables for entrant in table) == list(range(size))
            assert list(map(len, tables)) == list(map(len, in_tables(ranked)))
            for table in tables:
                places = list(map(ranked.index, table))
                spreads.append(max(places) - min(places))
    counts = {name: sum((drawn[size] for size in sizes if size in band), Counter()) for name, band in BANDS.items()}
    counts |= {"all": sum(drawn.values(), Counter()), "undrawn": by_rank_alone}
    shares = {name: count["repeats"] / count["all"] for name, count in counts.items()}
    assert mean(spreads) < 6  # which is 3 at the least
    assert shares["24-200"] == 0
    assert shares["16-23"] < 0.03 and shares["6-11"] < 0.35
    return shares, mean(spreads)

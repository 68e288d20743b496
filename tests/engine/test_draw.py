"""The seating of every size of tournament. `pytest -n0 -s` prints the share of repeat meetings."""

from collections import Counter
from itertools import combinations
from random import Random
from statistics import mean

from engine.table.seating import in_tables
from engine.tournament.draw import draw_tables
from engine.tournament.standings import score
from engine.tournament.state import Finish

SIZES = range(4, 201)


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


def test_tables_are_of_four_wherever_they_can_be():
    sizes = {size: [len(table) for table in in_tables(range(size))] for size in SIZES}
    assert [sizes[size] for size in (4, 5, 6, 7, 9, 10)] == [[4], [5], [3, 3], [4, 3], [4, 5], [4, 3, 3]]
    for size, tables in sizes.items():
        assert sum(tables) == size and set(tables) <= {3, 4, 5}
        assert len(tables) - tables.count(4) <= 2


def test_everyone_is_seated_near_their_rank_and_meets_new_people():
    drawn, by_rank_alone, spreads = {}, Counter(), []
    for size in SIZES[2:]:  # four or five play only the final
        rounds = list(play(size, 3, Random(size)))
        drawn[size] = meetings(rounds)
        by_rank_alone += meetings(play(size, 3, Random(size), lambda ranked, _: in_tables(ranked)))
        for ranked, tables in rounds:
            assert sorted(entrant for table in tables for entrant in table) == list(range(size))
            assert list(map(len, tables)) == list(map(len, in_tables(ranked)))
            spreads += [max(places) - min(places) for table in tables for places in [list(map(ranked.index, table))]]
    bands = {"6-11": range(6, 12), "12-15": range(12, 16), "16-23": range(16, 24), "24-200": range(24, 201)}
    counts = {name: sum((drawn[size] for size in sizes), Counter()) for name, sizes in (bands | {"all": drawn}).items()}
    shares = {name: count["repeats"] / count["all"] for name, count in (counts | {"undrawn": by_rank_alone}).items()}
    print({name: f"{share:.2%}" for name, share in shares.items()}, f"mean spread {mean(spreads):.1f}")
    assert mean(spreads) < 6  # places between a table's best and worst, which is 3 at the least
    assert shares["24-200"] == 0
    assert shares["16-23"] < 0.03 and shares["6-11"] < 0.35
    assert shares["undrawn"] > 10 * shares["all"]


def test_a_place_is_worth_the_same_at_any_table():
    def scores(*places, forfeited=()):
        table = [Finish(place, forfeited=seat in forfeited) for seat, place in enumerate(places)]
        return [score(finish, table) for finish in table]

    assert scores(1, 2, 3) == [24, 12, 0]
    assert scores(1, 2, 3, 4) == [24, 16, 8, 0]
    assert scores(1, 2, 3, 4, 5) == [24, 18, 12, 6, 0]
    assert scores(1, 1, 3, 3, 3) == [21, 21, 6, 6, 6]
    assert scores(1, 2, 2, 4, forfeited=(0, 3)) == [0, 20, 20, 0]

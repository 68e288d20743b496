"""The seating of tournaments. `tests.bench.draws` draws every size."""

from engine.table.lobby import in_tables
from engine.tournament.standings import score
from engine.tournament.state import Finish
from tests.support.draws import judge

SIZES = range(4, 201)


def test_tables_are_of_four_wherever_they_can_be():
    sizes = {size: [len(table) for table in in_tables(range(size))] for size in SIZES}
    assert [sizes[size] for size in (4, 5, 6, 7, 9, 10)] == [[4], [5], [3, 3], [4, 3], [4, 5], [4, 3, 3]]
    for size, tables in sizes.items():
        assert sum(tables) == size and set(tables) <= {3, 4, 5}
        assert len(tables) - tables.count(4) <= 2


def test_everyone_is_seated_near_their_rank_and_meets_new_people():
    shares, _ = judge([*range(6, 28), 41, 62, 103, 200])
    assert shares["undrawn"] > 3 * shares["all"]  # most of these are small, where repeats cannot be avoided


def test_a_place_is_worth_the_same_at_any_table():
    def scores(*places, forfeited=()):
        table = [Finish(place, forfeited=seat in forfeited) for seat, place in enumerate(places)]
        return [score(finish, table) for finish in table]

    assert scores(1, 2, 3) == [24, 12, 0]
    assert scores(1, 2, 3, 4) == [24, 16, 8, 0]
    assert scores(1, 2, 3, 4, 5) == [24, 18, 12, 6, 0]
    assert scores(1, 1, 3, 3, 3) == [21, 21, 6, 6, 6]
    assert scores(1, 2, 2, 4, forfeited=(0, 3)) == [0, 20, 20, 0]

from datetime import UTC, date, datetime
from random import Random

import pytest

from engine.cards import DECK, in_order
from engine.puzzle.attempt import MOST_GRABS, Attempt, as_of, give_up, grab, undo
from engine.puzzle.days import Streak, closes_at, last_closed, streak_of, weekday
from engine.puzzle.difficulty import falls_to_sorting
from engine.puzzle.making import make_puzzle
from engine.puzzle.solving import fours_in, solution_of, solutions
from engine.refusal import Refused
from tests.support import puzzle_checker as checker
from tests.support.puzzles import FIRST_MONDAY, judge, make, rises

LAYOUT = tuple("JS 7C 9S AS 10C AD 3C 10S 4C KC 4S JH KS JC 10D 6C".split())  # noqa: SIM905
DECOY, WRONG = ("JS", "9S", "AS", "KS"), ("JS", "7C", "9S", "AD")
NOON = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
BEGUN = Attempt(FIRST_MONDAY, LAYOUT, NOON)


async def test_the_first_weeks_of_the_ten_year_check(tmp_path):
    layouts, _ = await make(tmp_path, 28)
    figures = judge(layouts)
    assert rises(figures["model"])
    assert figures["% sortable"][0] == 100
    assert rises(figures["careful solver"][::3])


def test_the_solver_and_the_checker_agree_on_random_pools():
    rng, seen = Random(1), set()
    for pool in (tuple(rng.sample(DECK, 16)) for _ in range(120)):
        found = list(solutions(fours_in(pool)))
        expected = checker.all_solutions(pool)
        assert len(found) == len(expected)
        assert {frozenset(map(frozenset, each)) for each in found} == expected
        sortable = len(found) == 1 and falls_to_sorting(pool, found[0])
        assert sortable == (len(found) == 1 and checker.falls_to_sorting(pool, *expected))
        seen.add((min(len(found), 2), sortable))
    assert seen == {(0, False), (1, False), (1, True), (2, False)}


def test_a_puzzle_follows_from_its_seed_and_avoids_used_pools():
    first = make_puzzle(b"one", FIRST_MONDAY)
    assert make_puzzle(b"one", FIRST_MONDAY) == first
    assert set(make_puzzle(b"two", FIRST_MONDAY)) != set(first)
    assert set(make_puzzle(b"one", FIRST_MONDAY, {in_order(first)})) != set(first)


def test_wrong_and_undone_grabs_count():
    attempt = grab(grab(BEGUN, WRONG, NOON), DECOY, NOON)
    assert len(attempt.pool) == 12
    attempt = undo(attempt, NOON)
    assert attempt.pool == LAYOUT
    for four in solution_of(LAYOUT):
        attempt = grab(attempt, four, NOON + 83)
    assert [each.fate for each in attempt.grabs] == ["wrong", "undone", *["kept"] * 4]
    assert (attempt.ending, attempt.seconds) == ("solved", 83)
    assert as_of(attempt, NOON + 10**6) == attempt


@pytest.mark.parametrize(
    ("code", "move"),
    [
        ("puzzle_needs_four", lambda: grab(BEGUN, ("JS", "JS", "9S", "AS"), NOON)),
        ("not_in_puzzle", lambda: grab(grab(BEGUN, DECOY, NOON), DECOY, NOON)),
        ("nothing_to_undo", lambda: undo(grab(BEGUN, WRONG, NOON), NOON)),
        ("puzzle_over", lambda: grab(give_up(BEGUN, NOON), DECOY, NOON)),
        ("puzzle_over", lambda: grab(BEGUN, DECOY, closes_at(BEGUN.day))),
    ],
)
def test_refusals(code, move):
    with pytest.raises(Refused, match=code):
        move()


def test_an_attempt_cannot_grow_without_end():
    attempt = BEGUN
    for _ in range(MOST_GRABS):
        attempt = grab(attempt, WRONG, NOON)
    assert attempt.ending == "out_of_grabs"


def test_a_date_closes_at_noon_utc_of_the_next():
    closing = datetime(2027, 1, 5, 12, tzinfo=UTC).timestamp()
    assert (weekday(FIRST_MONDAY), date.fromordinal(FIRST_MONDAY).weekday()) == (0, 0)
    assert closes_at(FIRST_MONDAY) == closing
    assert (last_closed(closing - 0.5), last_closed(closing)) == (FIRST_MONDAY - 1, FIRST_MONDAY)


@pytest.mark.parametrize(
    ("days", "current", "best"),
    [
        (".", 0, 0),
        ("xxx.", 3, 3),  # today is still to come
        ("xxx..", 3, 3),  # and can still bridge yesterday
        ("xxx...", 0, 3),
        ("xxx.x", 4, 4),
        ("xxx..x", 1, 3),
        ("x.x.x.x", 2, 2),
        ("x.xxxxx.x", 1, 6),
        ("x.xxxxxx.x", 8, 8),
    ],
)
def test_a_streak_forgives_one_day_in_a_week(days, current, best):
    solved = [FIRST_MONDAY + offset for offset, mark in enumerate(days) if mark == "x"]
    assert streak_of(solved, FIRST_MONDAY + len(days) - 1) == Streak(current, best)

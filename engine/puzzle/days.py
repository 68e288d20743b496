"""Dates, as days numbered like `date.toordinal`, and streaks of them."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

Day: TypeAlias = int

WEEK = 7
DAY_SECONDS = 86400
_UNIX_EPOCH: Day = 719163  # 1 January 1970
_FURTHEST_BEHIND = 12 * 3600  # no time zone is more seconds behind UTC


class Streak(Struct, frozen=True):
    current: int
    best: int


def weekday(day: Day) -> int:
    """0 for Monday, up to 6 for Sunday."""
    return (day - 1) % WEEK  # day 1 was a Monday


def closes_at(day: Day) -> float:
    """When the date is over in every time zone. Its attempts end then, and only then may it be practised."""
    return (day + 1 - _UNIX_EPOCH) * DAY_SECONDS + _FURTHEST_BEHIND


def last_closed(now: float) -> Day:
    """The latest date that is over in every time zone."""
    return int((now - _FURTHEST_BEHIND) // DAY_SECONDS) + _UNIX_EPOCH - 1


def streak_of(solved: Iterable[Day], today: Day) -> Streak:
    """Puzzles solved on consecutive dates. One missed date in a week is forgiven, and today is not yet missed."""
    length = best = 0
    last_solved = last_forgiven = 0  # day 0 is long before any puzzle

    def goes_on(day: Day) -> bool:
        missed = day - last_solved - 1
        return missed <= 0 or (missed == 1 and (day - 1) - last_forgiven >= WEEK)

    for day in sorted(solved):
        if not goes_on(day):
            length = last_forgiven = 0
        elif day - last_solved == 2:
            last_forgiven = day - 1
        length += 1
        last_solved = day
        best = max(best, length)
    return Streak(length if goes_on(today) else 0, best)

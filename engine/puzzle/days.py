"""Dates, as days numbered like `date.toordinal`, and streaks of them."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

Day: TypeAlias = int

WEEK = 7
DAY_SECONDS = 86400
_UNIX_EPOCH: Day = 719163
_FURTHEST_BEHIND = 12 * 3600  # of any time zone, from UTC


class Streak(Struct, frozen=True):
    current: int
    best: int


def weekday(day: Day) -> int:
    """0 for Monday, up to 6 for Sunday."""
    return (day - 1) % WEEK


def closes_at(day: Day) -> float:
    """When the date is over in every time zone. Its attempts end then, and only then may it be practised."""
    return (day + 1 - _UNIX_EPOCH) * DAY_SECONDS + _FURTHEST_BEHIND


def last_closed(now: float) -> Day:
    return int((now - _FURTHEST_BEHIND) // DAY_SECONDS) + _UNIX_EPOCH - 1


def streak_of(solved: Iterable[Day], today: Day) -> Streak:
    """Puzzles solved on consecutive dates. One missed date in a week is forgiven, and today is not yet missed."""
    length = best = last = forgiven = 0

    def goes_on(day: Day) -> bool:
        return day - last <= 1 or (day - last == 2 and day - 1 - forgiven >= WEEK)

    for day in sorted(solved):
        if not goes_on(day):
            length = forgiven = 0
        elif day - last == 2:
            forgiven = day - 1
        length, last = length + 1, day
        best = max(best, length)
    return Streak(length if goes_on(today) else 0, best)

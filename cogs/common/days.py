"""Dates in a server's time zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from engine.puzzle.days import Day


def day_at(moment: float, zone: ZoneInfo) -> Day:
    return datetime.fromtimestamp(moment, zone).toordinal()


def moment_of(day: Day, zone: ZoneInfo, hour: int = 0) -> float:
    """Returns the Unix time at which that hour of the day begins."""
    return datetime.fromordinal(day).replace(hour=hour, tzinfo=zone).timestamp()


def clock_in(zone: ZoneInfo, now: float) -> str:
    return f"{datetime.fromtimestamp(now, zone):%H:%M}"

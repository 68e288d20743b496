"""The buttons that lead to the daily puzzle, its list and its morning post, and which date a place is at."""

from datetime import datetime
from typing import Annotated, TypeAlias
from zoneinfo import ZoneInfo

from msgspec import Meta

from cogs.transport.clicks import Click
from engine.puzzle.days import Day

ClickedDay: TypeAlias = Annotated[int, Meta(ge=0, le=10**6)]


class OpenDaily(Click, frozen=True):
    """It opens today's puzzle as a new private message."""

    ID = "daily"


class ShowDailyList(Click, frozen=True):
    ID = "solvers"
    day: ClickedDay
    page: int = 0
    opens: int = 0  # 1 on another screen, which the list must not replace


class MorningClick(Click, frozen=True):
    """By itself, it shows the morning post's settings."""

    ID = "morning"


def day_at(moment: float, zone: ZoneInfo) -> Day:
    return datetime.fromtimestamp(moment, zone).toordinal()


def moment_of(day: Day, zone: ZoneInfo, hour: int = 0) -> float:
    return datetime.fromordinal(day).replace(hour=hour, tzinfo=zone).timestamp()

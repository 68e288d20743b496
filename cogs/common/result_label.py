"""A finished deal or match as one of an autocomplete's choices."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from data.language.names import printable


def result_label(finished_at: float, zone: ZoneInfo, seats: Iterable[tuple[str, int]]) -> str:
    """Gives the time and the scores. `seats` holds each player's name and points."""
    scores = ", ".join(f"{printable(name, 16)} {points}" for name, points in seats)
    return printable(f"{datetime.fromtimestamp(finished_at, zone):%Y-%m-%d %H:%M} · {scores}", 100)

"""A person's record against each level of the computer."""

from collections.abc import Iterable
from typing import get_args

from msgspec import Struct

from engine.rules import Level

LEVELS: tuple[Level, ...] = get_args(Level)  # the weakest first


class LevelRecord(Struct, frozen=True):
    level: Level
    played: int
    won: int


def strongest(levels: Iterable[Level]) -> Level:
    return max(levels, key=LEVELS.index)


def level_above(level: Level) -> Level | None:
    return None if level == LEVELS[-1] else LEVELS[LEVELS.index(level) + 1]


def strongest_beaten(records: Iterable[LevelRecord]) -> Level | None:
    beaten = [record.level for record in records if record.won]
    return strongest(beaten) if beaten else None


def level_due(records: Iterable[LevelRecord]) -> Level:
    """The level to offer next, which is the one above the strongest that has been beaten."""
    beaten = strongest_beaten(records)
    if beaten is None:
        return LEVELS[0]
    return level_above(beaten) or beaten

"""The three kinds of match that a lobby offers, and about how long a match takes."""

from math import sqrt
from typing import Literal, TypeAlias, get_args

from msgspec.structs import replace

from engine.options import DAY, ONE_DEAL_EACH, Options

Format: TypeAlias = Literal["one_deal", "deal_each", "day_a_move"]
FORMATS: tuple[Format, ...] = get_args(Format)

BRISK_MOVE_SECONDS = 10
BRISK_GRABAC_SECONDS = 60


def in_format(options: Options, chosen: Format) -> Options:
    """A brisk turn time that the host has typed is kept."""
    if chosen == "day_a_move":
        return replace(options, deals=1, turn_seconds=DAY)
    turn_seconds = options.turn_seconds if options.is_brisk else Options().turn_seconds
    return replace(options, deals=1 if chosen == "one_deal" else ONE_DEAL_EACH, turn_seconds=turn_seconds)


def format_of(options: Options) -> Format | None:
    return next((each for each in FORMATS if in_format(options, each) == options), None)


def expected_seconds(options: Options, seats: int) -> float:
    """A rough guide. People on a slow clock are taken to use half of it, and a day at most."""
    # Simulated deals have 23 turns with two players, 16 with four and 13 with six.
    turns = 32 / sqrt(seats)
    if options.is_brisk:
        one_deal = turns * BRISK_MOVE_SECONDS + BRISK_GRABAC_SECONDS
    else:
        one_deal = (turns + 1) * min(options.turn_time, DAY) / 2
    return one_deal * options.deals_for(seats)

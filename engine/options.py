"""What a host chooses for a table, and a server for its tables by default."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.rules import Rules

Language: TypeAlias = str  # the name of a catalogue, such as "sr"
GrabBy: TypeAlias = Literal["buttons", "reactions"]

ONE_DEAL_EACH = 0
MAX_DEALS = 22
CLOCK_OFF = 0
MIN_TURN_SECONDS = 15
MAX_TURN_SECONDS = 24 * 3600


class Options(Struct, frozen=True):
    deals: int = 1
    turn_seconds: int = 60
    grab_by: GrabBy = "buttons"
    rules: Rules = Rules()

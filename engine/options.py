"""What a host chooses for a table, and a server for its tables by default."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.rules import Rules

Language: TypeAlias = str  # the name of a catalogue, such as "sr"
GrabBy: TypeAlias = Literal["buttons", "reactions"]

DAY = 24 * 3600
ONE_DEAL_EACH = 0
MAX_DEALS = 22
CLOCK_OFF = 0
MIN_TURN_SECONDS = 15
MAX_TURN_SECONDS = DAY
LONGEST_TURN_SECONDS = 3 * DAY  # No turn lasts longer, even with the clock off.
BRISK_BELOW_SECONDS = 5 * 60


class Options(Struct, frozen=True):
    deals: int = 1
    turn_seconds: int = 60
    grab_by: GrabBy = "buttons"
    rules: Rules = Rules()
    friendly: bool = False  # A friendly match is not rated.

    @property
    def turn_time(self) -> int:
        """The seconds that a turn really lasts."""
        return LONGEST_TURN_SECONDS if self.turn_seconds == CLOCK_OFF else self.turn_seconds

    @property
    def is_brisk(self) -> bool:
        """Whether the players are expected to be watching, as opposed to dropping by for their turns."""
        return self.turn_time < BRISK_BELOW_SECONDS

    def deals_for(self, seats: int) -> int:
        return seats if self.deals == ONE_DEAL_EACH else self.deals

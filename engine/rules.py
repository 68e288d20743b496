"""House rules and the game's fixed numbers."""

from typing import Literal, TypeAlias

from msgspec import Struct

MIN_PLAYERS = 2
MAX_PLAYERS = 11  # a twelfth hand would leave no reserve
DRY_ROUNDS = 15  # rounds without a Sulundar before Grabac starts anyway

Ace: TypeAlias = Literal["both", "low", "high"]
OdzacarRule: TypeAlias = Literal["per_hand", "limited", "free", "off"]
GrabacStart: TypeAlias = Literal["empty", "late"]
Level: TypeAlias = Literal["easy", "normal", "hard"]


class Rules(Struct, frozen=True):
    ace: Ace = "both"
    odzacar: OdzacarRule = "per_hand"
    grabac_start: GrabacStart = "empty"

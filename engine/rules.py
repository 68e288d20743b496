"""House rules and the game's fixed numbers."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.cards import HAND_SIZE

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


def sulundars_until_grabac(reserve_size: int, rules: Rules) -> int:
    """Each Sulundar draws a new hand, and under `late` one more is played once the reserve is empty."""
    hands_to_draw = reserve_size // HAND_SIZE
    return hands_to_draw + 1 if rules.grabac_start == "late" else hands_to_draw

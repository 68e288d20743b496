"""The two events about time, which tables and tournaments both take."""

from msgspec import Struct


class TimePassed(Struct, frozen=True):
    """Whatever has fallen due is to happen."""


class Outage(Struct, frozen=True):
    """Nobody could be heard from `began_at` until now."""

    began_at: float
    clock_jump: float = 0  # The bot's clock was set forward by this much meanwhile, which is no time that passed.

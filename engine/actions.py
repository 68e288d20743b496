"""What players do. Each action encodes to its object in the game record."""

from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards


class _Action(Struct, frozen=True, gc=False, tag_field="do", tag=str.lower):
    pass


class Swap(_Action, frozen=True):
    seat: int
    give: Card
    take: Card


class Dalje(_Action, frozen=True):
    seat: int


class Sulundar(_Action, frozen=True):
    seat: int


class Odzacar(_Action, frozen=True):
    seat: int


class Give(_Action, frozen=True):
    """The card for the right-hand neighbour in an Odžačar."""

    seat: int
    card: Card


class Remont(_Action, frozen=True):
    seat: int
    cards: Cards


class Grab(_Action, frozen=True):
    seat: int
    cards: Cards


class Stop(_Action, frozen=True):
    """Time is called on Grabac."""


Move: TypeAlias = Swap | Dalje | Sulundar | Odzacar | Give | Remont | Grab
Action: TypeAlias = Move | Stop

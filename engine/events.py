"""What happened, as everyone at the table saw it. Only `Received` is for one seat's eyes."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards
from engine.combinations import Kind


class _Event(Struct, frozen=True, gc=False, array_like=True, tag=True):
    pass


class Swapped(_Event, frozen=True):
    seat: int
    give: Card
    take: Card


class Passed(_Event, frozen=True):
    seat: int


class Kept(_Event, frozen=True):
    """Dalje after a swap that completed the hand."""

    seat: int


class Declared(_Event, frozen=True):
    seat: int
    cards: Cards
    kind: Kind


class Called(_Event, frozen=True):
    seat: int


class Chose(_Event, frozen=True):
    """The seat has picked its card for the Odžačar."""

    seat: int


class Exchanged(_Event, frozen=True):
    """The cards of an Odžačar moved."""


class Received(_Event, frozen=True):
    """One seat's side of the exchange."""

    seat: int
    gave: Card
    got: Card


class Renewed(_Event, frozen=True):
    """A remont: `buried` went under the reserve in this order, and `drawn` took their places."""

    seat: int
    buried: Cards
    drawn: Cards


class GrabacBegan(_Event, frozen=True):
    cause: Literal["empty", "dry"]  # the reserve is empty, or `DRY_ROUNDS` have gone by without a Sulundar


class Grabbed(_Event, frozen=True):
    seat: int
    cards: Cards
    kind: Kind


class Fumbled(_Event, frozen=True):
    """A wrong grab."""

    seat: int
    cards: Cards


class Ended(_Event, frozen=True):
    cause: Literal["bare", "all_out", "time"]  # the pool has no combination, everyone is out, or time is called


Event: TypeAlias = (
    Swapped
    | Passed
    | Kept
    | Declared
    | Called
    | Chose
    | Exchanged
    | Received
    | Renewed
    | GrabacBegan
    | Grabbed
    | Fumbled
    | Ended
)

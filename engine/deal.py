"""The whole state of one deal, hidden cards included."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.actions import Action
from engine.cards import HAND_SIZE, Card, Cards, in_order
from engine.events import Event
from engine.rules import Rules

Phase: TypeAlias = Literal["turn", "remont", "odzacar", "grabac", "over"]


class PublicDeal(Struct, frozen=True, kw_only=True):
    """What everyone at the table can see of a deal."""

    rules: Rules
    dealer: int
    centre: Cards
    scores: tuple[int, ...]
    turn: int | None  # during a remont, the seat that plays after it
    phase: Phase = "turn"
    swapped: bool = False  # the seat on turn has completed its hand and owes a Sulundar or a Dalje
    passes: int = 0
    turns_ended: int = 0  # in this deal
    dry_turns: int = 0  # turns that have ended since the last Sulundar
    # The seats that have used their call of Odžačar. Under `per_hand` a seat gets it back with its next
    # Sulundar, and under the other house rules when a turn of its own ends.
    callers: frozenset[int] = frozenset()
    pool: Cards = ()
    out: frozenset[int] = frozenset()

    @property
    def seats(self) -> int:
        return len(self.scores)


class Deal(PublicDeal, frozen=True, kw_only=True):
    deck: Cards  # as it was dealt
    hands: tuple[Cards, ...]  # each sorted
    reserve: Cards  # top first
    given: tuple[Card | None, ...] = ()  # by seat, during an Odžačar
    actions: tuple[Action, ...] = ()
    events: tuple[Event, ...] = ()

    @property
    def awaited(self) -> tuple[int, ...]:
        """The seats without which play cannot go on. Grabac waits for nobody."""
        if self.phase == "odzacar":
            return tuple(seat for seat, card in enumerate(self.given) if card is None)
        if self.phase == "remont":
            return (self.dealer,)
        return () if self.turn is None else (self.turn,)


def new_deal(deck: Cards, seats: int, dealer: int, rules: Rules) -> Deal:
    dealt = seats * HAND_SIZE
    return Deal(
        rules=rules,
        dealer=dealer,
        deck=deck,
        hands=tuple(in_order(deck[start : start + HAND_SIZE]) for start in range(0, dealt, HAND_SIZE)),
        centre=deck[dealt : dealt + HAND_SIZE],
        reserve=deck[dealt + HAND_SIZE :],
        scores=(0,) * seats,
        turn=(dealer + 1) % seats,
    )

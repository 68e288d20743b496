"""A person's picks in Grabac. Picking is no move: only Grab, with exactly four cards picked, is one."""

from msgspec import Struct

from engine.cards import HAND_SIZE, Card, Cards


class Picks(Struct, frozen=True):
    cards: Cards = ()
    was_late: bool = False  # Someone else had taken a card of their last four.

    def toggled(self, card: Card) -> "Picks":
        """A tap picks a card, and a second tap puts it back."""
        if card in self.cards:
            return Picks(tuple(pick for pick in self.cards if pick != card))
        return Picks((*self.cards, card))

    @property
    def four(self) -> Cards | None:
        """What Grab takes. With fewer or more it puts them back at no cost, so a lost tap mends itself."""
        return self.cards if len(self.cards) == HAND_SIZE else None

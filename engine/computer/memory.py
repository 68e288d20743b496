"""What one seat can tell about the hidden cards from all that it has seen."""

from collections import deque
from typing import NamedTuple

from engine.cards import DECK, HAND_SIZE, Card, Cards, swapped
from engine.events import Declared, Kept, Passed, Received, Renewed, Swapped
from engine.view import View


class Choice(NamedTuple):
    """A rival's move, which says something about the hand that made it."""

    centre: Cards  # as it lay before the move; empty for a gift in an Odžačar
    gave: Card | None  # None for a pass
    got: Card | None


class Memory:
    """Exact with two players. With more, an Odžačar moves cards unseen, and `held` is a best guess."""

    def __init__(self, view: View, seat: int) -> None:
        self.held: list[list[Card]] = [[] for _ in range(view.seats)]  # by seat, oldest first
        self.choices: list[list[Choice]] = [[] for _ in range(view.seats)]  # made with the present hand
        self.complete: set[int] = set()  # seats that are known to hold a combination
        self._reserve: deque[Card | None] = deque([None] * (len(DECK) - HAND_SIZE * (view.seats + 1)))
        self._gone: set[Card] = set()
        self._replay(view)
        if view.swapped and view.turn is not None:
            self.complete.add(view.turn)
        self._forget(view.hand)
        self.held[seat] = list(view.hand)
        self.buried: Cards = tuple(card for card in self._reserve if card)  # the bottom of the reserve
        placed = self._gone.union(view.centre, self.buried, *self.held)
        self.unseen: Cards = tuple(card for card in DECK if card not in placed)

    def _replay(self, view: View) -> None:
        centre = _first_centre(view)
        for event in view.events:
            match event:
                case Swapped(seat, give, take):
                    self._chose(seat, Choice(centre, give, take))
                    self._forget((give,))
                    self._hold(seat, take)
                    centre = swapped(centre, take, give)
                case Passed(seat) if seat not in self.complete:
                    self._chose(seat, Choice(centre, None, None))
                case Kept(seat):
                    self.complete.add(seat)
                case Declared(seat, cards):
                    self._forget(cards)
                    self._gone.update(cards)
                    self.held[seat] = self._draw(HAND_SIZE)
                    self.choices[seat] = []
                    self.complete.discard(seat)
                case Received(seat, gave, got):
                    self._exchange(seat, gave, got)
                case Renewed(_, buried, drawn):
                    self._draw(len(drawn))
                    self._reserve.extend(buried)
                    centre = _replaced(centre, buried, drawn)

    def _exchange(self, seat: int, gave: Card, got: Card) -> None:
        seats = len(self.held)
        right = (seat - 1) % seats
        self._forget((gave, got))
        self.complete.clear()
        if seats == 2:
            self._chose(right, Choice((), got, gave))
        else:
            self.choices = [[] for _ in range(seats)]
            self.held = [cards[1 - HAND_SIZE :] for cards in self.held]
        self._hold(right, gave)

    def _chose(self, seat: int, choice: Choice) -> None:
        self.choices[seat].append(choice)
        self.complete.discard(seat)

    def _hold(self, seat: int, card: Card) -> None:
        self.held[seat] = [*self.held[seat], card][-HAND_SIZE:]

    def _forget(self, cards: Cards) -> None:
        self.held = [[card for card in hand if card not in cards] for hand in self.held]

    def _draw(self, count: int) -> list[Card]:
        drawn = [self._reserve.popleft() for _ in range(min(count, len(self._reserve)))]
        return [card for card in drawn if card]


def _first_centre(view: View) -> Cards:
    centre = view.centre
    for event in reversed(view.events):
        if isinstance(event, Swapped):
            centre = swapped(centre, event.give, event.take)
        elif isinstance(event, Renewed):
            centre = _replaced(centre, event.drawn, event.buried)
    return centre


def _replaced(centre: Cards, old: Cards, new: Cards) -> Cards:
    replacements = dict(zip(old, new, strict=True))
    return tuple(replacements.get(card, card) for card in centre)

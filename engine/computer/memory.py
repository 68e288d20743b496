"""What one seat can tell about the hidden cards from all that it has seen."""

from collections import deque
from typing import NamedTuple

from engine.cards import DECK, HAND_SIZE, Card, Cards, swapped
from engine.computer.outs import mask_of
from engine.events import Called, Declared, Kept, Passed, Received, Renewed, Swapped
from engine.view import View


class Choice(NamedTuple):
    """A rival's move, which says something about the hand that made it."""

    centre: Cards  # as it lay before the move; empty for a gift in an Odžačar
    gave: Card | None  # None for a pass or a call
    got: Card | None
    live: int  # the mask of the cards that were still in the game


class Stretch(NamedTuple):
    """A part of the deal in which no card moved unseen. An Odžačar among three or more players ends one."""

    held: list[set[Card]]  # by seat: the cards known to be in its hand at the end
    choices: list[list[Choice]]  # by seat: made with that hand
    drew: set[int]  # seats with a new hand, which owes nothing to the stretch before
    complete: set[int]  # seats that are known to hold a combination
    unseen: Cards  # the cards whose whereabouts are not known
    live: int  # the mask of the cards that are still in the game
    exchange: Received | None  # this seat's side of the Odžačar at the end


class Memory:
    """Holds only what is certain. With two players an Odžačar hides nothing, so there is one stretch."""

    def __init__(self, view: View, seat: int) -> None:
        self.seat = seat
        self.stretches: list[Stretch] = []
        self.calls = [0] * view.seats  # by seat: how often it has called Odžačar
        self.passes = [0] * view.seats  # by seat: how often it has passed when it could have called
        self._held: list[set[Card]] = [set() for _ in range(view.seats)]
        self._choices: list[list[Choice]] = [[] for _ in range(view.seats)]
        self._drew = set(range(view.seats))
        self._complete: set[int] = set()
        # None stands for a card that has never been seen.
        self._reserve: deque[Card | None] = deque([None] * (len(DECK) - HAND_SIZE * (view.seats + 1)))
        self._live = mask_of(DECK)
        self._centre, hands = _first_cards(view)
        self._held[seat] = set(hands.pop())
        self._replay(view, hands)
        if view.swapped and view.turn is not None:
            self._complete.add(view.turn)
        self._end_stretch(None)
        self.held = self.stretches[-1].held
        self.unseen = self.stretches[-1].unseen
        self.buried: Cards = tuple(card for card in self._reserve if card)  # the bottom of the reserve

    def _replay(self, view: View, own_hands: list[Cards]) -> None:
        one_call_per_hand = view.rules.odzacar == "per_hand"
        # These seats cannot call just now, so a pass of theirs says nothing about their liking for Odžačar.
        callers: set[int] = set()
        yet_to_move = set(range(view.seats)) if one_call_per_hand else set()
        for event in view.events:
            match event:
                case Swapped(seat, give, take):
                    self._chose(seat, self._centre, give, take)
                    self._centre = swapped(self._centre, take, give)
                case Passed(seat):
                    self._chose_nothing(seat)
                    if seat not in callers | yet_to_move:
                        self.passes[seat] += 1
                case Called(seat):
                    self._chose_nothing(seat)
                    self.calls[seat] += 1
                    callers.add(seat)
                case Kept(seat):
                    self._complete.add(seat)
                case Declared(seat, cards):
                    self._live -= mask_of(cards)
                    drawn = self._draw(HAND_SIZE)
                    self._held[seat] = set(own_hands.pop() if seat == self.seat else drawn)
                    self._choices[seat] = []
                    self._drew.add(seat)
                    self._complete.discard(seat)
                    callers.discard(seat)
                case Received():
                    self._exchange(event)
                case Renewed(_, buried, drawn_cards):
                    self._draw(len(drawn_cards))
                    self._reserve.extend(buried)
                    self._centre = _replaced(self._centre, buried, drawn_cards)
            if isinstance(event, Swapped | Passed):
                yet_to_move.discard(event.seat)
                if not one_call_per_hand:
                    callers.discard(event.seat)

    def _exchange(self, side: Received) -> None:
        seats = len(self._held)
        left, right = (self.seat + 1) % seats, (self.seat - 1) % seats
        hand = self._held[self.seat] - {side.gave} | {side.got}
        if left == right:  # with one rival, both cards are known
            self._chose(left, (), side.got, side.gave)
        else:
            self._held[left].add(side.got)
            self._end_stretch(side)
            # Only the neighbours' hands are still partly known, since any other card may have moved on.
            kept = self._held[left] - {side.got}
            self._held = [set() for _ in range(seats)]
            self._held[left] = kept
            self._held[right] = {side.gave}
            self._choices = [[] for _ in range(seats)]
            self._drew = set()
            self._complete = set()
        self._held[self.seat] = hand

    def _end_stretch(self, exchange: Received | None) -> None:
        placed = set(self._centre).union(filter(None, self._reserve), *self._held)
        unseen = tuple(card for card in DECK if self._live & mask_of((card,)) and card not in placed)
        self.stretches.append(
            Stretch(self._held, self._choices, self._drew, self._complete, unseen, self._live, exchange)
        )

    def _chose(self, seat: int, centre: Cards, gave: Card, got: Card) -> None:
        self._choices[seat].append(Choice(centre, gave, got, self._live))
        self._held[seat] = self._held[seat] - {gave} | {got}
        self._complete.discard(seat)

    def _chose_nothing(self, seat: int) -> None:
        if seat not in self._complete:
            self._choices[seat].append(Choice(self._centre, None, None, self._live))

    def _draw(self, count: int) -> list[Card]:
        drawn = [self._reserve.popleft() for _ in range(min(count, len(self._reserve)))]
        return [card for card in drawn if card]


def _first_cards(view: View) -> tuple[Cards, list[Cards]]:
    """Undoes the events to find the centre as it was dealt, and this seat's hands as drawn, the newest first."""
    centre, hands = view.centre, [view.hand]
    for event in reversed(view.events):
        match event:
            case Swapped(seat, give, take):
                centre = swapped(centre, give, take)
                if seat == view.seat:
                    hands[-1] = swapped(hands[-1], take, give)
            case Received(_, gave, got):
                hands[-1] = swapped(hands[-1], got, gave)
            case Declared(view.seat, cards):
                hands.append(cards)
            case Renewed(_, buried, drawn):
                centre = _replaced(centre, drawn, buried)
    return centre, hands


def _replaced(centre: Cards, old: Cards, new: Cards) -> Cards:
    replacements = dict(zip(old, new, strict=True))
    return tuple(replacements.get(card, card) for card in centre)

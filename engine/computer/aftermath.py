"""What a move leaves behind, for its player and for the rivals, as far as that player can tell."""

from itertools import combinations
from random import Random
from typing import NamedTuple

from engine.actions import Give, Move, Remont, Swap
from engine.cards import HAND_SIZE, Card, Cards, in_order, rank_of, suit_of, swapped, without
from engine.combinations import points_of, runs
from engine.computer.memory import Memory
from engine.computer.outs import completers, completing, mask_of
from engine.view import View

GUESSES = 400  # how many random hands stand for those that a rival may hold


class Interest(NamedTuple):
    """A rival's known cards, `held`, that go with `card`."""

    rival: int
    card: Card
    held: Cards


def hand_after(view: View, move: Move | None) -> Cards:
    if isinstance(move, Swap):
        return swapped(view.hand, move.give, move.take)
    return without(view.hand, move.card) if isinstance(move, Give) else view.hand


def centre_after(view: View, move: Move | None) -> Cards:
    """The centre after the move, without the cards that a remont has yet to turn up."""
    if isinstance(move, Swap):
        return swapped(view.centre, move.take, move.give)
    if isinstance(move, Remont):
        return tuple(card for card in view.centre if card not in move.cards)
    return view.centre


class Rivals:
    """What a seat's moves would offer the other players, judged by the cards that it knows them to hold."""

    def __init__(self, view: View, seat: int) -> None:
        memory = Memory(view, seat)
        self._view = view
        self._held = [in_order(cards) for cards in memory.held]
        self._unseen = memory.unseen
        self._in_turn = [(seat + step) % view.seats for step in range(1, view.seats)]
        self._wanted: dict[int, list[int]] = {}  # by rival: the mask of the outs of each guessed hand

    def denied(self, move: Move | None, other: Move | None) -> Interest | None:
        """What the other move would offer a rival, if that is more use to them than anything this move does."""
        by_move, by_other = self._offers(move), self._offers(other)
        withheld = self._most_useful([offer for offer in by_other if offer not in by_move])
        conceded = self._most_useful([offer for offer in by_move if offer not in by_other])
        if withheld and conceded and len(conceded.held) >= len(withheld.held):
            return None
        return withheld

    def collector(self) -> tuple[int, Cards] | None:
        """A rival who is known to have three cards of a combination, with those cards."""
        for rival in self._in_turn:
            for three in combinations(self._held[rival], HAND_SIZE - 1):
                if self._belong_together(three):
                    return rival, three
        return None

    def first_served(self, move: Move | None) -> int:
        """The rival who gets the card given in an Odžačar, or after any other move the next player."""
        return self._in_turn[-1] if isinstance(move, Give) else self._in_turn[0]

    def danger(self, move: Move | None) -> int:
        """The percentage of the hands that `first_served` may hold which the gift or a centre card completes."""
        rival = self.first_served(move)
        if rival not in self._wanted:
            rng, held = Random(0), self._held[rival]
            hands = ((*held, *rng.sample(self._unseen, HAND_SIZE - len(held))) for _ in range(GUESSES))
            self._wanted[rival] = [completers(hand, self._view.rules.ace)[0] for hand in hands]
        offered = mask_of(card for seat, card in self._offers(move) if seat == rival)
        return round(100 * sum(bool(wanted & offered) for wanted in self._wanted[rival]) / GUESSES)

    def _offers(self, move: Move | None) -> list[tuple[int, Card]]:
        """Each pair is a rival and a card that the move leaves within their reach."""
        if isinstance(move, Give):
            return [(self._in_turn[-1], move.card)]
        return [(rival, card) for rival in self._in_turn for card in centre_after(self._view, move)]

    def _most_useful(self, offers: list[tuple[int, Card]]) -> Interest | None:
        """The offer that goes with the most of its rival's known cards."""
        interests = (
            Interest(rival, card, held)
            for size in range(HAND_SIZE - 1, 0, -1)
            for rival, card in offers
            for held in combinations(self._held[rival], size)
            if self._belong_together((*held, card))
        )
        return next(interests, None)

    def _belong_together(self, cards: Cards) -> bool:
        """Whether these are a combination, three cards of one, or two of the same or neighbouring ranks."""
        ace, ranks = self._view.rules.ace, frozenset(map(rank_of, cards))
        if len(cards) == HAND_SIZE:
            return bool(points_of(cards, ace))
        if len(cards) == HAND_SIZE - 1:
            return len(set(map(suit_of, cards))) == 1 or bool(completing(cards, ace)[1])
        return len(ranks) == 1 or ranks in runs(ace)

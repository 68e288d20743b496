"""What a move leaves behind, for its player and for the rivals, as far as that player can tell."""

from itertools import combinations
from random import Random
from typing import NamedTuple

from engine.actions import Give, Move, Remont, Swap
from engine.cards import HAND_SIZE, Card, Cards, in_order, rank_of, suit_of, swapped, without
from engine.combinations import points_of, runs
from engine.computer.memory import Memory
from engine.computer.outs import completing, mask_of
from engine.view import View

GUESSES = 400  # at a rival's hand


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
    """Without the cards that a remont has yet to turn up."""
    if isinstance(move, Swap):
        return swapped(view.centre, move.take, move.give)
    return tuple(card for card in view.centre if not (isinstance(move, Remont) and card in move.cards))


def completers(view: View, hand: Cards) -> tuple[int, int]:
    """Masks of the cards that would make three cards, or four in one swap, worth a point, and worth two."""
    one = two = 0
    for three in combinations(hand, HAND_SIZE - 1):
        masks = completing(three, view.rules.ace)
        one, two = one | masks[0], two | masks[1]
    return one & ~mask_of(hand), two & ~mask_of(hand)


class Rivals:
    def __init__(self, view: View, seat: int) -> None:
        known = Memory(view, seat)
        self._view, self._held, self._unseen = view, [in_order(cards) for cards in known.held], known.unseen
        self._in_turn = [(seat + step) % view.seats for step in range(1, view.seats)]
        self._wanted: dict[int, list[int]] = {}

    def denied(self, move: Move | None, other: Move | None) -> Interest | None:
        """What the other move would offer a rival, if that is more use to them than anything this move does."""
        offered, instead = self._offers(move), self._offers(other)
        kept, given = (self._keenest([o for o in a if o not in b]) for a, b in ((instead, offered), (offered, instead)))
        return kept if kept and len(kept.held) > (len(given.held) if given else 0) else None

    def collector(self) -> tuple[int, Cards] | None:
        """A rival who is known to have three cards of a combination, with those cards."""
        for rival in self._in_turn:
            for three in combinations(self._held[rival], HAND_SIZE - 1):
                if self._belong_together(three):
                    return rival, three
        return None

    def first_served(self, move: Move | None) -> int:
        """Who gets the gift, or else the next player."""
        return self._offers(move)[0][0]

    def danger(self, move: Move | None) -> int:
        """The percentage of the hands that `first_served` may hold which the gift or a centre card completes."""
        rival = self.first_served(move)
        if rival not in self._wanted:
            rng, held = Random(0), self._held[rival]
            hands = ((*held, *rng.sample(self._unseen, HAND_SIZE - len(held))) for _ in range(GUESSES))
            self._wanted[rival] = [completers(self._view, hand)[0] for hand in hands]
        offered = mask_of(card for seat, card in self._offers(move) if seat == rival)
        return round(100 * sum(bool(wanted & offered) for wanted in self._wanted[rival]) / GUESSES)

    def _offers(self, move: Move | None) -> list[tuple[int, Card]]:
        if isinstance(move, Give):
            return [(self._in_turn[-1], move.card)]
        return [(rival, card) for rival in self._in_turn for card in centre_after(self._view, move)]

    def _keenest(self, offers: list[tuple[int, Card]]) -> Interest | None:
        interests = (
            Interest(rival, card, held)
            for size in range(HAND_SIZE - 1, 0, -1)
            for rival, card in offers
            for held in combinations(self._held[rival], size)
            if self._belong_together((*held, card))
        )
        return next(interests, None)

    def _belong_together(self, cards: Cards) -> bool:
        """A combination, three cards of one, or two of the same rank or neighbouring ones."""
        ace, ranks = self._view.rules.ace, frozenset(map(rank_of, cards))
        if len(cards) == HAND_SIZE:
            return bool(points_of(cards, ace))
        if len(cards) == HAND_SIZE - 1:
            return len(set(map(suit_of, cards))) == 1 or bool(completing(cards, ace)[1])
        return len(ranks) == 1 or ranks in runs(ace)

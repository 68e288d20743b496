"""Why one move is better than another, in facts that a person can check on the cards.

Hints and the report share these. Their words are in data/language/hints.py.
"""

from functools import cached_property
from itertools import combinations, product
from typing import Literal, TypeAlias

from msgspec import Struct

from engine.actions import Give, Grab, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import HAND_SIZE, Cards, in_order, suit_of, swapped, without
from engine.combinations import POINTS, Kind, kind_of, points_of
from engine.computer.memory import Memory
from engine.computer.outs import Outs, cards_in, completers, completing, mask_of
from engine.view import View

MATTERS = 0.03  # A smaller change in the chance to win is not worth a word.
MORE_OUTS = 3  # A smaller lead in outs is not what makes a move better.
MANY_OUTS = 8  # With fewer, a hand is not worth giving up a point or a call for.

# The comments name the fields of `Fact` that each claim fills. Outs are the cards in the game that complete a hand.
Claim: TypeAlias = Literal[
    "scores",  # `cards` are a combination of `kind`
    "completes",  # the swap makes them one
    "no_score",
    "breaks_up",  # `cards` were a combination, and the move parts with one of them
    "no_combination",  # a wrong grab
    "outs",  # `cards` stay, and have the outs `for_two` and `for_one`
    "no_outs",
    "outs_for_two",  # likewise, but only the outs that bring two points
    "no_outs_for_two",
    "sets_up",  # `card` stays in the centre, and completes the three `cards` that stay in the hand
    "no_set_up",  # none that stays there does
    "completes_rival",  # `rival` can get `card`, and is known to hold `cards`, which it completes
    "helps_rival",  # likewise, but it is only the third card of a combination
    "keeps_from_rival",  # `rival` cannot get `card`
    "neighbour_holds",  # `rival`, who gives to this seat in an Odžačar, is known to hold `card`, an out of `cards`
    "new_card",  # an Odžačar brings a card to `cards`, which have the outs `for_two` and `for_one`
    "waits",  # the move cannot score before the seat's next turn
]


class Fact(Struct, frozen=True):
    """Something that is true of one move in its position."""

    claim: Claim
    cards: Cards = ()
    kind: Kind | None = None
    for_two: Cards = ()
    for_one: Cards = ()
    card: Cards = ()  # one card, or none
    rival: int = 0


class Reason(Struct, frozen=True):
    """`move` is better than `other`, as a fact about each of them shows."""

    move: Move
    why: Fact
    other: Move
    why_not: Fact


class Hint(Struct, frozen=True):
    move: Move
    why: Fact | None = None  # None if nothing on the cards sets the move apart
    worse: tuple[Move, Fact] | None = None  # what it is compared with


Facts: TypeAlias = tuple[Fact, Fact]  # about the better move, and about the other


class Comparison:
    """Compares the moves of one position, by what its seat knows."""

    def __init__(self, view: View, seat: int) -> None:
        self._view = view
        self._seat = seat
        self._ace = view.rules.ace
        self._outs = Outs(view)

    @cached_property
    def known(self) -> list[Cards]:
        """By seat, the cards that this seat knows to be in its hand."""
        return [in_order(cards) for cards in Memory(self._view, self._seat).held]

    def points(self, move: Move) -> int:
        """What the move scores, counting the Sulundar that a swap allows."""
        return points_of(self._cards_after(move), self._ace) if isinstance(move, Swap | Sulundar | Grab) else 0

    def reason(self, move: Move, other: Move) -> Reason | None:
        """The plainest way in which `move` does better than `other`, if there is one."""
        facts = self._facts(move, other) if move != other else None
        return Reason(move, facts[0], other, facts[1]) if facts else None

    def score_of(self, move: Move) -> Fact:
        cards = self._cards_after(move)
        if self.points(move):
            return Fact("completes" if isinstance(move, Swap) else "scores", cards, kind_of(cards, self._ace))
        if isinstance(move, Grab):
            return Fact("no_combination", cards)
        if isinstance(move, Swap | Give) and Sulundar in self._view.legal:
            return Fact("breaks_up", self._view.hand)
        return Fact("no_score")

    def _facts(self, move: Move, other: Move) -> Facts | None:
        points, other_points = self.points(move), self.points(other)
        if points > other_points:
            return self.score_of(move), self.score_of(other)
        if isinstance(move, Grab) or isinstance(other, Odzacar):
            return None
        if points < other_points:
            return self._going_for_two(move, other)
        if isinstance(move, Odzacar):
            return self._calling() if Sulundar not in self._view.legal else None
        feeding = self._keeping_from_rival(move, other, HAND_SIZE - 1)
        if feeding or points:
            return feeding
        return (
            self._setting_up(move, other)
            or self._more_outs(move, other)
            or self._keeping_from_rival(move, other, HAND_SIZE - 2)
        )

    def _going_for_two(self, move: Move, other: Move) -> Facts | None:
        hopes = self._outs_for_two(self._cards_after(move))
        is_worth_it = self.points(other) == POINTS["suit"] and len(hopes.for_two) >= MANY_OUTS
        return (hopes, self.score_of(other)) if is_worth_it and not isinstance(move, Odzacar) else None

    def _calling(self) -> Facts | None:
        """A call is of use only to three cards that lack the fourth."""
        threes = [self._outs_of(three) for three in combinations(self._view.hand, HAND_SIZE - 1)]
        best = max(threes, key=_count)
        giver = (self._seat + 1) % self._view.seats
        for three in threes:
            for card in self.known[giver]:
                if card in three.for_two + three.for_one:
                    return Fact("neighbour_holds", three.cards, card=(card,), rival=giver), Fact("waits")
        if _count(best) < MANY_OUTS:
            return None
        return Fact("new_card", best.cards, for_two=best.for_two, for_one=best.for_one), Fact("waits")

    def _setting_up(self, move: Move, other: Move) -> Facts | None:
        waiting = self._completing_centre(move)
        if not waiting or self._completing_centre(other):
            return None
        threes = combinations(self._cards_after(move), HAND_SIZE - 1)
        three, card = max(product(threes, waiting), key=lambda pair: points_of((*pair[0], pair[1]), self._ace))
        return Fact("sets_up", three, card=(card,)), Fact("no_set_up", self._cards_after(other))

    def _more_outs(self, move: Move, other: Move) -> Facts | None:
        for outs_of in (self._outs_of, self._outs_for_two):
            own, others = outs_of(self._cards_after(move)), outs_of(self._cards_after(other))
            if _count(own) >= _count(others) + MORE_OUTS:
                return own, others
        return None

    def _keeping_from_rival(self, move: Move, other: Move, held: int) -> Facts | None:
        """The other move offers a rival a card that goes with `held` of their known cards, and this one does not."""
        offer = self._offer(other, held)
        if offer is None or any(self._offer(move, count) for count in range(held, HAND_SIZE)):
            return None
        return Fact("keeps_from_rival", card=offer.card, rival=offer.rival), offer

    def _offer(self, move: Move, held: int) -> Fact | None:
        rival = self._first_served(move)
        if rival == self._seat:
            return None
        for card in (move.card,) if isinstance(move, Give) else self._centre_after(move):
            for cards in combinations(self.known[rival], held):
                if self._belong_together((*cards, card)):
                    claim: Claim = "completes_rival" if held == HAND_SIZE - 1 else "helps_rival"
                    return Fact(claim, cards, card=(card,), rival=rival)
        return None

    def _first_served(self, move: Move) -> int:
        """The seat that is given the card in an Odžačar, and otherwise the next to swap."""
        view = self._view
        assert view.turn is not None
        if isinstance(move, Remont):
            return view.turn
        return (self._seat - 1 if isinstance(move, Give) else self._seat + 1) % view.seats

    def _belong_together(self, cards: Cards) -> bool:
        """Whether these are a combination, or three cards of one."""
        if len(cards) == HAND_SIZE:
            return bool(points_of(cards, self._ace))
        return len(set(map(suit_of, cards))) == 1 or bool(completing(cards, self._ace)[1])

    def _outs_of(self, cards: Cards) -> Fact:
        for_any, for_two = (mask & self._outs.live for mask in completers(cards, self._ace))
        if not for_any:
            return Fact("no_outs", cards)
        return Fact("outs", cards, for_two=cards_in(for_two), for_one=cards_in(for_any & ~for_two))

    def _outs_for_two(self, cards: Cards) -> Fact:
        for_two = self._outs_of(cards).for_two
        return Fact("outs_for_two" if for_two else "no_outs_for_two", cards, for_two=for_two)

    def _completing_centre(self, move: Move) -> Cards:
        wanted, _ = completers(self._cards_after(move), self._ace)
        return tuple(card for card in self._centre_after(move) if wanted & mask_of((card,)))

    def _cards_after(self, move: Move) -> Cards:
        """The hand after the move, or the cards of a grab."""
        match move:
            case Swap(_, give, take):
                return in_order(swapped(self._view.hand, give, take))
            case Give(_, card):
                return without(self._view.hand, card)
            case Grab(_, cards):
                return in_order(cards)
        return self._view.hand

    def _centre_after(self, move: Move) -> Cards:
        """It lacks the cards that a remont has yet to turn up."""
        centre = self._view.centre
        if isinstance(move, Swap):
            return swapped(centre, move.take, move.give)
        return tuple(card for card in centre if card not in move.cards) if isinstance(move, Remont) else centre


def _count(outs: Fact) -> int:
    return len(outs.for_two) + len(outs.for_one)

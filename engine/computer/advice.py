"""A move with a reason that is true of it. data/language/hints.py puts it into words."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.actions import Dalje, Give, Grab, Move, Odzacar, Sulundar, Swap
from engine.cards import swapped, without
from engine.combinations import POINTS, Kind, kind_of
from engine.computer.outs import Outs
from engine.computer.plain import best_swap, spare_card
from engine.view import View

Reason: TypeAlias = Literal[
    "scores",  # the cards are a combination of `kind`, worth `n`
    "completes",  # the swap makes one
    "more_outs",  # `n` cards would complete the hand after the swap, up from `instead`
    "keeps_outs",  # `n` cards would complete the three that stay, and no other gift leaves more points
    "blocks",  # the next player's chance to score is `n` percent, against `instead` after the obvious move
    "no_gain",  # no swap brings points or more outs
    "new_card",  # no swap completes the hand
    "looks_ahead",  # none of these: the move did best in the search
]


class Advice(Struct, frozen=True):
    move: Move
    reason: Reason
    n: int = 0
    instead: int = 0
    kind: Kind | None = None


def explain(view: View, move: Move) -> Advice:
    """The plainest reason for a move that the cards in sight can give."""
    outs, ace = Outs(view), view.rules.ace
    match move:
        case Sulundar() | Grab():
            if kind := kind_of(move.cards if isinstance(move, Grab) else view.hand, ace):
                return Advice(move, "scores", POINTS[kind], kind=kind)
        case Swap(_, give, take):
            hand = swapped(view.hand, give, take)
            if kind := kind_of(hand, ace):
                return Advice(move, "completes", POINTS[kind], kind=kind)
            if outs.count(hand) > outs.count(view.hand):
                return Advice(move, "more_outs", outs.count(hand), outs.count(view.hand))
        case Give(seat, card):
            kept, best = without(view.hand, card), without(view.hand, spare_card(view, seat).card)
            if outs.weighted(kept) == outs.weighted(best) > 0:
                return Advice(move, "keeps_outs", outs.count(kept))
        case Dalje(seat) if Sulundar not in view.legal:
            if best_swap(view, seat, view.centre) is None:
                return Advice(move, "no_gain")
        case Odzacar(seat) if Sulundar not in view.legal:
            swap = best_swap(view, seat, view.centre)
            if not (swap and kind_of(swapped(view.hand, swap.give, swap.take), ace)):
                return Advice(move, "new_card")
    return Advice(move, "looks_ahead")

"""A move with a reason that is true of the position. Hints and the report share these, in data/language/hints.py."""

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import Literal, TypeAlias

from msgspec import Struct

from engine.actions import Dalje, Give, Grab, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import HAND_SIZE, Card, Cards, without
from engine.combinations import POINTS, Kind, kind_of, points_of
from engine.computer.aftermath import Rivals, centre_after, hand_after
from engine.computer.outs import Outs, completers, mask_of
from engine.computer.plain import best_swap, normal
from engine.rules import sulundars_until_grabac
from engine.view import View

CLEARLY_SAFER = 5  # percentage points

# The comments name the fields of `Advice` that each reason fills. "Outs" are the cards in the game that would
# complete the hand. Unless a comment says otherwise, `instead` is what `n` would be after the other move.
Reason: TypeAlias = Literal[
    "scores",  # the cards are a combination of `kind`, worth `n`
    "completes",  # the swap makes one
    "goes_for_two",  # it passes up one point, and `n` cards would make the hand worth two
    "puts_off_grabac",  # the next Sulundar would start Grabac
    "blocks",  # it keeps `cards` from `rival`, who has picked up `held`
    "sets_up",  # `cards` stay in the centre, and would complete the hand
    "more_outs",  # `n` outs after the swap, up from `instead` as the hand stands
    "better_outs",  # `n` outs against `instead`
    "richer_outs",  # `n` outs for two points against `instead`
    "safer",  # the centre completes `n` percent of the hands that `rival` may hold, against `instead`
    "safer_gift",  # likewise for the card that is given
    "builds",  # taking `cards` from the centre next would leave `n` outs, more than the other move allows
    "keeps_outs",  # the three that stay have `n` outs, and no other three have more
    "disrupts",  # `rival` has picked up `held`, and must give a card
    "new_card",  # no swap completes the hand
    "shakes_up",  # any other call of Odžačar
    "brings_remont",  # everyone else has passed
    "no_gain",  # no swap brings points or more outs
    "no_use",  # neither buried card would complete the hand
    "keeps_three",  # they have `n` outs, though another three have more
    "starts_over",  # they have none
    "balances",  # anything else: `n` outs, and the centre completes `instead` percent of the hands of `rival`
]

FAINT_REASONS: tuple[Reason, ...] = "keeps_three", "starts_over", "balances"  # they describe more than they argue


class Advice(Struct, frozen=True):
    move: Move | None  # None is waiting, out of turn
    reason: Reason
    n: int = 0
    instead: int = 0
    kind: Kind | None = None
    cards: Cards = ()
    rival: int = 0
    held: Cards = ()


def obvious_move(view: View, seat: int) -> Move | None:
    """What the normal player would do, short of calling Odžačar."""
    move = normal(view, seat, Random(0))
    if isinstance(move, Odzacar):
        return Dalje(seat)
    return in_centre_order(view, move) if move else None


def in_centre_order(view: View, move: Move) -> Move:
    """The same move, but a remont names its cards in the order of the centre, as the search does."""
    if isinstance(move, Remont):
        return Remont(move.seat, tuple(card for card in view.centre if card in move.cards))
    return move


def explain(view: View, seat: int, move: Move | None, other: Move | None) -> Advice:
    """The plainest reason for `move` rather than `other`, or for `move` by itself if the two are the same."""
    cards = move.cards if isinstance(move, Grab) else hand_after(view, move)
    if isinstance(move, Sulundar | Grab | Swap) and (kind := kind_of(cards, view.rules.ace)):
        return Advice(move, "completes" if isinstance(move, Swap) else "scores", POINTS[kind], kind=kind)
    rivals = Rivals(view, seat)
    if isinstance(move, Odzacar):
        return _for_a_call(view, move, rivals)
    return next(_advantages(view, move, other, rivals), None) or _by_itself(view, move, rivals)


def _for_a_call(view: View, move: Odzacar, rivals: Rivals) -> Advice:
    if collector := rivals.collector():
        rival, held = collector
        return Advice(move, "disrupts", rival=rival, held=held)
    return Advice(move, "shakes_up" if _completing_centre(view, None) or Sulundar in view.legal else "new_card")


def _advantages(view: View, move: Move | None, other: Move | None, rivals: Rivals) -> Iterator[Advice]:
    """The ways in which the move does better than the other, the most telling first."""
    if move == other:
        return
    outs, outs_for_two = Outs(view).counts(hand_after(view, move))
    other_outs, other_outs_for_two = Outs(view).counts(hand_after(view, other))
    passed_up = points_of(hand_after(view, other), view.rules.ace) if isinstance(other, Swap | Sulundar) else 0
    if passed_up and sulundars_until_grabac(view.reserve_size, view.rules) == 1:
        yield Advice(move, "puts_off_grabac")
    if passed_up == POINTS["suit"] and outs_for_two:
        yield Advice(move, "goes_for_two", outs_for_two)
    denied = rivals.denied(move, other)
    blocks = Advice(move, "blocks", cards=(denied.card,), rival=denied.rival, held=denied.held) if denied else None
    if blocks and len(blocks.held) > 1:
        yield blocks
    waiting = _completing_centre(view, move)
    if waiting and not passed_up and not _completing_centre(view, other):
        yield Advice(move, "sets_up", cards=waiting)
    if outs > other_outs and not passed_up:
        yield Advice(move, "better_outs", outs, other_outs)
    if outs_for_two > other_outs_for_two and not passed_up:
        yield Advice(move, "richer_outs", outs_for_two, other_outs_for_two)
    danger, other_danger = rivals.danger(move), rivals.danger(other)
    if other_danger - danger >= CLEARLY_SAFER and isinstance(move, Give) == isinstance(other, Give):
        reason: Reason = "safer_gift" if isinstance(move, Give) else "safer"
        yield Advice(move, reason, danger, other_danger, rival=rivals.first_served(move))
    next_outs, next_card = _next_swap(view, move)
    other_next_outs, _ = _next_swap(view, other)
    if next_outs > max(other_next_outs, outs) and not passed_up:
        yield Advice(move, "builds", next_outs, cards=(next_card,))
    if blocks:  # a single known card is weak evidence, so this reason comes last
        yield blocks


def _by_itself(view: View, move: Move | None, rivals: Rivals) -> Advice:
    """What can be said of a move without comparing it with another."""
    outs = Outs(view).count(hand_after(view, move))
    before = Outs(view).count(view.hand)
    if isinstance(move, Give):
        if not outs:
            return Advice(move, "starts_over")
        most = max(Outs(view).count(without(view.hand, card)) for card in view.hand)
        return Advice(move, "keeps_outs" if outs == most else "keeps_three", outs)
    if isinstance(move, Swap) and outs > before:
        return Advice(move, "more_outs", outs, before)
    if Sulundar not in view.legal:
        if waiting := _completing_centre(view, move):
            return Advice(move, "sets_up", cards=waiting)
        if isinstance(move, Remont) and not _completing_centre(view, None):
            return Advice(move, "no_use")
        if isinstance(move, Dalje) and view.passes == view.seats - 1 and view.reserve_size:
            return Advice(move, "brings_remont")
        if isinstance(move, Dalje) and best_swap(view, move.seat, view.centre) is None:
            return Advice(move, "no_gain")
    return Advice(move, "balances", outs, rivals.danger(move), rival=rivals.first_served(move))


def _next_swap(view: View, move: Move | None) -> tuple[int, Card]:
    """The most outs that taking one more centre card could bring, and that card."""
    outs, threes = Outs(view), list(combinations(hand_after(view, move), HAND_SIZE - 1))
    return max((outs.count((*three, card)), card) for three in threes for card in centre_after(view, move))


def _completing_centre(view: View, move: Move | None) -> Cards:
    """The cards left in the centre that would complete the hand in one more swap."""
    wanted, _ = completers(hand_after(view, move), view.rules.ace)
    return tuple(card for card in centre_after(view, move) if wanted & mask_of((card,)))

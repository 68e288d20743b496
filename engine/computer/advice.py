"""A move with a reason that is true of the position. Hints and the report share these, in data/language/hints.py."""

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import Literal, TypeAlias

from msgspec import Struct

from engine.actions import Dalje, Give, Grab, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import HAND_SIZE, Card, Cards, without
from engine.combinations import POINTS, Kind, kind_of, points_of
from engine.computer.aftermath import Rivals, centre_after, completers, hand_after
from engine.computer.outs import Outs, mask_of
from engine.computer.plain import best_swap, normal
from engine.view import View

CLEARLY_SAFER = 5  # percentage points

# "Outs" are the cards in the game that would complete the hand. `instead` is `n` after the other move.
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
    return Dalje(seat) if isinstance(move, Odzacar) else move and in_centre_order(view, move)


def in_centre_order(view: View, move: Move) -> Move:
    """A remont with its cards named as the search names them."""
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
    return next(_over(view, move, other, rivals), None) or _by_itself(view, move, rivals)


def _for_a_call(view: View, move: Odzacar, rivals: Rivals) -> Advice:
    if collector := rivals.collector():
        return Advice(move, "disrupts", rival=collector[0], held=collector[1])
    return Advice(move, "shakes_up" if _completing_centre(view, None) or Sulundar in view.legal else "new_card")


def _over(view: View, move: Move | None, other: Move | None, rivals: Rivals) -> Iterator[Advice]:
    """Where the move does better than the other, the most telling first."""
    if move == other:
        return
    (outs, rich), (other_outs, other_rich) = _count_outs(view, move), _count_outs(view, other)
    passed_up = points_of(hand_after(view, other), view.rules.ace) if isinstance(other, Swap | Sulundar) else 0
    if passed_up and view.reserve_size == (0 if view.rules.grabac_start == "late" else HAND_SIZE):
        yield Advice(move, "puts_off_grabac")
    if passed_up == POINTS["suit"] and rich:
        yield Advice(move, "goes_for_two", rich)
    denied = rivals.denied(move, other)
    blocks = denied and Advice(move, "blocks", cards=(denied.card,), rival=denied.rival, held=denied.held)
    if blocks and len(blocks.held) > 1:
        yield blocks
    if (waiting := _completing_centre(view, move)) and not passed_up and not _completing_centre(view, other):
        yield Advice(move, "sets_up", cards=waiting)
    if outs > other_outs and not passed_up:
        yield Advice(move, "better_outs", outs, other_outs)
    if rich > other_rich and not passed_up:
        yield Advice(move, "richer_outs", rich, other_rich)
    danger, other_danger = rivals.danger(move), rivals.danger(other)
    if other_danger - danger >= CLEARLY_SAFER and isinstance(move, Give) == isinstance(other, Give):
        reason: Reason = "safer_gift" if isinstance(move, Give) else "safer"
        yield Advice(move, reason, danger, other_danger, rival=rivals.first_served(move))
    (reach, card), (other_reach, _) = _next_swap(view, move), _next_swap(view, other)
    if reach > max(other_reach, outs) and not passed_up:
        yield Advice(move, "builds", reach, cards=(card,))
    if blocks:
        yield blocks


def _by_itself(view: View, move: Move | None, rivals: Rivals) -> Advice:
    outs, before = _count_outs(view, move)[0], _count_outs(view, None)[0]
    if isinstance(move, Give):
        most = max(Outs(view).count(without(view.hand, card)) for card in view.hand)
        return Advice(move, "starts_over" if not outs else "keeps_outs" if outs == most else "keeps_three", outs)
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


def _count_outs(view: View, move: Move | None) -> tuple[int, int]:
    """Those for any points, and those for two."""
    live = Outs(view).live
    one, two = completers(view, hand_after(view, move))
    return (one & live).bit_count(), (two & live).bit_count()


def _next_swap(view: View, move: Move | None) -> tuple[int, Card]:
    """The most outs that taking one more centre card could bring, and that card."""
    outs, threes = Outs(view), list(combinations(hand_after(view, move), HAND_SIZE - 1))
    return max((outs.count((*three, card)), card) for three in threes for card in centre_after(view, move))


def _completing_centre(view: View, move: Move | None) -> Cards:
    wanted = completers(view, hand_after(view, move))[0]
    return tuple(card for card in centre_after(view, move) if wanted & mask_of((card,)))

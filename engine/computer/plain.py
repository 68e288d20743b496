"""The easy and the normal player: rules of thumb that look one swap ahead."""

from random import Random

from engine.actions import Dalje, Give, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import Cards, swapped, without
from engine.computer.outs import Outs
from engine.play import REMONT_SIZE
from engine.view import View

EASY_GLANCE = 2  # centre cards that the easy player looks at when it is careless
EASY_CARELESS = 0.75  # its share of careless moves
CALLS_WHEN_STUCK = 0.15  # the share of would-be passes that try an Odžačar first


def may_call(view: View) -> bool:
    """A computer calls at most once a turn, even where the house rules set no limit, so that a deal moves on."""
    return Odzacar in view.legal and view.seat not in view.callers


def easy(view: View, seat: int, rng: Random) -> Move | None:
    """Plays like `normal` in one move out of four, and carelessly otherwise."""
    if Sulundar in view.legal or seat not in view.awaited or rng.random() >= EASY_CARELESS:
        return normal(view, seat, rng)
    if view.phase == "odzacar":
        return Give(seat, rng.choice(view.hand))
    if view.phase == "remont":
        return Remont(seat, tuple(rng.sample(view.centre, REMONT_SIZE)))
    return _turn(view, seat, tuple(rng.sample(view.centre, EASY_GLANCE)), rng)


def normal(view: View, seat: int, rng: Random) -> Move | None:
    if Sulundar in view.legal:
        return Sulundar(seat)
    if seat not in view.awaited:
        return None
    if view.phase == "odzacar":
        return spare_card(view, seat)
    if view.phase == "remont":
        return _remont(view, seat)
    return _turn(view, seat, view.centre, rng)


def spare_card(view: View, seat: int) -> Give:
    """Give the card that leaves the most outs."""
    outs = Outs(view)
    return Give(seat, max(view.hand, key=lambda card: outs.weighted(without(view.hand, card))))


def best_swap(view: View, seat: int, noticed: Cards) -> Swap | None:
    """The swap for the most points, or else the most outs, unless the hand is as good already."""
    outs = Outs(view)
    hands = {Swap(seat, give, take): swapped(view.hand, give, take) for give in view.hand for take in noticed}
    best = max(hands, key=lambda swap: outs.worth(hands[swap]))
    return best if outs.worth(hands[best]) > outs.worth(view.hand) else None


def _turn(view: View, seat: int, noticed: Cards, rng: Random) -> Move:
    if swap := best_swap(view, seat, noticed):
        return swap
    return Odzacar(seat) if may_call(view) and rng.random() < CALLS_WHEN_STUCK else Dalje(seat)


def _remont(view: View, seat: int) -> Remont:
    """Bury the cards that would do the least for this hand."""
    outs = Outs(view)
    use = {take: max(outs.worth(swapped(view.hand, give, take)) for give in view.hand) for take in view.centre}
    return Remont(seat, tuple(sorted(view.centre, key=use.__getitem__)[:REMONT_SIZE]))

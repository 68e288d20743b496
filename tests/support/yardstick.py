"""The greedy player that the hard one is measured against.

It declares at once. It takes the swap that gives the most points, or else the most outs (cards still in
the game that would complete its hand in one swap, weighted by points), and passes when no swap improves
on its hand. It never calls Odžačar and gives the card that leaves the most outs. Its remont is random,
and so is its choice between equals.
"""

from random import Random

from engine.actions import Dalje, Give, Odzacar, Remont, Sulundar, Swap
from engine.cards import swapped, without
from engine.combinations import points_of
from engine.computer.outs import Outs
from engine.computer.plain import may_call


def greedy(view, seed):
    seat, hand = view.seat, view.hand
    if Sulundar in view.legal:
        return Sulundar(seat)
    if seat not in view.awaited:
        return None
    rng, outs = Random(f"{seed} {seat} {len(view.events)}"), Outs(view)
    if view.phase == "remont":
        return Remont(seat, tuple(rng.sample(view.centre, 2)))
    if view.phase == "odzacar":
        return Give(seat, max(rng.sample(hand, 4), key=lambda card: outs.weighted(without(hand, card))))
    swaps = rng.sample([(give, take) for give in hand for take in view.centre], 16)
    best = max(swaps, key=lambda swap: outs.worth(swapped(hand, *swap)))
    return Swap(seat, *best) if outs.worth(swapped(hand, *best)) > outs.worth(hand) else Dalje(seat)


def caller(view, seed):
    """The same player, but it calls Odžačar whenever it would pass and has not called on this turn."""
    move = greedy(view, seed)
    return Odzacar(view.seat) if isinstance(move, Dalje) and may_call(view) else move


def blind(view, seed):
    """The same player, but it opens its turn with an Odžačar whenever it may, unless it can score at once."""
    move = greedy(view, seed)
    if not isinstance(move, Swap | Dalje) or not may_call(view):
        return move
    scores = isinstance(move, Swap) and points_of(swapped(view.hand, move.give, move.take), view.rules.ace)
    return move if scores else Odzacar(view.seat)

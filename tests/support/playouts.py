"""Seeded players for the property tests, and the deals they play."""

from functools import cache
from itertools import product
from random import Random
from typing import get_args

from engine.actions import Dalje, Give, Grab, Odzacar, Remont, Stop, Sulundar, Swap
from engine.cards import shuffled
from engine.combinations import combinations_in, kind_of
from engine.deal import new_deal
from engine.play import MOVES, apply, obstacle
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Ace, GrabacStart, OdzacarRule, Rules

TABLE_SIZES = range(MIN_PLAYERS, MAX_PLAYERS + 1)
HOUSE_RULES = [Rules(*values) for values in product(*map(get_args, (Ace, OdzacarRule, GrabacStart)))]
_APPETITE = {Swap: 12, Dalje: 2, Sulundar: 8, Odzacar: 0.2, Give: 4, Remont: 1, Grab: 1}


def open_moves(deal):
    return [(seat, move) for seat in range(deal.seats) for move in MOVES if not obstacle(deal, seat, move)]


def with_cards(deal, seat, move, rng):
    """A legal action of this kind. Swaps complete the hand when they can, and most grabs are right."""
    hand, ace = deal.hands[seat], deal.rules.ace
    if move is Swap:
        swaps = list(product(hand, deal.centre))
        good = [(give, take) for give, take in swaps if kind_of((*set(hand) - {give}, take), ace)]
        return Swap(seat, *rng.choice(good or swaps))
    if move is Give:
        return Give(seat, rng.choice(hand))
    if move is Remont:
        return Remont(seat, tuple(rng.sample(deal.centre, 2)))
    if move is Grab:
        guess = tuple(rng.sample(deal.pool, 4))
        return Grab(seat, guess if rng.random() < 0.4 else next(combinations_in(deal.pool, ace)))
    return move(seat)


def eager(deal, rng):
    """Anything legal, by any seat; a pass invites the next, so that remonts happen at big tables too."""
    if deal.phase == "grabac" and rng.random() < 0.05:
        return Stop()
    if deal.phase == "turn" and deal.passes and rng.random() < 0.75:
        return Dalje(deal.turn)
    moves = open_moves(deal)
    (chosen,) = rng.choices(moves, [_APPETITE[move] for _, move in moves])
    return with_cards(deal, *chosen, rng)


def playout(seats, rules, player, seed):
    """The deal as dealt and after each action, for as long as it lasts."""
    rng = Random(seed)
    deal = new_deal(shuffled(rng), seats, rng.randrange(seats), rules)
    yield deal
    while deal.phase != "over":
        deal = apply(deal, player(deal, rng))
        yield deal


@cache
def deals_for(seats):
    """One whole deal under each set of house rules."""
    return [list(playout(seats, rules, eager, f"{seats} {rules}")) for rules in HOUSE_RULES]

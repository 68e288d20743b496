"""Deals for the report to judge, and mistakes to plant in them."""

from itertools import pairwise
from random import Random

from engine.actions import Dalje, Give, Grab, Sulundar, Swap
from engine.cards import shuffled, swapped
from engine.combinations import points_of
from engine.deal import new_deal
from engine.play import apply
from engine.rules import Rules
from engine.view import view_of
from tests.support.chances import raced
from tests.support.computers import player, positions

CARELESS_SHARE = 0.3


def careless(view, seed):
    """The normal player, but three turns or gifts in ten are any legal swap, pass or card."""
    rng = Random(f"careless {seed} {len(view.events)}")
    moves = [*swaps(view), Dalje(view.seat)] if Swap in view.legal else gifts(view)
    return rng.choice(moves) if moves and rng.random() < CARELESS_SHARE else player("normal")(view, seed)


def studied(style, seats, name):
    """Every state of a deal in which seat 0 plays in this style against normal players, and grabs as easy does."""
    rng = Random(name)
    start, seed = new_deal(shuffled(rng), seats, rng.randrange(seats), Rules()), rng.getrandbits(32)
    student = careless if style == "careless" else player(style)
    states = list(positions(start, [student, *[player("normal")] * (seats - 1)], seed))
    paces = dict.fromkeys(range(seats), "normal" if style == "normal" else "easy")
    return [*states, *raced(states[-1], paces, seed)]


def swaps(view):
    """With the points that each makes."""
    pairs = [(give, take) for give in view.hand for take in view.centre if Swap in view.legal]
    return {Swap(view.seat, *pair): points_of(swapped(view.hand, *pair), view.rules.ace) for pair in pairs}


def gifts(view):
    return [Give(view.seat, card) for card in view.hand if Give in view.legal]


def blunders(deal, rng):
    """The kind of blunder that is open to seat 0, and the moves that commit it."""
    view = view_of(deal, 0)
    if Grab in view.legal:
        guesses = (tuple(rng.sample(view.pool, 4)) for _ in range(3))
        return "wrong_grab", [Grab(0, cards) for cards in guesses if not points_of(cards, view.rules.ace)]
    held, options = points_of(view.hand, view.rules.ace), swaps(view)
    idle = [swap for swap, points in options.items() if not points]
    if held == 2:
        return "breaks_up_two_points", gifts(view) + idle
    if not held and (most := max(options.values(), default=0)):
        return f"passes_over_a_swap_for_{most}", [*idle, Dalje(0)]
    return None, []


def with_a_blunder(states, rng):
    """For each kind of blunder that is open at some point: that kind, its index, and the deal just after it."""
    open_to = {}
    for before, after in pairwise(states):
        deal = _next_choice(before) if after.actions[-1] == Sulundar(0) else before
        kind, moves = blunders(deal, rng)
        if moves:
            open_to.setdefault(kind, []).append((deal, rng.choice(moves)))
    for kind, chances in open_to.items():
        deal, move = rng.choice(chances)
        yield kind, len(deal.actions), apply(deal, move)


def _next_choice(deal):
    """Where seat 0 next has to part with a card or pass, if it keeps its combination instead of declaring it."""

    def sitting_on_it(view, seed):
        return Dalje(0) if Dalje in view.legal else None

    for state in positions(deal, [sitting_on_it, *[player("normal")] * (deal.seats - 1)], 0):
        if 0 in state.awaited and not (state.swapped and state.phase == "turn"):
            return state
    return deal

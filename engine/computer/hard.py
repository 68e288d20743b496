"""The hard player: which moves it weighs, and how the search's choice becomes a move."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import TypeAlias

from engine.actions import Dalje, Give, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import HAND_SIZE, in_order, swapped
from engine.combinations import POINTS, points_of
from engine.computer.outs import Outs
from engine.computer.plain import may_call
from engine.computer.search import Plan, Search
from engine.events import Declared, Event, Kept, Passed, Renewed, Swapped
from engine.play import REMONT_SIZE
from engine.view import View

# Each plan of the search, with the move that it stands for. None is waiting, which a seat may do out of turn.
Plans: TypeAlias = dict[Plan, Move | None]

FREE_TURNS = 3  # after this many turns of its own without a Sulundar or a remont, it swaps only to improve its hand
LONG_LULL = 5  # after this many rounds without a Sulundar, it only tries to move the deal on


def hard(view: View, seat: int, seed: int) -> Move | None:
    """The move that the search likes best."""
    options = allowed_plans(view, seat)
    plans = list(options)
    return options[plans[0] if len(plans) == 1 else Search(view, seat, seed).best(plans)]


def legal_plans(view: View, seat: int) -> Plans:
    """Every move of an awaited seat. A remont names its cards in the order of the centre."""
    options: Plans = {Plan(Sulundar): Sulundar(seat)} if Sulundar in view.legal else {}
    if Remont in view.legal:
        for first, second in combinations(range(HAND_SIZE), REMONT_SIZE):
            options[Plan(Remont, first, second)] = Remont(seat, (view.centre[first], view.centre[second]))
    if Give in view.legal:
        options |= {Plan(Give, place): Give(seat, card) for place, card in enumerate(in_order(view.hand))}
    if Swap in view.legal:
        options |= _turns(view, seat)
    if Dalje in view.legal:
        options[Plan(Dalje)] = Dalje(seat)
    if Odzacar in view.legal:
        options |= _calls(seat)
    return options


def allowed_plans(view: View, seat: int) -> Plans:
    """The legal plans, less those that are plainly bad or that would hold up the deal."""
    points = points_of(view.hand, view.rules.ace)
    if Remont in view.legal or (Give in view.legal and not points):
        return legal_plans(view, seat)
    declare: Plans = {Plan(Sulundar): Sulundar(seat)} if points else {}
    if Swap in view.legal and _is_a_long_lull(view):
        return _plans_in_a_long_lull(view, seat, declare)
    if Swap in view.legal:
        # Idle swaps could put off a remont until the deal runs dry.
        may_idle = len(list(_own_turns(view, seat))) < FREE_TURNS
        turns = _turns(view, seat) if may_idle else _improving_turns(view, seat)
        calls = _calls(seat) if may_call(view) and not points else {}
        return {**declare, **turns, **calls}
    if Give in view.legal or points > POINTS["suit"]:
        return declare
    # A one-point hand may be worth keeping, to make two of it. Once kept, it waits for the next turn.
    if seat in view.awaited:
        return {**declare, Plan(Dalje): Dalje(seat)}
    if isinstance(next(_own_turns(view, seat), None), Kept):
        return {Plan(None): None}
    return {**declare, Plan(None): None}


def _calls(seat: int) -> Plans:
    """A call of Odžačar has one plan for each card that might then be given."""
    return {Plan(Odzacar, place): Odzacar(seat) for place in range(HAND_SIZE)}


def _is_a_long_lull(view: View) -> bool:
    return view.dry_turns >= LONG_LULL * view.seats


def _turns(view: View, seat: int) -> Plans:
    """Every swap, and the pass."""
    pairs = product(enumerate(in_order(view.hand)), enumerate(view.centre))
    swaps: Plans = {Plan(Swap, place, spot): Swap(seat, give, take) for (place, give), (spot, take) in pairs}
    return {**swaps, Plan(Dalje): Dalje(seat)}


def _improving_turns(view: View, seat: int) -> Plans:
    """A pass, and the swaps that improve the hand."""
    outs = Outs(view)
    now = outs.worth(view.hand)
    return {
        plan: move
        for plan, move in _turns(view, seat).items()
        if not isinstance(move, Swap) or outs.worth(swapped(view.hand, move.give, move.take)) > now
    }


def _plans_in_a_long_lull(view: View, seat: int, declare: Plans) -> Plans:
    """Score if that is possible. Otherwise do not stand in the way of a remont for more than one turn."""
    turns = _improving_turns(view, seat)
    scoring = {
        plan: move
        for plan, move in turns.items()
        if isinstance(move, Swap) and points_of(swapped(view.hand, move.give, move.take), view.rules.ace)
    }
    if declare or scoring:
        return {**declare, **scoring}
    if view.passes and any(_own_turns(view, seat)):
        return {Plan(Dalje): Dalje(seat)}
    return turns


def _own_turns(view: View, seat: int) -> Iterator[Event]:
    """What this seat has done on its turns since the last Sulundar or remont, newest first."""
    for event in reversed(view.events):
        if isinstance(event, Declared | Renewed):
            return
        if isinstance(event, Swapped | Passed | Kept) and event.seat == seat:
            yield event

"""The hard player: which moves it weighs, and how the search's choice becomes a move or a hint."""

from collections.abc import Collection, Iterator
from itertools import combinations, product

from engine.actions import Dalje, Give, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import HAND_SIZE, in_order, swapped
from engine.combinations import POINTS, points_of
from engine.computer.outs import Outs
from engine.computer.plain import may_call, may_call_after_turn
from engine.computer.search import Plan, Search
from engine.computer.tables import Array
from engine.events import Declared, Event, Kept, Passed, Renewed, Swapped
from engine.play import REMONT_SIZE, call_obstacle, end_turn
from engine.view import View

PATIENCE = 3  # own turns since a Sulundar or a remont
LONG_LULL = 5  # rounds since a Sulundar
LAYOUTS = 256  # that `weigh` plays each move out in, unless told


def hard(view: View, seat: int, seed: int, *, may_call_next: bool) -> Move | None:
    """With `may_call_next`, a move may be chosen for the Odžačar that it prepares."""
    options = _options(view, seat)
    if may_call_next and not _is_a_long_lull(view):
        options |= _followed_by_a_call(view, seat, options)
    plans = list(options)
    return options[plans[0] if len(plans) == 1 else Search(view, seat, seed).best(plans)]


def weigh(
    view: View,
    seat: int,
    seed: int,
    moves: Collection[Move | None] | None = None,
    layouts: int = LAYOUTS,
    *,
    before_a_call: Move | None = None,
) -> dict[Move | None, Array]:
    """The seat's chance to win after each legal move, or each of `moves`, in each imagined layout.

    For any view of that seat before Grabac. None is waiting, which a seat that is not awaited may do. A
    remont names its cards in the order of the centre. There are at most `search.WORLDS` layouts.

    All moves meet the same layouts, so with `gap = chances[a] - chances[b]` the difference is `gap.mean()`
    and its standard error `gap.std() / len(gap) ** 0.5`. Another seed gives an independent sample.

    These are the values that `hard` goes by, so a call of Odžačar is `search.CALL_COST` below its chance.
    But `hard` chooses only among `candidates`. The move `before_a_call` counts together with an Odžačar
    straight after it, if that makes it better.
    """
    options = {plan: move for plan, move in _legal(view, seat).items() if moves is None or move in moves}
    preparing = {plan: move for plan, move in options.items() if move == before_a_call}
    options |= _followed_by_a_call(view, seat, preparing)
    results = Search(view, seat, seed).chances(list(options), layouts)
    # A call has a plan for each card that might be given, and the best comes last.
    return dict(sorted(zip(options.values(), results, strict=True), key=lambda pair: pair[1].mean()))


def candidates(view: View, seat: int) -> set[Move | None]:
    """The moves that `hard` allows itself: none that would hold up the deal."""
    return set(_options(view, seat).values())


def _legal(view: View, seat: int) -> dict[Plan, Move | None]:
    options: dict[Plan, Move | None] = {Plan(Sulundar): Sulundar(seat)} if Sulundar in view.legal else {}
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
    if seat not in view.awaited:
        options[Plan(None)] = None
    return options


def _options(view: View, seat: int) -> dict[Plan, Move | None]:
    points = points_of(view.hand, view.rules.ace)
    if Remont in view.legal or (Give in view.legal and not points):
        return _legal(view, seat)
    declare: dict[Plan, Move | None] = {Plan(Sulundar): Sulundar(seat)} if points else {}
    if Swap in view.legal and _is_a_long_lull(view):
        return _ending_lull(view, seat, declare)
    if Swap in view.legal:
        # Idle swaps could put off a remont until the deal runs dry.
        turns = _turns(view, seat) if len(list(_own_turns(view, seat))) < PATIENCE else _not_idle(view, seat)
        return {**declare, **turns, **(_calls(seat) if may_call(view) and not points else {})}
    if may_call_after_turn(view) and not points and not _is_a_long_lull(view):
        return {Plan(None): None, **_calls(seat)}
    if Give in view.legal or points > POINTS["suit"]:
        return declare
    # A one-point hand may be worth keeping, to make two of it. Once kept, it waits for the next turn.
    if seat in view.awaited:
        return {**declare, Plan(Dalje): Dalje(seat)}
    if isinstance(next(_own_turns(view, seat), None), Kept):
        return {Plan(None): None}
    return {**declare, Plan(None): None}


def _calls(seat: int) -> dict[Plan, Move | None]:
    return {Plan(Odzacar, place): Odzacar(seat) for place in range(HAND_SIZE)}


def _followed_by_a_call(view: View, seat: int, options: dict[Plan, Move | None]) -> dict[Plan, Move | None]:
    """Those swaps and passes after which the seat could call Odžačar, each with that call."""
    if Swap not in view.legal or call_obstacle(end_turn(view), seat):
        return {}
    brings_remont = view.passes == view.seats - 1
    kinds = (Swap,) if brings_remont else (Swap, Dalje)
    return {plan._replace(then_calls=True): move for plan, move in options.items() if plan.kind in kinds}


def _is_a_long_lull(view: View) -> bool:
    return view.dry_turns >= LONG_LULL * view.seats


def _turns(view: View, seat: int) -> dict[Plan, Move]:
    pairs = product(enumerate(in_order(view.hand)), enumerate(view.centre))
    swaps = {Plan(Swap, place, spot): Swap(seat, give, take) for (place, give), (spot, take) in pairs}
    return {**swaps, Plan(Dalje): Dalje(seat)}


def _not_idle(view: View, seat: int) -> dict[Plan, Move]:
    """A pass, and the swaps that improve the hand."""
    outs = Outs(view)
    now = outs.worth(view.hand)
    return {
        plan: move
        for plan, move in _turns(view, seat).items()
        if not isinstance(move, Swap) or outs.worth(swapped(view.hand, move.give, move.take)) > now
    }


def _ending_lull(view: View, seat: int, declare: dict[Plan, Move | None]) -> dict[Plan, Move | None]:
    """Score if that is possible. Otherwise do not stand in the way of a remont for more than one turn."""
    turns = _not_idle(view, seat)
    scoring = {
        plan: move
        for plan, move in turns.items()
        if isinstance(move, Swap) and points_of(swapped(view.hand, move.give, move.take), view.rules.ace)
    }
    if declare or scoring:
        return {**declare, **scoring}
    return {Plan(Dalje): Dalje(seat)} if view.passes and any(_own_turns(view, seat)) else {**turns}


def _own_turns(view: View, seat: int) -> Iterator[Event]:
    """What this seat has done on its turns since the last Sulundar or remont, newest first."""
    for event in reversed(view.events):
        if isinstance(event, Declared | Renewed):
            return
        if isinstance(event, Swapped | Passed | Kept) and event.seat == seat:
            yield event

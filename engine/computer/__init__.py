"""Computer players. Each answer depends on a view, a level and a seed, and on nothing else."""

from collections.abc import Mapping
from random import Random

from engine.actions import Grab, Move, Sulundar
from engine.computer import grabbing, plain
from engine.computer.advice import Advice, explain, obvious_move
from engine.deal import Deal
from engine.rules import Level
from engine.view import View, view_of

__all__ = ["Advice", "advise", "decide", "first_grab", "has_a_say", "plan_grab"]


def has_a_say(view: View) -> bool:
    """Whether `decide` may return a move."""
    return view.seat in view.awaited or Sulundar in view.legal or plain.may_call_after_turn(view)


def decide(view: View, level: Level, seed: int) -> Move | None:
    """This seat's move before Grabac. None only if the seat is not awaited and has nothing to call."""
    if level == "hard":
        return _searched(view, seed, may_call_next=True)
    if view.seat is None or not has_a_say(view):
        return None
    player = plain.easy if level == "easy" else plain.normal
    return player(view, view.seat, _rng(view, seed))


def plan_grab(view: View, level: Level, seed: int) -> tuple[float, Grab] | None:
    """The seconds until this seat's next grab, and that grab. None if it may not grab."""
    if view.seat is None or Grab not in view.legal:
        return None
    rng = _rng(view, seed)
    cards = grabbing.pick(view, level, rng)
    return (rng.uniform(*grabbing.SECONDS[level]), Grab(view.seat, cards)) if cards else None


def first_grab(deal: Deal, levels: Mapping[int, Level], seed: int) -> tuple[float, Grab] | None:
    """The seconds and the grab of whichever of these seats is the fastest."""
    plans = [plan_grab(view_of(deal, seat), level, seed) for seat, level in levels.items()]
    return min(filter(None, plans), key=lambda plan: plan[0], default=None)


def advise(view: View, seed: int) -> Advice | None:
    """The hard player's move with a reason. None if there is nothing to do now.

    A hint names one move, so that move must be good without an Odžačar to follow it.
    """
    if plan := plan_grab(view, "hard", seed):
        _, grab = plan
        return explain(view, grab.seat, grab, grab)
    move = _searched(view, seed, may_call_next=False)
    if move is None:
        return None
    return explain(view, move.seat, move, obvious_move(view, move.seat))


def _searched(view: View, seed: int, *, may_call_next: bool) -> Move | None:
    if view.seat is None or not has_a_say(view):
        return None
    from engine.computer.hard import hard  # brings in NumPy, which only the worker process should load

    return hard(view, view.seat, _rng(view, seed).getrandbits(64), may_call_next=may_call_next)


def _rng(view: View, seed: int) -> Random:
    """The generator differs by seat and by move, so that a caller may keep one seed for a whole deal."""
    return Random(f"{seed} {view.seat} {len(view.events)}")

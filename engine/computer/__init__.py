"""Computer players. Each answer depends on a view, a level and a seed, and on nothing else."""

from collections.abc import Mapping
from random import Random

from engine.actions import Grab, Move, Sulundar
from engine.computer import grabbing, plain
from engine.computer.advice import Comparison, Hint
from engine.deal import Deal
from engine.rules import Level
from engine.view import View, view_of

__all__ = ["advise", "decide", "first_grab", "has_a_say", "plan_grab"]


def has_a_say(view: View) -> bool:
    """Whether `decide` may return a move."""
    return view.seat in view.awaited or Sulundar in view.legal


def decide(view: View, level: Level, seed: int) -> Move | None:
    """This seat's move before Grabac. None only if the seat is not awaited and has nothing to call."""
    if view.seat is None or not has_a_say(view):
        return None
    if level == "hard":
        from engine.computer.hard import hard  # brings in NumPy, which only the worker process should load

        return hard(view, view.seat, _rng(view, seed).getrandbits(64))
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


def advise(view: View) -> Hint | None:
    """None if there is nothing to do now."""
    seat = view.seat
    if seat is None:
        return None
    if seat not in view.awaited:
        # Grabac waits for nobody, and out of turn there is only a Sulundar to suggest.
        plan = plan_grab(view, "hard", 0)
        move = plan[1] if plan else decide(view, "normal", 0)
        return Hint(move, Comparison(view, seat).score_of(move)) if move else None
    from engine.computer.coach import Coach  # brings in NumPy, which only the worker process should load

    return Coach(view, seat).hint()


def _rng(view: View, seed: int) -> Random:
    """The generator differs by seat and by move, so that a caller may keep one seed for a whole deal."""
    return Random(f"{seed} {view.seat} {len(view.events)}")

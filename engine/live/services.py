"""What anything that runs is given, since the engine has no time or randomness of its own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from random import Random

from engine import computer
from engine.actions import Move
from engine.live.background import Background
from engine.live.clock import Clock
from engine.rules import Level
from engine.view import View


async def decide_here(view: View, level: Level, seed: int) -> Move | None:
    """A computer's move, worked out in this process."""
    return computer.decide(view, level, seed)


@dataclass
class Services:
    clock: Clock
    rng: Random
    decide: Callable[[View, Level, int], Awaitable[Move | None]] = decide_here
    background: Background = field(default_factory=Background)

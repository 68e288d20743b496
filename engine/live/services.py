"""What running tables are given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from random import Random

from engine import computer
from engine.actions import Move
from engine.live.background import Background
from engine.live.clock import Clock
from engine.rules import Level
from engine.table.state import Table
from engine.view import View


class Store:
    """As it stands here, it keeps nothing."""

    async def save(self, before: Table, after: Table, notes: bytes) -> Table:
        """Commit a step with the results that it finishes, and return the table with what those did to ratings."""
        return after


class Link:
    """How well a table's players can be reached. As it stands here, they always can be."""

    def is_up(self, table: Table) -> bool:
        """If not, the table rests."""
        return True

    def is_full(self, *, solo: bool) -> bool:
        """Whether another table would be at the cost of the running ones."""
        return False

    def kept_from_moving(self, table: Table) -> bool:
        """Whether those who are waited for could not know it, or could not be heard."""
        return False

    def can_tell(self, table: Table) -> bool:
        """Whether those who are waited for can be told so. While not, the wait has no clock."""
        return True

    def always_tells(self, table: Table) -> bool:
        """Whether those who are waited for are told so at once."""
        return True

    def pool_shown_at(self, table: Table) -> float:
        """When the last grab of a live race had reached every screen, or infinity if it has yet to."""
        return table.since

    def owes_a_hand(self, table: Table) -> bool:
        return False

    def notes(self, table: Table) -> bytes:
        """What is to be stored in the table's own commit."""
        return b""


async def decide_here(view: View, level: Level, seed: int) -> Move | None:
    return computer.decide(view, level, seed)


@dataclass
class Services:
    store: Store
    clock: Clock
    rng: Random
    link: Link = field(default_factory=Link)
    decide: Callable[[View, Level, int], Awaitable[Move | None]] = decide_here
    background: Background = field(default_factory=Background)

"""Plans the moves of a table's computer players, at a pace that people can follow."""

from collections.abc import Callable
from typing import TypeAlias

from engine.actions import Sulundar
from engine.computer import first_grab
from engine.deal import Deal
from engine.live.clock import Timer
from engine.live.services import Services
from engine.play import obstacle
from engine.rules import Level
from engine.table.events import ComputerMoved
from engine.table.match import computer_view
from engine.table.phases import Match, Race, Turns
from engine.table.state import Table

PAUSE = 1.5  # This is long enough to follow the last move.
SECRET_PAUSE = 0.5  # An Odžačar card shows nothing to follow.

Send: TypeAlias = Callable[[ComputerMoved], None]


class Computers:
    """It is handed `send` for each plan. Keeping that would be a cycle, and a closed table would stay in memory."""

    def __init__(self, services: Services, name: str) -> None:
        self._services = services
        self._name = name
        self._position: Deal | None = None  # The plan under way is for this.
        self._timer: Timer | None = None
        self.is_planning = False  # A move may yet come of this position.

    def consider(self, table: Table | None, send: Send) -> None:
        """Plan the next move, unless that is under way for this very position. None is a table at rest."""
        match = table and _match_to_move_in(table)
        position = match.deal if match else None
        if position is self._position:
            return
        self._position = position
        self.is_planning = False
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if table and match:
            self._plan(table, match, send)

    def _plan(self, table: Table, match: Match, send: Send) -> None:
        levels = table.levels
        call_later, spawn = self._services.clock.call_later, self._services.background.spawn
        if isinstance(table.phase, Race):
            if plan := first_grab(match.deal, levels, match.lot):
                seconds, grab = plan
                self._timer = call_later(seconds, lambda: send(ComputerMoved(grab, len(match.deal.actions))))
        elif (pause := _pause(match.deal, levels)) is not None:
            self.is_planning = True
            self._timer = call_later(pause, lambda: spawn(self._think(table, match, levels, send), self._name))

    async def _think(self, table: Table, match: Match, levels: dict[int, Level], send: Send) -> None:
        deal = match.deal
        # Those who are not waited for go first, or they would never get a word in.
        for seat in sorted(levels, key=lambda seat: seat in deal.awaited):
            move = await self._services.decide(computer_view(table, seat), levels[seat], match.lot)
            if self._position is not deal:
                return
            if move:
                send(ComputerMoved(move, len(deal.actions)))
                return
        self.is_planning = False


def _match_to_move_in(table: Table) -> Match | None:
    """Computers do not grab before the people can see the pool."""
    if table.clock.is_paused or not table.has_computers:
        return None
    if isinstance(table.phase, Turns) or (isinstance(table.phase, Race) and not table.clock.is_standing):
        return table.phase.match
    return None


def _pause(deal: Deal, levels: dict[int, Level]) -> float | None:
    """The seconds until the computers are asked for a move. None if they can have none."""
    if any(seat in deal.awaited or obstacle(deal, seat, Sulundar) is None for seat in levels):
        return SECRET_PAUSE if deal.phase == "odzacar" else PAUSE
    return None

"""Makes the moves of a table's computer players, and of the people who are absent."""

from collections.abc import Callable
from typing import TypeAlias

from engine.actions import Move, Sulundar
from engine.computer import first_grab
from engine.computer.plain import may_call_after_turn
from engine.deal import Deal
from engine.live.clock import Timer
from engine.live.services import Services
from engine.play import obstacle
from engine.rules import Level
from engine.table.match import computer_view, play_for
from engine.table.state import Table
from engine.table.timeouts import STAND_IN

Change: TypeAlias = Callable[[Table, float], Table]  # from a table and the time to the next table
Submit: TypeAlias = Callable[[Change], None]

PAUSE = 1.5  # long enough to follow the last move
SECRET_PAUSE = 0.5  # an Odžačar card shows nothing to follow


class Computers:
    def __init__(self, services: Services, name: str) -> None:
        self._services, self._name = services, name
        self._about: tuple[Deal | None, dict[int, Level]] = None, {}
        self._timer: Timer | None = None
        self.planning = False  # whether a move may come of this position

    def consider(self, table: Table | None, submit: Submit) -> None:
        """Plan the next move, unless the plan under way is for this very position. None is a table at rest."""
        deal, levels = (table.deal, _levels(table)) if table else (None, {})
        if deal is self._about[0] and levels == self._about[1]:
            return
        self._about = deal, levels
        if self._timer:
            self._timer.cancel()
            self._timer = None
        pause = _pause(table, deal, levels) if table and deal else None
        self.planning = pause is not None
        if not (table and deal and levels):
            return
        later, spawn = self._services.clock.call_later, self._services.background.spawn
        if pause is not None:
            self._timer = later(pause, lambda: spawn(self._think(table, deal, levels, submit), self._name))
        elif deal.phase == "grabac" and (plan := first_grab(deal, levels, table.lot)):
            self._timer = later(plan[0], lambda: submit(_making(deal, plan[1])))

    async def _think(self, table: Table, deal: Deal, levels: dict[int, Level], submit: Submit) -> None:
        # Those who are not waited for go first, or they would never get a word in.
        for seat in sorted(levels, key=deal.awaited.__contains__):
            move = await self._services.decide(computer_view(table, seat), levels[seat], table.lot)
            if self._about[0] is not deal:
                return
            if move:
                submit(_making(deal, move))
                return
        self.planning = False


def _pause(table: Table, deal: Deal, levels: dict[int, Level]) -> float | None:
    """The seconds until the computers are asked for a move. None if they can have none before Grabac."""
    if any(seat in deal.awaited or not obstacle(deal, seat, Sulundar) for seat in levels):
        return SECRET_PAUSE if deal.phase == "odzacar" else PAUSE
    # A person is on turn, so an Odžačar must come before they have begun to choose.
    last = deal.actions[-1] if deal.actions else None
    if isinstance(last, Move) and levels.get(last.seat) == "hard":
        return 0 if may_call_after_turn(computer_view(table, last.seat)) else None
    return None


def _making(deal: Deal, move: Move) -> Change:
    return lambda t, now: play_for(t, move, now) if t.deal is deal and move.seat in _levels(t) else t


def _levels(table: Table) -> dict[int, Level]:
    """The seats that the computer plays now. Nobody wins by a grab that it made for them."""
    if table.stage not in ("play", "race"):
        return {}
    stands_in = table.stage == "play"
    return {seat: p.level or STAND_IN for seat, p in enumerate(table.players) if p.level or (p.absent and stands_in)}

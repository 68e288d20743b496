"""Makes the moves of a table's computer players, and of the people who are away."""

import asyncio
from typing import TYPE_CHECKING

from engine.actions import Move
from engine.computer import first_grab
from engine.deal import Deal
from engine.rules import Level
from engine.table.match import play
from engine.table.state import Table
from engine.table.timeouts import STAND_IN
from engine.view import view_of

if TYPE_CHECKING:
    from cogs.tables.live import LiveTable

PAUSE = 1.5  # long enough to follow the last move
SECRET_PAUSE = 0.5  # an Odžačar card shows nothing to follow


class Computers:
    def __init__(self, live: "LiveTable") -> None:
        self._live = live
        self._about: tuple[Deal | None, dict[int, Level]] = None, {}
        self._timer: asyncio.TimerHandle | None = None

    def consider(self, running: bool) -> None:
        """Plan the next move, unless the plan under way is for this very position."""
        table = self._live.table
        deal = table.deal
        levels = _levels(table) if running and table.stage in ("play", "race") else {}
        if deal is self._about[0] and levels == self._about[1]:
            return
        self._about = deal, levels
        if self._timer:
            self._timer.cancel()
        if not (deal and levels):
            return
        later = asyncio.get_running_loop().call_later
        if deal.phase != "grabac":
            self._timer = later(SECRET_PAUSE if deal.phase == "odzacar" else PAUSE, self._think_soon, deal, levels)
            return
        if first := first_grab(deal, levels, table.lot):
            self._timer = later(first[0], self._make, deal, first[1])

    def _think_soon(self, deal: Deal, levels: dict[int, Level]) -> None:
        self._live.bot.background.spawn(self._think(deal, levels), self._live.name)

    async def _think(self, deal: Deal, levels: dict[int, Level]) -> None:
        # Those who are not waited for go first, or they would never get a word in.
        for seat in sorted(levels, key=deal.awaited.__contains__):
            move = await self._live.bot.thinker.decide(view_of(deal, seat), levels[seat])
            if self._live.table.deal is not deal:
                return
            if move:
                self._make(deal, move)
                return

    def _make(self, deal: Deal, move: Move) -> None:
        def step(table: Table, now: float) -> Table:
            if table.deal is deal and move.seat in _levels(table):
                return play(table, move, now)
            return table

        if self._live.bot.hears(self._live.table.guild_id):
            self._live.change_soon(step)
        else:
            self._live.bot.hall.pause(self._live)


def _levels(table: Table) -> dict[int, Level]:
    """Nobody wins by a grab that the computer made for them."""
    stands_in = table.stage == "play"
    return {seat: p.level or STAND_IN for seat, p in enumerate(table.players) if p.level or (p.absent and stands_in)}

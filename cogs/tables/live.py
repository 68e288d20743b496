"""A table in the running bot: its lock, its commits and its timer."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from math import inf
from typing import TYPE_CHECKING, TypeAlias

from cogs.runtime import now, rng
from cogs.screens.common import Scene
from cogs.tables.computers import Computers
from cogs.tables.display import Display
from cogs.tables.drafts import Drafts
from data.store.database import StorageError
from engine.refusal import Refused
from engine.table import clock, race_alone
from engine.table.state import Table
from engine.table.timeouts import expire
from engine.table.view import TableView, table_view

if TYPE_CHECKING:
    from cogs.client import Dimnjak

log = logging.getLogger(__name__)

Step: TypeAlias = Callable[[Table, float], Table]


class LiveTable:
    def __init__(self, bot: "Dimnjak", table: Table, messages: bytes | None = None) -> None:
        self.bot = bot
        self.table = table
        self.name = f"table {table.id} in channel {table.channel_id}"
        self.awake = messages is None
        self.drafts = Drafts()
        self.drafts.protect(table)  # picks are not stored
        self.display = Display(self, messages)
        self._computers = Computers(self)
        self._lock = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None

    def view(self, seat: int | None = None) -> TableView:
        return table_view(self.table, seat)

    def scene(self, seat: int | None = None) -> Scene:
        return Scene(self.view(seat), self.bot.faces)

    @asynccontextmanager
    async def held(self) -> AsyncIterator[Table]:
        """The table, for one change at a time in order of arrival. Nothing in here waits for the network."""
        async with self._lock:
            if self.table.stage == "closed":
                raise Refused("table_closed")
            if not self.awake:
                self.awake = True
                self.table = clock.resume(self.table, now())
                self._follow_up()
            yield self.table

    async def commit(self, after: Table) -> None:
        """Store a change, and only then let it be seen. The caller holds the table."""
        before = self.table
        self.table = await self.bot.store.save(before, after, self.display.encode())
        self.bot.hall.track(self, before)
        if after.deal_number != before.deal_number:
            self.drafts.forget_race()
        self._follow_up()

    async def change(self, step: Step) -> None:
        async with self.held() as table:
            if (after := step(table, now())) is not table:
                await self.commit(after)

    def change_soon(self, step: Step) -> None:
        """A change that no person is waiting for."""
        self.bot.background.spawn(self._change_unattended(step), self.name)

    def rest(self) -> None:
        """Stop the clocks, since nobody could play now. They start afresh when the table is next held."""
        self.awake = False
        self.drafts.protect(self.table)
        self._follow_up()

    async def _change_unattended(self, step: Step) -> None:
        try:
            async with self.held() as table:
                after = step(table, now())
                if after is table:
                    self._follow_up()
                else:
                    await self.commit(after)
        except Exception as error:
            if self.table.stage == "closed":
                return
            self.bot.hall.pause(self)  # and so it is tried again later
            if not isinstance(error, StorageError):
                raise
            log.error("%s is paused: %s", self.name, error)

    def _follow_up(self) -> None:
        if self._timer:
            self._timer.cancel()
        running = self.awake and self.table.stage != "closed" and not self.bot.stopping
        self._computers.consider(running)
        if self.awake:
            self.display.refresh()
        if running:
            moment, ping = now(), clock.ping_at(self.table)
            due = min(ping if ping and ping > moment else inf, clock.due_at(self.table))
            self._timer = asyncio.get_running_loop().call_later(max(due - moment, 0) + 0.001, self._ring)

    def _ring(self) -> None:
        unheard_race = race_alone.is_anyone_racing(self.table) and self.bot.connections.missed_dms(0)
        if unheard_race or not self.bot.hears(self.table.guild_id):
            self.bot.hall.pause(self)
        else:
            self.change_soon(self._expire)

    def _expire(self, table: Table, moment: float) -> Table:
        """Nobody loses a turn that they could not know of, or could not play."""
        if table.awaited and table.deadline and table.deadline <= moment and not race_alone.is_anyone_racing(table):
            unheard = self.bot.connections.missed_dms(min(table.deadline - table.since, clock.LONG_OUTAGE))
            if unheard or self.display.board.wait_shown != table.wait:
                return clock.restart_clock(table, moment)
            if self.display.owes_a_hand():
                table = clock.extend(table, table.wait, inf)
        return expire(table, moment, rng)

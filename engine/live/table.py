"""A running table: its lock, its commits, its timer, its computers' moves and its players' picks."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from math import inf
from typing import TypeAlias

from engine.cards import Cards
from engine.live.clock import Timer
from engine.live.computers import Change, Computers
from engine.live.errors import StorageError
from engine.live.services import Services
from engine.refusal import Refused
from engine.table import clock, race_alone
from engine.table.picks import Picks, protect
from engine.table.state import RACING, Table
from engine.table.taps import stamp
from engine.table.timeouts import expire
from engine.table.view import TableView, table_view

log = logging.getLogger(__name__)

# Called with the table and its state before, whenever what it shows may have changed or it has begun to rest.
Subscriber: TypeAlias = Callable[["LiveTable", Table], None]


class LiveTable:
    def __init__(self, table: Table, services: Services, subscriber: Subscriber, *, awake: bool = True) -> None:
        self.table, self.services, self.awake = table, services, awake
        self.name = f"table {table.id} at {table.venue}"
        self.race_picks: defaultdict[int, Picks] = defaultdict(Picks)  # by seat
        self._picks: dict[int | None, tuple[str, Cards]] = {}
        self.protect_picks()  # they are not stored
        self.computers = Computers(services, self.name)
        self._subscriber = subscriber
        self._lock = asyncio.Lock()
        self._timer: Timer | None = None

    def view(self, seat: int | None = None) -> TableView:
        return table_view(self.table, seat)

    def picks(self, view: TableView) -> Cards:
        """The cards tapped towards a move before Grabac. They lapse with the moment that they were made for."""
        moment, cards = self._picks.get(view.seat, ("", ()))
        return cards if moment and moment == stamp(view, "card") else ()

    def pick(self, view: TableView, cards: Cards) -> None:
        self._picks[view.seat] = stamp(view, "card"), cards

    def protect_picks(self, user_id: int | None = None) -> None:
        """A tap in Grabac of this person's, or of anyone's, may have gone astray."""
        for seat, player in enumerate(self.table.players):
            if user_id in (None, player.id) and (self.table.stage in ("countdown", *RACING) or seat in self.table.runs):
                self.race_picks[seat] = protect(self.race_picks[seat])

    @asynccontextmanager
    async def held(self) -> AsyncIterator[tuple[Table, float]]:
        """The table and the time, for one change at a time in order of arrival. Nothing in here awaits the network."""
        async with self._lock:
            if self.table.stage == "closed":
                raise Refused("table_closed")
            if not self.awake:
                self.awake = True
                self.show(clock.resume(self.table, self.services.clock.now()))
            yield self.table, self.services.clock.now()

    async def commit(self, after: Table) -> None:
        """Store a change, and only then let it be seen. The caller holds the table."""
        self.show(await self.services.store.save(self.table, after, self.services.link.notes(after)))

    def show(self, after: Table) -> None:
        """Make this the table as it stands: set its timers, and tell the subscribers."""
        before, self.table, services = self.table, after, self.services
        if after.deal_number != before.deal_number:
            self.race_picks.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None
        running = self.awake and after.stage != "closed"
        self.computers.consider(after if running else None, self._change_if_up)
        if running:
            now, ping = services.clock.now(), clock.ping_at(after)
            due = min(ping if ping and ping > now else inf, clock.due_at(after))
            self._timer = services.clock.call_later(max(due - now, 0) + 0.001, lambda: self._change_if_up(self._expire))
        self._subscriber(self, before)

    async def change(self, change: Change) -> None:
        async with self.held() as (table, now):
            if (after := change(table, now)) is not table:
                await self.commit(after)

    async def act(self, user_id: int, action: Callable[[Table, int, float], Table]) -> None:
        """A change by someone who must be playing here. It is given their seat."""
        await self.change(lambda table, now: action(table, table.seated(user_id), now))

    def change_soon(self, change: Change = lambda table, _: table) -> None:
        """A change that no person is waiting for. Even one that changes nothing wakes the table and shows it."""
        self.services.background.spawn(self._change_unattended(change), self.name)

    def rest(self) -> None:
        """Stop the clocks, since nobody could play now. They go on when the table is next held."""
        self.awake = False
        self.protect_picks()
        self.show(self.table)

    def _change_if_up(self, change: Change) -> None:
        if self.services.link.is_up(self.table):
            self.change_soon(change)
        else:
            self.rest()

    async def _change_unattended(self, change: Change) -> None:
        try:
            async with self.held() as (table, now):
                if (after := change(table, now)) is table:
                    self.show(table)
                else:
                    await self.commit(after)
        except Exception as error:
            if self.table.stage == "closed":
                return
            self.rest()  # and so it is tried again later
            if not isinstance(error, StorageError):
                raise
            log.error("%s is paused: %s", self.name, error)

    def _expire(self, table: Table, now: float) -> Table:
        """Nobody loses a turn that they could not know of, or could not play."""
        if table.deadline and table.deadline <= now and not race_alone.is_anyone_racing(table):
            if not self.services.link.can_tell(table):
                return clock.go_on_untold(table, now)
            if table.awaited and self.services.link.kept_from_moving(table):
                return clock.restart_clock(table, now)
            if self.services.link.owes_a_hand(table):
                table = clock.extend(table, table.wait, inf)
        return expire(table, now, self.services.rng)

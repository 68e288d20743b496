"""A running table, with its computers' moves and its players' picks."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from math import inf
from typing import TypeAlias

from engine.cards import Card, Cards
from engine.live.computers import Computers
from engine.live.live import Live
from engine.live.services import Services
from engine.refusal import Refused
from engine.table import taps
from engine.table.events import Event, GrabbedAlone, Moved, Pressed, SawOwnPool
from engine.table.phases import Closed
from engine.table.picks import Picks
from engine.table.state import Table
from engine.table.step import step
from engine.table.timeouts import due_at
from engine.table.view import TableView, table_view

# It is called with the running table and its state before, whenever what the table shows may have changed.
Subscriber: TypeAlias = Callable[["LiveTable", Table], None]


class LiveTable(Live[Table, Event]):
    """Picks are no moves, so they are kept here and not stored. A restart drops them."""

    def __init__(
        self, table: Table, services: Services, save: Callable[[Table, Table], Awaitable[Table]], subscriber: Subscriber
    ) -> None:
        super().__init__(f"table {table.id} at {table.venue}", table, services, save, subscriber)
        self.computers = Computers(services, self.name)
        self.pool_picks: defaultdict[int, Picks] = defaultdict(Picks)  # by seat, in Grabac
        self._picks: dict[int | None, tuple[str, Cards]] = {}  # by seat, with the stamp that they were made under

    @property
    def table(self) -> Table:
        return self.state

    def view(self, seat: int | None = None) -> TableView:
        return table_view(self.table, seat)

    def picks(self, view: TableView) -> Cards:
        """The cards tapped towards a move before Grabac. They lapse with the moment that they were made for."""
        stamp, cards = self._picks.get(view.seat, (None, ()))
        return cards if cards and stamp == view.stamp("card") else ()

    def show(self, state: Table) -> None:
        if state.stage != self.table.stage:
            self.pool_picks.clear()
        super().show(state)

    async def note_press(self, user_id: int) -> None:
        """Someone has pressed or sent something for this table. That counts even if what they want is refused."""
        async with self.held() as table:
            after = self._step(Pressed(user_id), self.services.clock.now())
            if after.seats is table.seats:
                # Only the turn is marked as attended. No screen shows that, so it can wait for the next commit.
                self.state = after
            else:
                await self._commit(after)

    async def tap_card(self, user_id: int, card: Card, stamp: str) -> None:
        """One of the taps that make up a swap, a remont or an Odžačar card."""
        async with self.held() as table:
            view = self.view(table.require_seat(user_id))
            if view.deal is None or stamp != view.stamp("card"):
                raise Refused("stale")
            picks, verb = taps.tap(view.deal, self.picks(view), card)
            if verb:
                await self._apply(Moved(user_id, verb, picks))
            self._picks[view.seat] = stamp, () if verb else picks

    async def tap_pool(self, user_id: int, card: Card, stamp: str | None = None) -> None:
        """Pick a card in Grabac, or put it back. A reaction has no stamp."""
        async with self.held():
            seat, view = self._racing(user_id, stamp)
            if view.run:
                await self._apply(SawOwnPool(user_id))
            self.pool_picks[seat] = self.pool_picks[seat].toggled(card)

    async def grab_picks(self, user_id: int, stamp: str) -> None:
        """Grab the picks if they are exactly four, and otherwise put them back."""
        async with self.held():
            seat, view = self._racing(user_id, stamp)
            four = self.pool_picks[seat].four
            is_late = bool(four and view.deal and not set(four) <= set(view.deal.pool))
            self.pool_picks[seat] = Picks(was_late=is_late)
            if four and not is_late:
                await self._apply(GrabbedAlone(user_id, four) if view.run else Moved(user_id, "grab", four))

    def _racing(self, user_id: int, stamp: str | None) -> tuple[int, TableView]:
        seat = self.table.require_seat(user_id)
        view = self.view(seat)
        if view.clock.is_paused:
            raise Refused("paused")
        if view.deal and seat in view.deal.out and view.layout:
            raise Refused("out")
        if not view.layout or (view.run and view.run.is_over) or stamp not in (None, view.stamp("grab")):
            raise Refused("race_over")
        return seat, view

    def _step(self, event: Event, now: float) -> Table:
        return step(self.table, event, now, self.services.rng)

    def _due_at(self) -> float:
        return inf if isinstance(self.table.phase, Closed) else due_at(self.table)

    def _schedule(self) -> None:
        super()._schedule()
        self.computers.consider(None if self.is_resting else self.table, self.send_soon)

"""All the running tables: finding, opening and waking them, and who listens to them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Protocol

from engine.live.clock import Timer
from engine.live.services import Services
from engine.live.table import LiveTable, Subscriber
from engine.refusal import Refused
from engine.table.events import Split, Superseded
from engine.table.outcome import close
from engine.table.phases import Closed, Result
from engine.table.state import Table
from engine.table.step import step
from engine.time_events import TimePassed

# Waking a table redraws its messages, so after an outage they wake a few at a time.
WAKE_EVERY_SECONDS = 0.05
WOKEN_AT_ONCE = 15


class TableStore(Protocol):
    async def save(self, before: Table, after: Table) -> Table:
        """Commit a step with the results that it finishes, and return the table with what those have earned."""

    async def save_all(self, tables: Sequence[Table]) -> None:
        """Commit all of these or none. They finish no result."""


class Tables:
    def __init__(self, services: Services, store: TableStore) -> None:
        self.services = services
        self.subscribers: list[Subscriber] = []
        self.by_venue: dict[str, LiveTable] = {}
        self.by_id: dict[str, LiveTable] = {}
        self._store = store
        self._by_person: defaultdict[int, set[LiveTable]] = defaultdict(set)
        self._to_wake: dict[LiveTable, None] = {}  # This is a stack without repeats.
        self._waker: Timer | None = None

    def restore(self, table: Table, stopped_at: float) -> LiveTable:
        """A stored table of a bot that stopped at that time. It is offline until it is told otherwise."""
        live = self._add(table)
        live.go_offline()
        live.note_outage(stopped_at)
        return live

    async def open(self, table: Table) -> LiveTable:
        """It takes the place of a result at that venue."""
        await self.vacate(table.venue)
        live = self._add(table)  # That keeps the venue while the commit is under way.
        async with live.held():
            try:
                await self._store.save_all([table])
            except BaseException:
                self._index(live, table, close(table, "stopped", self.services.clock.now()))
                raise
            live.show(table)
        return live

    async def split(self, lobby: LiveTable, event: Split, others: Sequence[Table]) -> None:
        """Start a lobby and open the tables that split off in one commit, so that a crash leaves nobody out."""
        async with lobby.held() as table:
            started = step(table, event, self.services.clock.now(), self.services.rng)
            await self._store.save_all([started, *others])
            lobby.show(started)
        for other in others:
            self._add(other).show(other)

    async def vacate(self, venue: str) -> None:
        """Close a result there. Any other table is a reason to refuse."""
        if old := self.by_venue.get(venue):
            with suppress(Refused):  # It has closed meanwhile.
                await old.send(Superseded())
        if venue in self.by_venue:
            raise Refused("table_exists")

    def tables_of(self, user_id: int) -> list[LiveTable]:
        """Where someone is playing or waiting to, in a steady order."""
        return [
            live
            for live in sorted(self._by_person.get(user_id, ()), key=lambda live: live.table.venue)
            if not isinstance(live.table.phase, Result)
            and (live.table.is_playing(user_id) or live.table.is_waiting(user_id))
        ]

    def solo_games_of(self, user_id: int) -> list[LiveTable]:
        """The one that they played last comes first."""
        games = [live for live in self.tables_of(user_id) if live.table.is_solo and live.table.is_playing(user_id)]
        return sorted(games, key=lambda live: live.table.clock.began_at, reverse=True)

    def set_online(self, live: LiveTable, is_online: bool) -> None:
        """A table that is back from an outage wakes when someone touches it, or else in its turn."""
        if not is_online:
            live.go_offline()
            self._to_wake.pop(live, None)
            return
        live.go_online()
        if live.is_resting:
            self._to_wake[live] = None
            self._wake_later()

    def note_clock_set(self, jump: float) -> None:
        for live in self.by_id.values():
            live.note_clock_set(jump)
            self.set_online(live, live.is_online)

    def _wake_later(self) -> None:
        if self._to_wake and not self._waker:
            self._waker = self.services.clock.call_later(WAKE_EVERY_SECONDS, self._wake_some)

    def _wake_some(self) -> None:
        self._waker = None
        for live in list(islice(reversed(self._to_wake), WOKEN_AT_ONCE)):
            del self._to_wake[live]
            live.send_soon(TimePassed())
        self._wake_later()

    def _add(self, table: Table) -> LiveTable:
        live = LiveTable(table, self.services, self._store.save, self._changed)
        self._index(live, table, table)
        return live

    def _changed(self, live: LiveTable, before: Table) -> None:
        self._index(live, before, live.table)
        for subscriber in self.subscribers:
            subscriber(live, before)

    def _index(self, live: LiveTable, before: Table, table: Table) -> None:
        is_open = not isinstance(table.phase, Closed)
        staying = table.people if is_open else set()
        for user_id in before.people - staying:
            self._by_person[user_id].discard(live)
            if not self._by_person[user_id]:
                del self._by_person[user_id]
        for user_id in staying:
            self._by_person[user_id].add(live)
        if before.venue != table.venue:
            del self.by_venue[before.venue]
        if is_open:
            self.by_venue[table.venue] = self.by_id[table.id] = live
        elif self.by_id.pop(table.id, None):
            del self.by_venue[table.venue]

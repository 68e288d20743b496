"""All the running tables: finding, opening and waking them, and who listens to them."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice

from engine.live.clock import Allowance, Timer
from engine.live.services import Services
from engine.live.table import LiveTable, Subscriber
from engine.refusal import Refused
from engine.table.outcome import close
from engine.table.state import Table

MAX_TABLES_EACH = 5
OPENINGS_A_MINUTE = 6
# What a table costs shows only once it is dealt, so a rush of them must not all get in before that.
NEW_TABLES, NEW_TABLES_SECONDS = 60, 5
# Waking a table redraws its messages, so after an outage they wake a few at a time.
WAKE_EVERY, WOKEN_AT_ONCE = 0.05, 15


class Registry:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.subscribers: list[Subscriber] = []
        self.by_venue: dict[str, LiveTable] = {}
        self.by_id: dict[str, LiveTable] = {}
        self._by_person: defaultdict[int, set[LiveTable]] = defaultdict(set)
        self._resting: dict[LiveTable, None] = {}  # a stack without repeats
        self._waker: Timer | None = None
        self._openings = Allowance(services.clock, OPENINGS_A_MINUTE, 60)
        self.new_tables = Allowance(services.clock, NEW_TABLES, NEW_TABLES_SECONDS)

    def restore(self, table: Table) -> LiveTable:
        """It rests until someone touches it or its turn to wake comes, the last to be restored first."""
        live = LiveTable(table, self.services, self._changed, awake=False)
        self._track(live, table)
        return live

    async def open(self, table: Table, opener: int | None = None) -> LiveTable:
        """In place of a result at that venue. The limits hold for a person who opens it."""
        if opener:
            self.require_may_open(opener)
        await self.vacate(table.venue)
        if opener:
            self.count_opening(opener)
        live = LiveTable(table, self.services, self._changed)
        self._track(live, table)  # holds the venue while the commit is under way
        async with live.held() as (_, now):
            try:
                await live.commit(table)
            except BaseException:
                live.show(close(table, "stopped", now))
                raise
        return live

    def count(self) -> int:
        return len(self.by_id)

    def require_may_open(self, opener: int, *, solo: bool = False, at: LiveTable | None = None) -> None:
        """It only looks, so that one person's refused attempts cannot use up what everyone shares."""
        if not solo:
            self.require_room(opener, at)
        if self.services.link.is_full(solo=solo) or (not solo and self.new_tables.is_used_up(None)):
            raise Refused("busy")
        if self._openings.is_used_up(opener):
            raise Refused("opening_too_fast")

    def count_opening(self, opener: int, *, solo: bool = False, at: LiveTable | None = None) -> None:
        """Once there is no other reason to refuse it. A rematch or a split is `at` their table."""
        self.require_may_open(opener, solo=solo, at=at)
        self._openings.take(opener)
        if not solo:
            self.new_tables.take(None)

    async def vacate(self, venue: str) -> None:
        """Close a result there. Any other table is a reason to refuse."""
        if (old := self.by_venue.get(venue)) and old.table.stage == "result":
            with suppress(Refused):
                await old.change(lambda t, now: close(t, "finished", now) if t.stage == "result" else t)
        if venue in self.by_venue:
            raise Refused("table_exists")

    def tables_of(self, user_id: int) -> list[LiveTable]:
        """Where someone is playing or waiting to, in a steady order."""
        return [
            live
            for live in sorted(self._by_person.get(user_id, ()), key=lambda live: live.table.venue)
            if live.table.stage != "result"
            and any(p.id == user_id and not p.resigned for p in live.table.players + live.table.waiting)
        ]

    def solo_games_of(self, user_id: int) -> list[LiveTable]:
        """The one that they played last comes first."""
        games = [live for live in self.tables_of(user_id) if live.table.solo and live.table.host == user_id]
        return sorted(games, key=lambda live: -live.table.since)

    def solo_game_of(self, user_id: int) -> LiveTable | None:
        return next(iter(self.solo_games_of(user_id)), None)

    def end_surplus_solo_games(self, user_id: int) -> None:
        for live in self.solo_games_of(user_id)[MAX_TABLES_EACH:]:
            live.change_soon(lambda table, now: close(table, "stopped", now))

    def require_room(self, user_id: int, at: LiveTable | None = None) -> None:
        """Solo games are on top, since they may have been left waiting for days."""
        if len(set(self.tables_of(user_id)) - {at, *self.solo_games_of(user_id)}) >= MAX_TABLES_EACH:
            raise Refused("too_many_tables", n=MAX_TABLES_EACH)

    def rest_all(self) -> None:
        for live in self.by_id.values():
            live.rest()

    def wake_gradually(self) -> None:
        if self._resting and not self._waker:
            self._waker = self.services.clock.call_later(WAKE_EVERY, self._wake_next)

    def _wake_next(self) -> None:
        self._waker, link = None, self.services.link
        woken = list(islice((live for live in reversed(self._resting) if link.is_up(live.table)), WOKEN_AT_ONCE))
        for live in woken:
            del self._resting[live]
            live.change_soon()
        if woken:  # or else not until a link comes up
            self.wake_gradually()

    def _changed(self, live: LiveTable, before: Table) -> None:
        self._track(live, before)
        self.wake_gradually()
        for subscriber in self.subscribers:
            subscriber(live, before)

    def _track(self, live: LiveTable, before: Table) -> None:
        table = live.table
        is_open = table.stage != "closed"
        staying = table.people if is_open else set()
        for user_id in before.people - staying:
            self._by_person[user_id].discard(live)
            if not self._by_person[user_id]:
                del self._by_person[user_id]
        for user_id in staying:
            self._by_person[user_id].add(live)
        self._resting.pop(live, None)
        if before.venue != table.venue:
            del self.by_venue[before.venue]
        if is_open:
            self.by_venue[table.venue] = self.by_id[table.id] = live
            self._resting |= {} if live.awake else {live: None}
        elif self.by_id.pop(table.id, None):
            del self.by_venue[table.venue]

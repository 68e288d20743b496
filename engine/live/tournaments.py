"""Running tournaments. Each keeps comparing its stored state with its tables, so a restart is no special case."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from msgspec.structs import replace

from engine.live.clock import Timer
from engine.live.errors import StorageError
from engine.live.registry import Registry
from engine.live.table import LiveTable
from engine.refusal import Refused
from engine.table.outcome import close
from engine.table.state import RUNNING, Table
from engine.tournament import course
from engine.tournament.state import Game, Report, Tournament

log = logging.getLogger(__name__)

Change: TypeAlias = Callable[[Tournament, float], Tournament]

RETRY_SECONDS = 5


class NoRoom(Exception):
    """A room cannot be opened or closed now."""

    def __init__(self, seconds: float = RETRY_SECONDS) -> None:
        self.seconds = seconds


class TournamentStore(Protocol):
    async def save(self, before: Tournament, after: Tournament) -> None:
        """Commit a step, with the history that it ends in."""

    async def reports(self, venue: str) -> dict[str, Report]:
        """By table. Each was stored in its table's own last commit."""


class Rooms(Protocol):
    """Where a tournament's tables are played."""

    def is_up(self, tournament: Tournament) -> bool: ...
    async def open(self, tournament: Tournament, number: int) -> str: ...
    async def close(self, venue: str) -> None: ...
    def week_after(self, tournament: Tournament, now: float) -> float: ...


@dataclass
class Tournaments:
    tables: Registry
    store: TournamentStore
    rooms: Rooms
    by_venue: dict[str, "LiveTournament"] = field(default_factory=dict)
    subscribers: list[Callable[["LiveTournament"], None]] = field(default_factory=list)
    stopped: bool = False

    def __post_init__(self) -> None:
        self.tables.subscribers.append(self._table_changed)

    def restore(self, tournament: Tournament) -> "LiveTournament":
        live = self.by_venue[tournament.venue] = LiveTournament(tournament, self)
        live.check_soon()
        return live

    async def open(self, tournament: Tournament) -> "LiveTournament":
        if (old := self.by_venue.get(tournament.venue)) and old.tournament.ending and not old.tournament.weekly:
            await old.hand_over(tournament)
            return old
        if old:
            raise Refused("tournament_exists")
        live = self.by_venue[tournament.venue] = LiveTournament(tournament, self)
        try:
            await live.change(lambda _, __: replace(tournament))
        except BaseException:
            del self.by_venue[tournament.venue]
            raise
        return live

    def _table_changed(self, table: LiveTable, before: Table) -> None:
        fixture = table.table.fixture
        if fixture and before.stage != table.table.stage not in RUNNING and fixture.venue in self.by_venue:
            self.by_venue[fixture.venue].check_soon()


class LiveTournament:
    """One venue's tournament, and after it the next week's."""

    def __init__(self, tournament: Tournament, all_: Tournaments) -> None:
        self.tournament, self.name = tournament, f"the tournament at {tournament.venue}"
        self._all, self._tables, self._services = all_, all_.tables, all_.tables.services
        self._lock = asyncio.Lock()
        self._timer: Timer | None = None
        self._checking = self._check_again = False
        self._was_down = True

    async def change(self, change: Change) -> None:
        """Store it, and only then let it be seen."""
        async with self._lock:
            before = self.tournament
            if before.stage == "closed":
                raise Refused("tournament_over")
            if (after := change(before, self._services.clock.now())) is before:
                return
            await self._all.store.save(before, after)
            self.tournament = after
            self._was_down &= before.stage in ("round", "break")
            if after.stage == "closed":
                del self._all.by_venue[after.venue]
            for subscriber in self._all.subscribers:
                subscriber(self)
        self.check_soon()

    def change_soon(self, change: Change) -> None:
        """A change that nobody is waiting for, or would hear the refusal of."""

        async def attempt() -> None:
            with suppress(Refused):
                await self.change(change)

        self._services.background.spawn(attempt(), self.name)

    async def hand_over(self, following: Tournament) -> None:
        """To a new sign-up, which also takes the rooms that are still open."""

        def change(ended: Tournament, _: float) -> Tournament:
            if not ended.ending or any(self._running(game) for game in ended.playing):
                raise Refused("tournament_exists")
            return replace(following, rooms=ended.rooms)

        await self.change(change)

    def check_soon(self) -> None:
        self._check_again = True
        if not self._checking:
            self._checking = True
            self._services.background.spawn(self._keep_checking(), self.name)

    async def _keep_checking(self) -> None:
        clock, pause = self._services.clock, float(course.CLOCK_STEP)
        try:
            while self._check_again and self.tournament.stage != "closed" and not self._all.stopped:
                self._check_again = False
                if not self._all.rooms.is_up(self.tournament):
                    self._was_down, pause = True, 1
                    continue
                await self._check()
                pause = max(course.due_at(self.tournament) - clock.now(), 0) + 0.001
        except NoRoom as error:
            pause = min(error.seconds, course.CLOCK_STEP)
        except StorageError as error:
            self._was_down, pause = True, RETRY_SECONDS
            log.error("%s is paused: %s", self.name, error)
        finally:
            self._checking = False
            if self._timer:
                self._timer.cancel()
            if self.tournament.stage != "closed" and not self._all.stopped:
                self._timer = clock.call_later(pause, self.check_soon)

    async def _check(self) -> None:
        rng = self._services.rng
        if self._was_down:
            await self.change(course.resume)
            self._was_down = False
        # A table that is missing before the reports are read, and has none, was never dealt.
        missing = {game.table_id for game in self.tournament.playing} - self._tables.by_id.keys()
        reports = await self._all.store.reports(self.tournament.venue) if self.tournament.playing else {}
        if self.tournament.time_up or self.tournament.ending:
            reports = {
                g.table_id: course.never_dealt(g) for g in self.tournament.playing if g.table_id in missing
            } | reports
        await self.change(lambda t, now: course.advance(course.record(t, reports, rng), now, rng))
        for game in self.tournament.playing:
            if table := self._running(game):
                await self._enforce(game, table)
        for game in sorted(self.tournament.playing, key=lambda game: game.number not in self.tournament.rooms):
            if game.table_id in missing:
                await self._deal(game)
        if self.tournament.ending and self._services.clock.now() >= self.tournament.deadline:
            await self._close()

    def _running(self, game: Game) -> LiveTable | None:
        table = self._tables.by_id.get(game.table_id)
        return table if table and table.table.fixture and table.table.stage in RUNNING else None

    async def _deal(self, game: Game) -> None:
        if game.number not in self.tournament.rooms and self._is_to_be_dealt(game):
            venue = await self._all.rooms.open(self.tournament, game.number)
            await self.change(lambda t, _: course.with_room(t, game.number, venue))
        if self._is_to_be_dealt(game):
            self._check_again = True  # someone may have been removed since the draw
            try:
                await self._tables.open(
                    course.deal_game(self.tournament, game, self._services.clock.now(), self._services.rng)
                )
            except Refused:  # people have opened a table of their own there
                await self.change(lambda t, _: course.with_room(t, game.number, None))

    def _is_to_be_dealt(self, game: Game) -> bool:
        return self.tournament.stage == "round" and not self.tournament.time_up and game in self.tournament.playing

    async def _enforce(self, game: Game, live: LiveTable) -> None:
        def change(table: Table, now: float) -> Table:
            tournament = self.tournament
            table = course.without_unwanted(tournament, game, table, now)
            if table.stage not in RUNNING or not (tournament.time_up or tournament.ending):
                return table
            if tournament.spared == table.id:
                return replace(table, fixture=None)
            return close(table, "stopped" if tournament.ending else "deadline", now)

        if change(live.table, live.table.since) is not live.table:  # holding a table that rests would wake it
            with suppress(Refused):  # it has closed meanwhile
                await live.change(change)

    async def _close(self) -> None:
        ended = self.tournament
        for venue in ended.rooms.values():
            if self.tournament.id != ended.id:
                return
            with suppress(Refused):  # a table is still playing there
                await self._tables.vacate(venue)
                await self._all.rooms.close(venue)

        def follow(tournament: Tournament, now: float) -> Tournament:
            if tournament.id != ended.id:
                return tournament
            if not tournament.weekly:
                return replace(tournament, stage="closed")
            return course.next_signup(tournament, self._all.rooms.week_after(tournament, now), self._services.rng)

        await self.change(follow)

"""Brings a tournament's tables in line with its stored state.

It runs no script of steps. Each check compares the two and mends what differs, so a restart is no special case.
"""

import logging
from contextlib import suppress
from typing import Protocol

from engine.live.clock import Timer
from engine.live.errors import StorageError
from engine.live.live import Live
from engine.live.table import LiveTable
from engine.live.tables import Tables
from engine.options import Language
from engine.refusal import Refused
from engine.tournament import course
from engine.tournament.events import Event, Reported, RoomChanged, RoomsClosed, Voided
from engine.tournament.state import Game, Report, Tournament

log = logging.getLogger(__name__)

RETRY_SECONDS = 5


class NoRoom(Exception):
    """A room cannot be opened or closed for so many seconds."""

    def __init__(self, seconds: float = RETRY_SECONDS) -> None:
        self.seconds = seconds


class Rooms(Protocol):
    """Where a tournament's tables are played."""

    async def open(self, tournament: Tournament, number: int) -> str:
        """Returns the venue for the table with this number. Raises `NoRoom`."""

    async def close(self, venue: str) -> None:
        """Raises `NoRoom`."""

    def week_after(self, tournament: Tournament, now: float) -> float:
        """The next start of a weekly series, by the local time of its venue."""

    def language_at(self, venue: str) -> Language:
        """That of a new sign-up there."""


class Reports(Protocol):
    async def reports(self, venue: str) -> dict[str, Report]:
        """By table id. Each was stored in its table's own last commit."""

    async def void_tables(self, tournament: Tournament) -> frozenset[str]:
        """The ids of those whose matches an admin has voided."""


class Director:
    def __init__(self, live: Live[Tournament, Event], tables: Tables, store: Reports, rooms: Rooms) -> None:
        self._live = live
        self._tables = tables
        self._store = store
        self._rooms = rooms
        self._is_checking = False
        self._check_again = False
        self._retry: Timer | None = None

    @property
    def has_running_tables(self) -> bool:
        return any(self._running_table(game) for game in self._live.state.playing)

    def check_soon(self) -> None:
        """Checks never overlap. One that is asked for meanwhile follows the one under way."""
        self._check_again = True
        if not self._is_checking:
            self._is_checking = True
            self._live.services.background.spawn(self._keep_checking(), self._live.name)

    async def _keep_checking(self) -> None:
        try:
            while self._check_again and self._live.is_online and self._live.state.stage != "closed":
                self._check_again = False
                await self._check()
        except NoRoom as error:
            self._check_later(0 if self._check_again else error.seconds)
        except StorageError as error:
            log.error("%s is paused: %s", self._live.name, error)
            self._check_later(RETRY_SECONDS)
        finally:
            self._is_checking = False

    def _check_later(self, seconds: float) -> None:
        if self._retry:
            self._retry.cancel()
        self._retry = self._live.services.clock.call_later(seconds, self.check_soon)

    async def _check(self) -> None:
        live = self._live
        await live.send(Voided(await self._store.void_tables(live.state)))
        # A table that is missing before the reports are read, and has no report, was never dealt.
        missing = [game for game in live.state.playing if game.table_id not in self._tables.by_id]
        reports = await self._store.reports(live.state.venue) if live.state.playing else {}
        if live.state.time_up or live.state.ending:
            reports = {game.table_id: course.never_dealt(game) for game in missing} | reports
        await live.send(Reported(reports))
        for game in live.state.playing:
            await self._pass_on_news(game)
        # Those that have a room go first, since opening one can be refused.
        for game in sorted(missing, key=lambda game: game.number not in live.state.rooms):
            await self._deal(game)
        if live.state.ending and live.state.time_up:
            await self._close_rooms()

    def _running_table(self, game: Game) -> LiveTable | None:
        table = self._tables.by_id.get(game.table_id)
        return table if table and table.table.is_running else None

    async def _pass_on_news(self, game: Game) -> None:
        while (table := self._running_table(game)) and (
            news := course.news_for_table(self._live.state, game, table.table)
        ):
            with suppress(Refused):  # It has closed meanwhile.
                await table.send(news)

    async def _deal(self, game: Game) -> None:
        live, services = self._live, self._live.services
        if self._is_to_be_dealt(game) and game.number not in live.state.rooms:
            await live.send(RoomChanged(game.number, await self._rooms.open(live.state, game.number)))
        if not self._is_to_be_dealt(game):
            return
        self._check_again = True  # Someone may have been put out since the draw.
        try:
            await self._tables.open(course.deal_game(live.state, game, services.clock.now(), services.rng))
        except Refused:  # People have opened a table of their own there.
            await live.send(RoomChanged(game.number, None))

    def _is_to_be_dealt(self, game: Game) -> bool:
        tournament = self._live.state
        return tournament.stage == "round" and not tournament.time_up and game in tournament.playing

    async def _close_rooms(self) -> None:
        ended = self._live.state
        for venue in ended.rooms.values():
            if self._live.state.id != ended.id:
                return  # A new sign-up has taken the rooms.
            with suppress(Refused):  # A table is still playing there.
                await self._tables.vacate(venue)
                await self._rooms.close(venue)
        next_start = self._rooms.week_after(ended, self._live.services.clock.now())
        await self._live.send(RoomsClosed(ended.id, next_start, self._rooms.language_at(ended.venue)))

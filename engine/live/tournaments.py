"""All the running tournaments."""

from collections.abc import Callable
from typing import Protocol

from engine.live.director import Director, Reports, Rooms
from engine.live.live import Live
from engine.live.table import LiveTable
from engine.live.tables import Tables
from engine.refusal import Refused
from engine.table.seat import Person
from engine.table.state import Table
from engine.table.view import TableView
from engine.tournament.course import due_at
from engine.tournament.events import Entered, Event, Succeeded
from engine.tournament.state import Game, Tournament
from engine.tournament.step import step


class TournamentStore(Reports, Protocol):
    async def save(self, before: Tournament, after: Tournament) -> Tournament:
        """Commit a step, with the history that it ends in."""


class LiveTournament(Live[Tournament, Event]):
    """One venue's tournament, and after it the next week's."""

    @property
    def tournament(self) -> Tournament:
        return self.state

    def _step(self, event: Event, now: float) -> Tournament:
        return step(self.tournament, event, now, self.services.rng)

    def _due_at(self) -> float:
        return due_at(self.tournament)


class Tournaments:
    def __init__(self, tables: Tables, store: TournamentStore, rooms: Rooms) -> None:
        self.services = tables.services
        self.by_venue: dict[str, LiveTournament] = {}
        self.subscribers: list[Callable[[LiveTournament], None]] = []
        self._tables = tables
        self._store = store
        self._rooms = rooms
        self._directors: dict[str, Director] = {}  # by venue
        tables.subscribers.append(self._table_changed)

    def restore(self, tournament: Tournament, stopped_at: float) -> LiveTournament:
        """A stored tournament of a bot that stopped at that time. It is offline until it is told otherwise."""
        live = self._add(tournament)
        live.go_offline()
        live.note_outage(stopped_at)
        return live

    async def open(self, signup: Tournament) -> LiveTournament:
        if old := self.by_venue.get(signup.venue):
            if self._directors[signup.venue].has_running_tables:
                raise Refused("tournament_exists")
            await old.send(Succeeded(signup))
            return old
        live = self._add(signup)  # That keeps the venue while the commit is under way.
        async with live.held():
            try:
                await self._store.save(signup, signup)
            except BaseException:
                self._drop(signup.venue)
                raise
            live.show(signup)
        return live

    async def enter(self, live: LiveTournament, person: Person) -> None:
        game = live.tournament.game_of(person.id)
        own = self._tables.by_id.get(game.table_id) if game else None
        await live.send(Entered(person, was_given_up_on=own is not None and own.table.has_given_up_on(person.id)))

    def view_of(self, game: Game) -> TableView | None:
        """What anyone may know of its table, if that is open."""
        live = self._tables.by_id.get(game.table_id)
        return live.view() if live else None

    def set_online(self, live: LiveTournament, is_online: bool) -> None:
        if is_online:
            live.go_online()
            self._directors[live.tournament.venue].check_soon()
        else:
            live.go_offline()

    def check_soon(self, venue: str) -> None:
        self._directors[venue].check_soon()

    def note_clock_set(self, jump: float) -> None:
        for live in self.by_venue.values():
            live.note_clock_set(jump)
            self.set_online(live, live.is_online)

    def _add(self, tournament: Tournament) -> LiveTournament:
        name = f"the tournament at {tournament.venue}"
        live = LiveTournament(name, tournament, self.services, self._store.save, self._changed)
        self.by_venue[tournament.venue] = live
        self._directors[tournament.venue] = Director(live, self._tables, self._store, self._rooms)
        return live

    def _drop(self, venue: str) -> None:
        del self.by_venue[venue], self._directors[venue]

    def _changed(self, live: LiveTournament, before: Tournament) -> None:
        if live.tournament.stage == "closed":
            self._drop(before.venue)
        else:
            self._directors[before.venue].check_soon()
        for subscriber in self.subscribers:
            subscriber(live)

    def _table_changed(self, live: LiveTable, before: Table) -> None:
        fixture = live.table.fixture
        has_ended = before.is_running and not live.table.is_running
        if fixture and has_ended and fixture.venue in self._directors:
            self._directors[fixture.venue].check_soon()

"""Gathers what Home shows one person."""

from dataclasses import dataclass

from cogs.common.days import day_at
from cogs.home.nights import Nights
from cogs.home.visit import Visit
from cogs.table.commands.seating import Seating
from cogs.table.limits import Limits
from cogs.table.messages.delivery import Delivery
from cogs.table.messages.table_messages import TableMessages
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.league import leaderboard
from data.store.league.leaderboard import LeaderboardQuery, Page
from data.store.puzzle import attempts
from engine.live.clock import Clock
from engine.live.tables import Tables
from engine.puzzle.attempt import Attempt
from engine.refusal import Refused
from engine.table.events import Joined
from engine.table.lobby import join
from engine.table.view import TableView
from engine.tournament.state import Tournament


@dataclass(frozen=True, kw_only=True)
class Overview:
    games: list[TableView]  # the most pressing first
    lobbies: list[TableView]
    night: Tournament | None
    puzzle: Attempt | None  # today's, if they have begun it
    streak: int
    standings: Page | None


@dataclass(kw_only=True)
class Overviews:
    tables: Tables
    delivery: Delivery
    seating: Seating
    limits: Limits
    nights: Nights
    database: Database
    servers: Servers
    clock: Clock

    async def of(self, visit: Visit) -> Overview:
        user_id, now = visit.user_id, self.clock.now()
        today = day_at(now, self.servers.settings(visit.guild_id).zone)
        begun = await attempts.attempts_since(self.database, user_id, today, now)
        streak = await attempts.streak(self.database, user_id, today)
        query = LeaderboardQuery(visit.guild_id)
        may_compete = not visit.in_own_dm and not self.seating.is_barred(visit.guild_id, user_id)
        standings = await leaderboard.page(self.database, query, 0, user_id, now) if may_compete else None
        return Overview(
            games=self.games_of(user_id),
            lobbies=[messages.live.view() for messages in self.lobbies_for(visit)],
            night=self.nights.next_for(visit) if may_compete else None,
            puzzle=begun.get(today),
            streak=streak.current,
            standings=standings,
        )

    def games_of(self, user_id: int) -> list[TableView]:
        views = [live.view(live.table.seat_of(user_id)) for live in self.tables.tables_of(user_id)]
        return sorted(views, key=_urgency)

    def lobbies_for(self, visit: Visit) -> list[TableMessages]:
        """The lobbies that this person can see and could sit down in: this channel's first, then the newest."""
        tables = [self.delivery.by_channel.get(channel_id) for channel_id in visit.channel_ids]
        lobbies = [messages for messages in tables if messages and self._is_open_to(visit, messages)]
        return sorted(
            lobbies,
            key=lambda each: (each.context.venue.channel_id != visit.channel_id, -each.live.table.clock.began_at),
        )

    def _is_open_to(self, visit: Visit, messages: TableMessages) -> bool:
        table, venue = messages.live.table, messages.context.venue
        if table.stage != "lobby" or not visit.can_see(venue.channel_id):
            return False
        try:
            self.seating.admit(venue, visit.user_id)
            self.limits.require_room(visit.user_id)
            join(table, Joined(visit.user_id, ""), self.clock.now())  # This only tries it: a table is a value.
        except Refused:
            return False
        return True


def is_waiting_for_reader(table: TableView) -> bool:
    """A table has stopped waiting for someone who is away, but they will resign unless they come back."""
    return table.seat is not None and (table.seat in table.awaited or table.seats[table.seat].is_away)


def _urgency(table: TableView) -> tuple[bool, bool, bool, float]:
    """Of the games that wait for the reader, those where people wait come first, by their deadlines."""
    return (
        not is_waiting_for_reader(table),
        table.is_solo,
        not table.is_running,
        table.deadline or -table.clock.began_at,
    )

"""Builds the running tournaments, with their commands and messages."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from discord import Client, Interaction

from cogs.common.feature import Feature
from cogs.common.places import JoinedServers
from cogs.table.feature import TableFeature
from cogs.tournament.commands import TournamentCommands
from cogs.tournament.delivery import TournamentDelivery
from cogs.tournament.gateway_events import TournamentEvents
from cogs.tournament.message import TournamentMessage
from cogs.tournament.removing import Removing
from cogs.tournament.rooms import ThreadRooms
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.core.venues import read_venue
from data.store.games.heartbeat import last_heartbeat
from data.store.games.notified import Notified
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from data.store.league.bars import Bars
from engine.live.tournaments import Tournaments
from engine.tournament.state import Tournament


@dataclass(frozen=True, kw_only=True)
class TournamentFeature(Feature):
    running: Tournaments
    events: TournamentEvents
    commands: TournamentCommands

    def next_night(self, guild_id: int, can_see: Callable[[int], bool]) -> Tournament | None:
        """The server's running or soonest tournament, among the channels whose ids pass `can_see`."""
        nights = []
        for live in self.running.by_venue.values():
            venue = read_venue(live.tournament.venue)
            if venue.guild_id == guild_id and not live.tournament.ending and can_see(venue.channel_id):
                nights.append(live.tournament)
        return min(nights, key=lambda night: (night.stage == "signup", night.starts_at or inf), default=None)

    async def open_weekly(self, interaction: Interaction, starts_at: float) -> None:
        """Post the sign-up of a default night that repeats every week. Raises `Refused`."""
        await self.commands.open(interaction, starts_at, weekly=True)

    def follow_voids(self, guild_id: int) -> None:
        for venue in self.running.by_venue:
            if read_venue(venue).guild_id == guild_id:
                self.running.check_soon(venue)


def build(
    *,
    tables: TableFeature,
    client: Client,
    transport: Transport,
    shards: Shards,
    database: Database,
    servers: Servers,
    bars: Bars,
    joined: JoinedServers,
) -> TournamentFeature:
    store = StoredTournaments(database)
    messages: dict[int, TournamentMessage] = {}
    running = Tournaments(tables.running, store, ThreadRooms(messages, transport, servers, client.get_channel))
    delivery = TournamentDelivery(
        running, messages, transport, shards, store, client.get_channel, client.is_ready, Notified(database), bars.holds
    )
    tables.running.subscribers.append(delivery.follow_table)
    commands = TournamentCommands(
        tournaments=running,
        delivery=delivery,
        seating=tables.seating,
        transport=transport,
        voice=tables.finder.voice,
        servers=servers,
        store=store,
        dms=TableStore(database),
    )
    events = TournamentEvents(delivery, joined)
    bars.listeners.append(events.on_bar)

    async def restore() -> None:
        await delivery.restore(stopped_at=await last_heartbeat(database))

    return TournamentFeature(
        cogs=[commands, Removing(tables.finder, delivery, transport.answers), events],
        click_handlers=[commands.on_click],
        loaders=[restore],
        running=running,
        events=events,
        commands=commands,
    )

"""Builds the running tournaments, with their commands and messages."""

from dataclasses import dataclass

from discord import Client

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


@dataclass(frozen=True, kw_only=True)
class TournamentFeature(Feature):
    running: Tournaments
    events: TournamentEvents
    commands: TournamentCommands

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
    tables.finder.tournament_channels = messages
    commands = TournamentCommands(
        tournaments=running,
        delivery=delivery,
        seating=tables.seating,
        transport=transport,
        voice=tables.finder.voice,
        servers=servers,
        store=store,
        dm_channels=TableStore(database),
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

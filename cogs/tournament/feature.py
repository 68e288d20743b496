"""Builds the running tournaments, with their commands and messages."""

from dataclasses import dataclass
from functools import partial

from discord import Client

from cogs.common.feature import Feature
from cogs.common.places import JoinedServers
from cogs.table.feature import TableFeature
from cogs.tournament.commands import TournamentCommands
from cogs.tournament.events import TournamentEvents
from cogs.tournament.link import TournamentLink
from cogs.tournament.removing import Removing
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from data.store.league.bars import Bars
from engine.live.tournaments import Tournaments


@dataclass(frozen=True, kw_only=True)
class TournamentFeature(Feature):
    running: Tournaments
    events: TournamentEvents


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
    link = TournamentLink(transport, shards, store, servers, get_channel=client.get_channel, is_ready=client.is_ready)
    running = Tournaments(tables.registry, store, link)
    commands = TournamentCommands(
        tournaments=running,
        link=link,
        lobby=tables.lobby,
        transport=transport,
        voice=tables.finder.voice,
        servers=servers,
        store=store,
        dms=TableStore(database),
    )
    events = TournamentEvents(link, joined)
    bars.listeners.append(events.expel)
    return TournamentFeature(
        cogs=[commands, Removing(tables.finder, link, transport.answers), events],
        click_handlers=[commands.on_click],
        loaders=[partial(link.subscribe, running)],
        running=running,
        events=events,
    )

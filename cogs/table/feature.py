"""Builds the running tables, with their commands, buttons and messages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from discord import Client, Interaction

from cogs.common.feature import Feature
from cogs.common.markup import CardFaces
from cogs.common.places import JoinedServers
from cogs.table.buttons import Buttons
from cogs.table.finder import Finder
from cogs.table.gateway_events import GatewayEvents
from cogs.table.gathering import Gathering
from cogs.table.link import DiscordLink
from cogs.table.lobby import Lobby
from cogs.table.members import Members
from cogs.table.move_commands import MoveCommands
from cogs.table.opening import Opening
from cogs.table.table_commands import TableCommands
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.people import People
from data.store.core.servers import Servers
from data.store.games.notified import Notified
from data.store.games.tables import TableStore
from data.store.league.bars import Bars
from engine.live.clock import Allowance
from engine.live.registry import Registry
from engine.live.search import Search
from engine.live.services import Services
from engine.options import Options


@dataclass(frozen=True, kw_only=True)
class TableFeature(Feature):
    registry: Registry
    link: DiscordLink
    finder: Finder
    lobby: Lobby
    on_dropped: Callable[[Interaction], None]  # is told of each interaction that is turned away unhandled


def build(
    *,
    client: Client,
    transport: Transport,
    shards: Shards,
    database: Database,
    servers: Servers,
    people: People,
    bars: Bars,
    faces: CardFaces,
    search: Search,
    rng: Random,
    flood: Allowance,
    joined: JoinedServers,
    play_alone: Callable[[Interaction, Options], Awaitable[None]],
) -> TableFeature:
    answers, clock = transport.answers, transport.clock
    store, notified = TableStore(database), Notified(database)
    link = DiscordLink(transport, shards, store, faces, people)
    registry = Registry(Services(store, clock, rng, link, search.decide, transport.background))
    finder = Finder(registry, link, servers)
    lobby = Lobby(tables=registry, answers=answers, search=search, people=people, is_barred=bars.holds)
    opening = Opening(tables=registry, link=link, lobby=lobby, transport=transport, store=store, notified=notified)
    buttons = Buttons(link=link, lobby=lobby, opening=opening, transport=transport, search=search, store=store)
    commands = TableCommands(
        finder=finder, lobby=lobby, opening=opening, play_alone=play_alone, answers=answers, servers=servers
    )
    gathering = Gathering(
        opening=opening, notified=notified, answers=answers, voice=finder.voice, servers=servers, clock=clock
    )
    events = GatewayEvents(
        link=link, shards=shards, flood=flood, wake=registry.wake_gradually, own_user=lambda: client.user, joined=joined
    )
    members = Members(finder, transport)
    bars.listeners.append(members.expel)
    answers.listeners += [link.notice_answer, members.notice_answer]
    return TableFeature(
        cogs=[commands, MoveCommands(finder, answers), gathering, members, events],
        click_handlers=[buttons.on_click, gathering.on_click],
        loaders=[partial(link.subscribe, registry)],
        registry=registry,
        link=link,
        finder=finder,
        lobby=lobby,
        on_dropped=buttons.on_dropped,
    )

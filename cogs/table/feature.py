"""Builds the running tables, with their commands, buttons and messages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from random import Random

from discord import Client, Interaction

from cogs.common.feature import Feature
from cogs.common.markup import CardFaces
from cogs.common.places import JoinedServers
from cogs.table.commands.buttons import Buttons
from cogs.table.commands.finder import Finder
from cogs.table.commands.gathering import Gathering
from cogs.table.commands.moves import MoveCommands
from cogs.table.commands.opening import Opening
from cogs.table.commands.rematches import Rematches
from cogs.table.commands.seating import Seating
from cogs.table.commands.splitting import Splitting
from cogs.table.commands.tables import TableCommands
from cogs.table.gateway_events import GatewayEvents
from cogs.table.limits import Limits
from cogs.table.members import Members
from cogs.table.messages.delivery import Delivery
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.people import People
from data.store.core.servers import Servers
from data.store.games.heartbeat import last_heartbeat
from data.store.games.notified import Notified
from data.store.games.tables import TableStore
from data.store.league.bars import Bars
from engine.live.clock import Allowance
from engine.live.search import Search
from engine.live.services import Services
from engine.live.tables import Tables
from engine.options import Options


@dataclass(frozen=True, kw_only=True)
class TableFeature(Feature):
    running: Tables
    delivery: Delivery
    finder: Finder
    seating: Seating
    opening: Opening
    limits: Limits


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
    store = TableStore(database)
    notified = Notified(database)
    tables = Tables(Services(clock, rng, search.decide, transport.background), store)
    delivery = Delivery(tables, transport, shards, store, faces, people)
    limits = Limits(tables, transport)
    finder = Finder(tables, delivery, servers, answers)
    seating = Seating(limits, answers, search, is_barred=bars.holds)
    opening = Opening(tables, delivery, seating, limits, transport, notified)
    buttons = Buttons(
        delivery=delivery,
        seating=seating,
        opening=opening,
        splitting=Splitting(tables, limits, transport),
        rematches=Rematches(delivery, opening, seating, transport, database, servers),
        transport=transport,
        search=search,
        database=database,
    )
    gathering = Gathering(
        opening=opening,
        seating=seating,
        limits=limits,
        notified=notified,
        answers=answers,
        voice=finder.voice,
        servers=servers,
        clock=clock,
    )
    members = Members(tables, finder, transport)
    bars.listeners.append(members.on_bar)
    answers.listeners += [delivery.notice_answer, members.notice_answer]

    async def restore() -> None:
        await delivery.restore(stopped_at=await last_heartbeat(database))

    return TableFeature(
        cogs=[
            TableCommands(finder, seating, opening, play_alone, answers, servers),
            MoveCommands(finder, answers),
            GatewayEvents(delivery, flood, own_user=lambda: client.user, joined=joined),
            gathering,
            members,
        ],
        click_handlers=[buttons.on_click, gathering.on_click],
        loaders=[restore],
        running=tables,
        delivery=delivery,
        finder=finder,
        seating=seating,
        opening=opening,
        limits=limits,
    )

"""Every part of the bot, each handed what it needs. A new feature is named here."""

from random import Random

from cogs.client import Client
from cogs.common.clicks import Learn, OpenReview, ShowRules
from cogs.common.markup import Faces
from cogs.entrance import Entrance, Refusals
from cogs.leaderboard.cog import Leaderboards
from cogs.leaderboard.screen import LeaderboardClick
from cogs.privacy import Forgetting, PrivacyClick, Purging
from cogs.registration import Registration
from cogs.review.cog import Replays
from cogs.rules import Rules
from cogs.settings import Settings, SettingsClick
from cogs.stats import PlayerStats
from cogs.table.buttons import Buttons
from cogs.table.clicks import TableClick
from cogs.table.finder import Finder
from cogs.table.gateway_events import GatewayEvents
from cogs.table.link import DiscordLink
from cogs.table.lobby import Lobby
from cogs.table.move_commands import MoveCommands
from cogs.table.table_commands import TableCommands
from cogs.transport.answers import Answers
from cogs.transport.budget import Budget
from cogs.transport.clicks import Router
from cogs.transport.clock import SteadyClock
from cogs.transport.gate import Gate
from cogs.transport.rest import Rest
from cogs.transport.shards import Shards
from cogs.transport.synced import Transport
from cogs.tutorial.cog import Tutorial
from data.store.database import Database
from data.store.servers import Servers
from data.store.tables import TableStore
from engine.live.background import Background
from engine.live.registry import Registry
from engine.live.search import Search
from engine.live.services import Services

DRAIN_SECONDS = 5


class Bot:
    """No part is handed this. It is for whoever starts and stops them."""

    def __init__(self, database: Database, servers: Servers, clock: SteadyClock, rng: Random) -> None:
        client = self.client = Client()
        rest, background, store, faces = Rest(client), Background(), TableStore(database), Faces()
        answers, budget, search = Answers(rest), Budget(clock), Search()
        self.transport, self.search = Transport(rest, answers, budget, clock, background), search
        shards = self.shards = Shards(clock, lambda: client.shard_count or 1)
        link = self.link = DiscordLink(self.transport, shards, store, faces)
        tables = self.tables = Registry(Services(store, clock, rng, link, search.decide, background))
        finder, lobby = Finder(tables, link, servers), Lobby(tables, link, answers, search)
        buttons, voice = Buttons(link, lobby, answers, search), finder.voice
        refusals = Refusals(answers, voice, finder.where, buttons.on_dropped)
        gate = self.gate = Gate(clock, refusals.turn_away, tables.rest_all)

        def joined_servers() -> set[int] | None:
            return {guild.id for guild in client.guilds} if client.is_ready() and shards.all_up else None

        rules = Rules(answers, voice, faces)
        leaderboards = Leaderboards(answers, voice, database, clock)
        replays = Replays(answers, voice, database, servers, faces)
        settings = Settings(answers, database, servers, clock)
        forgetting = Forgetting(answers, voice, database, clock, link.erase)
        router = Router(
            {
                TableClick: buttons.on_click,
                ShowRules: rules.on_click,
                Learn: Tutorial(answers, faces).on_click,
                LeaderboardClick: leaderboards.on_click,
                OpenReview: replays.on_click,
                SettingsClick: settings.on_click,
                PrivacyClick: forgetting.on_click,
            }
        )
        entrance = Entrance(gate, router, refusals, background)
        client.tree.admit, client.tree.apologise = entrance.admit, refusals.apologise
        self._cogs = (
            *(entrance, Registration(client.tree, store, budget, faces)),
            *(TableCommands(finder, lobby, answers, servers), MoveCommands(finder, answers)),
            GatewayEvents(link, shards, gate.flood, tables.wake_gradually, lambda: client.user),
            *(rules, leaderboards, replays, forgetting, settings, PlayerStats(answers, voice, database, servers)),
            Purging(database, servers, clock, background, joined_servers),
        )

    async def prepare(self) -> None:
        await self.link.subscribe(self.tables)
        for cog in self._cogs:
            await self.client.add_cog(cog)

    async def close(self) -> None:
        """Stop the clocks, let the screens catch up, then disconnect."""
        self.gate.closed = self.shards.closed = True
        self.tables.rest_all()
        await self.transport.background.drain(DRAIN_SECONDS)
        self.search.close()
        await self.client.close()
        await self.transport.rest.close()

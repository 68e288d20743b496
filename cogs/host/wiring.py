"""Builds the bot from its features, and hands each what it needs. A new feature is listed here."""

import asyncio
from random import Random

import aiohttp
import discord

from cogs.account import feature as account_feature
from cogs.admin import feature as admin_feature
from cogs.common.feature import Feature
from cogs.common.markup import CardFaces
from cogs.common.roster import Roster
from cogs.common.sharing import Sharing
from cogs.common.store_cog import Basics
from cogs.daily import feature as daily_feature
from cogs.home import feature as home_feature
from cogs.host.application import adopt_database
from cogs.host.client import Client
from cogs.host.entrance import FLOOD_LIMIT, FLOOD_SECONDS, Entrance
from cogs.host.heartbeat import Heartbeat
from cogs.host.purge import Purging
from cogs.host.registration import Registration
from cogs.league import feature as league_feature
from cogs.learning import feature as learning_feature
from cogs.review import feature as review_feature
from cogs.solo import feature as solo_feature
from cogs.table import feature as table_feature
from cogs.tournament import feature as tournament_feature
from cogs.transport.answers import Answers
from cogs.transport.ban import Ban
from cogs.transport.budget import Budget
from cogs.transport.clicks import Router
from cogs.transport.clock import SteadyClock
from cogs.transport.rest import Rest
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.people import People
from data.store.core.servers import Servers
from data.store.league.bars import Bars
from engine.live.background import Background
from engine.live.clock import Allowance
from engine.live.search import Search

DRAIN_SECONDS = 5


class Bot:
    """The whole bot, for whoever starts and stops it. No feature is handed this."""

    def __init__(
        self, database: Database, servers: Servers, clock: SteadyClock, rng: Random, proxy: str | None = None
    ) -> None:
        self._database = database
        self._servers = servers
        self.client = Client(self._prepare, proxy)
        self.ban = Ban(clock)
        self.transport = build_transport(self.client, self.client.trace, clock, self.ban)
        self.shards = Shards(lambda: self.client.shard_count or 1, self.ban)
        self.search = Search()
        self.people = People(database)
        self.bars = Bars(database)
        self._faces = CardFaces()
        self._flood = Allowance(clock, FLOOD_LIMIT, FLOOD_SECONDS)
        self._features = self._build_features(rng)
        self.heartbeat = Heartbeat(database, self.tables)

    def _build_features(self, rng: Random) -> list[Feature]:
        """Returns the features in the order in which they are loaded."""
        client, transport = self.client, self.transport
        database, servers = self._database, self._servers
        tables = table_feature.build(
            client=client,
            transport=transport,
            shards=self.shards,
            database=database,
            servers=servers,
            people=self.people,
            bars=self.bars,
            faces=self._faces,
            search=self.search,
            rng=rng,
            flood=self._flood,
            joined=self._joined_servers,
            # Solo games are built on tables, so `solo` is looked up only when someone plays.
            play_alone=lambda interaction, options: solo.play_alone(interaction, options),
        )
        solo: solo_feature.SoloFeature = solo_feature.build(
            tables=tables, search=self.search, answers=transport.answers, servers=servers, database=database
        )
        tournaments = tournament_feature.build(
            tables=tables,
            client=client,
            transport=transport,
            shards=self.shards,
            database=database,
            servers=servers,
            bars=self.bars,
            joined=self._joined_servers,
        )
        self.tables = tables.running
        self.delivery = tables.delivery
        self.limits = tables.limits
        self.tournaments = tournaments.running

        voice = tables.finder.voice
        transport.answers.voice = voice
        basics = Basics(
            answers=transport.answers, voice=voice, database=database, servers=servers, clock=transport.clock
        )
        sharing = Sharing(transport.answers, transport.clock)
        roster = Roster(database, transport, client.get_guild)
        transport.answers.listeners.append(roster.notice_answer)

        learning = learning_feature.build(
            transport=transport, voice=voice, servers=servers, people=self.people, faces=self._faces
        )
        review = review_feature.build(basics=basics, faces=self._faces, search=self.search, sharing=sharing)
        daily = daily_feature.build(
            basics=basics,
            transport=transport,
            find_guild=client.get_guild,
            roster=roster,
            faces=self._faces,
            sharing=sharing,
        )
        league = league_feature.build(
            basics=basics,
            transport=transport,
            find_guild=client.get_guild,
            tables=tables.running,
            roster=roster,
            people=self.people,
            daily_lists=daily.lists,
            sharing=sharing,
        )
        admin = admin_feature.build(
            basics=basics,
            transport=transport,
            people=self.people,
            bars=self.bars,
            upkeep=league.upkeep,
            tables=tables.running,
            tell_tournaments=tournaments.follow_voids,
        )
        account = account_feature.build(
            basics=basics,
            people=self.people,
            upkeep=league.upkeep,
            # In this order, a duel is stored while its loser is still known, and no tournament seats them again.
            leave_games=[tables.delivery.resign, tournaments.events.erase, tables.delivery.erase],
        )
        home = home_feature.build(
            basics=basics, transport=transport, people=self.people, tables=tables, tournaments=tournaments
        )
        features = [home, tables, solo, tournaments, learning, review, daily, league, admin, account]
        features.append(Feature(cogs=[roster]))
        return [*features, self._build_host(features, tables)]

    def _build_host(self, features: list[Feature], tables: table_feature.TableFeature) -> Feature:
        """The process's own cogs: the way in for every interaction, registration with Discord, and the purge."""
        transport, tree = self.transport, self.client.tree
        self.entrance = Entrance(
            router=Router(*(handler for feature in features for handler in feature.click_handlers)),
            transport=transport,
            flood=self._flood,
            voice=tables.finder.voice,
            where=tables.finder.where,
            on_clock_set=self._note_clock_set,
        )
        tree.admit = self.entrance.admit
        tree.apologise = self.entrance.apologise
        registration = Registration(tree=tree, database=self._database, rest=transport.rest, faces=self._faces)
        purging = Purging(
            database=self._database,
            listeners=[self._servers.drop, self.bars.drop],
            clock=transport.clock,
            background=transport.background,
            joined=self._joined_servers,
        )
        transport.answers.listeners.append(purging.notice_answer)
        return Feature(cogs=[self.entrance, self.shards, registration, purging])

    def _joined_servers(self) -> set[int] | None:
        is_complete = self.client.is_ready() and self.shards.all_up
        return {guild.id for guild in self.client.guilds} if is_complete else None

    def _note_clock_set(self, jump: float) -> None:
        self.tables.note_clock_set(jump)
        self.tournaments.note_clock_set(jump)

    async def _prepare(self) -> None:
        await adopt_database(self._database, self.client)
        await self.bars.load()
        await self.people.load()
        for feature in self._features:
            for load in feature.loaders:
                await load()
        await self.add_cogs()

    async def add_cogs(self) -> None:
        for feature in self._features:
            for cog in feature.cogs:
                await self.client.add_cog(cog)

    async def keep_watch(self) -> None:
        """Runs the jobs that go by real time, for as long as the process serves."""
        await asyncio.gather(
            self.transport.load.watch(lambda: len(self.tables.by_id)),
            self.transport.rest.keep_warm(),
            self.heartbeat.keep_beating(),
        )

    async def close(self) -> None:
        """Stop the clocks, let the screens catch up, then disconnect."""
        self.entrance.closed = True
        await self.heartbeat.beat()
        self.shards.stop()
        self.search.close()
        await self.transport.drain(DRAIN_SECONDS)
        await self.client.close()
        await self.transport.rest.close()


def build_transport(client: discord.Client, trace: aiohttp.TraceConfig, clock: SteadyClock, ban: Ban) -> Transport:
    """`trace` is the client's, which must not have logged in yet."""
    budget = Budget(clock)
    clock.watch(trace)
    ban.watch(trace)
    budget.last_second.watch(trace)
    rest = Rest(client, clock, ban, budget)
    return Transport(rest, Answers(rest), budget, clock, Background())

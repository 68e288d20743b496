"""Every part of the bot, each handed what it needs. A new feature is named here."""

import asyncio
from random import Random

from discord.ext import commands

from cogs.account.forget import Forgetting
from cogs.account.me import Me
from cogs.account.privacy_page import PrivacyPage
from cogs.admin.commands import Admin
from cogs.admin.settings import Settings
from cogs.common.markup import CardFaces
from cogs.common.sharing import Sharing
from cogs.daily.commands import DailyPuzzle
from cogs.daily.daily_list import DailyLists
from cogs.daily.morning import MorningPosts
from cogs.host.application import adopt_database
from cogs.host.client import Client
from cogs.host.entrance import Entrance
from cogs.host.purge import Purging
from cogs.host.registration import Registration
from cogs.league.commands import Leaderboards
from cogs.league.league_settings import LeagueSettings
from cogs.league.result_picture import ResultPictures
from cogs.league.sharing import LeaderboardSharing
from cogs.league.stats import PlayerStats
from cogs.league.upkeep import Upkeep
from cogs.learning.rules import Rules
from cogs.learning.tutorial import Tutorial
from cogs.learning.welcome import Welcome
from cogs.review.commands import Replays
from cogs.solo.play_now import Solo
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
from cogs.tournament.commands import TournamentCommands
from cogs.tournament.events import TournamentEvents
from cogs.tournament.link import TournamentLink
from cogs.tournament.removing import Removing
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
from data.store.games.notified import Notified
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from data.store.league.bars import Bars
from data.store.league.moderation import Moderation
from data.store.league.recomputation import Recomputations
from data.store.puzzle.puzzles import Puzzles
from engine.live.background import Background
from engine.live.registry import Registry
from engine.live.reports import Reports
from engine.live.search import Search
from engine.live.services import Services
from engine.live.tournaments import Tournaments

DRAIN_SECONDS = 5


class Bot:
    """No part is handed this. It is for whoever starts and stops them."""

    def __init__(
        self, database: Database, servers: Servers, clock: SteadyClock, rng: Random, proxy: str | None = None
    ) -> None:
        client = self.client = Client(self._prepare, proxy)
        self._database = database
        ban = self.ban = Ban(clock)
        ban.watch(client.trace)
        budget, background, store, faces = Budget(clock), Background(), TableStore(database), CardFaces()
        budget.last_second.watch(client.trace)
        rest = Rest(client, clock, ban, budget.last_second)
        answers, search = Answers(rest), Search()
        self.transport, self.search = Transport(rest, answers, budget, clock, background), search
        shards = self.shards = Shards(clock, lambda: client.shard_count or 1)
        people = self.people = People(database)
        link = self.link = DiscordLink(self.transport, shards, store, faces, people)
        tables = self.tables = Registry(Services(store, clock, rng, link, search.decide, background))
        ban.on_change = lambda: tables.rest_all() if ban.seconds_left else tables.wake_gradually()
        bars, self._recomputations = Bars(database), Recomputations(database, background)
        self.bars, moderation = bars, Moderation(database, bars, self._recomputations)
        upkeep = Upkeep(database, servers, self.transport, client.get_guild)
        tables.subscribers.append(upkeep.notice_table)
        moderation.listeners.append(upkeep.standings_changed)

        def joined_servers() -> set[int] | None:
            return {guild.id for guild in client.guilds} if client.is_ready() and shards.all_up else None

        finder, lobby = Finder(tables, link, servers), Lobby(tables, answers, search, people, bars.holds)
        notified, past, members = Notified(database), StoredTournaments(database), Members(finder, self.transport)
        opening = Opening(tables, link, lobby, self.transport, store, notified)
        buttons, voice = Buttons(link, lobby, opening, self.transport, search, store), finder.voice
        rooms = self._rooms = TournamentLink(self.transport, shards, past, servers, client.get_channel, client.is_ready)
        tournaments = self.tournaments = Tournaments(tables, past, rooms)
        organising = TournamentCommands(tournaments, rooms, lobby, self.transport, voice, servers, past, store)
        entrants = TournamentEvents(rooms, joined_servers)
        bars.listeners += [members.expel, entrants.expel]

        async def leave_games(user_id: int) -> None:
            await entrants.erase(user_id)  # first, so that no tournament seats them again
            await link.erase(user_id)

        solo = Solo(tables, link, lobby, answers, servers, database)
        stored = answers, voice, database, servers, clock
        sharing, daily_lists = Sharing(answers, clock), DailyLists(*stored, upkeep.roster)
        features = (
            *(
                TableCommands(finder, lobby, opening, solo.new, answers, servers),
                MoveCommands(finder, answers),
                buttons,
            ),
            *(solo, Welcome(self.transport, servers, people), Me(people, answers, voice)),
            Gathering(opening, notified, answers, voice, servers, clock),
            *(organising, Removing(finder, rooms, answers), Admin(*stored, moderation, entrants.require_no_rival)),
            *(Rules(answers, voice, faces, people), Tutorial(answers, faces, people), PrivacyPage(answers)),
            *(
                Leaderboards(*stored, upkeep.roster, daily_lists.screen),
                PlayerStats(*stored),
                Replays(*stored, faces, Reports(search), sharing),
            ),
            *(
                Settings(*stored, upkeep.standings_changed, upkeep.announce_close, people),
                LeagueSettings(*stored, upkeep),
            ),
            DailyPuzzle(*stored, Puzzles(database), faces, sharing),
            *(daily_lists, MorningPosts(*stored, self.transport, client.get_guild, upkeep.roster)),
            *(LeaderboardSharing(*stored, sharing), ResultPictures(*stored, sharing)),
            Forgetting(*stored, leave_games, upkeep.erasing, people.drop),
        )
        router = Router(*(feature.on_click for feature in features if hasattr(feature, "on_click")))
        entrance = Entrance(router, self.transport, voice, finder.where, buttons.on_dropped, tables.rest_all)
        self.entrance, client.tree.admit, client.tree.apologise = entrance, entrance.admit, entrance.apologise
        purging = Purging(database, (servers.drop, bars.drop), clock, background, joined_servers)
        answers.listeners += [part.notice_answer for part in (link, members, purging, upkeep.roster)]
        self._cogs = (
            *(feature for feature in features if isinstance(feature, commands.Cog)),
            *(entrance, Registration(client.tree, store, budget, faces), purging, upkeep, members, entrants),
            GatewayEvents(link, shards, entrance.flood, tables.wake_gradually, lambda: client.user, joined_servers),
        )

    async def _prepare(self) -> None:
        await adopt_database(self._database, self.client)
        await self.bars.load()
        await self.people.load()
        await self._recomputations.resume()
        await self.link.subscribe(self.tables)
        await self._rooms.subscribe(self.tournaments)
        await self.add_cogs()

    async def add_cogs(self) -> None:
        for cog in self._cogs:
            await self.client.add_cog(cog)

    async def keep_watch(self) -> None:
        """What goes on by the real time for as long as the process serves."""
        await asyncio.gather(self.transport.load.watch(self.tables.count), self.transport.rest.keep_warm())

    async def close(self) -> None:
        """Stop the clocks, let the screens catch up, then disconnect."""
        self.entrance.closed = self.shards.closed = self.tournaments.stopped = True
        self.tables.rest_all()
        self.search.close()
        await self.transport.drain(DRAIN_SECONDS)
        await self.client.close()
        await self.transport.rest.close()

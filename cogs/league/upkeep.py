"""Brings a server's season, announcement, role and live leaderboards in line with what is stored."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import discord
from discord.ext import commands

from cogs.common.days import day_at, moment_of
from cogs.common.places import FindGuild, joined_guild
from cogs.common.roster import Roster
from cogs.common.scheduler import LOOK_EVERY, RETRY_SECONDS, SERVER_PAUSE, Scheduler
from cogs.league.announcing import Announcer, can_announce
from cogs.league.live import REST_AFTER_REFUSAL, LiveLeaderboards
from cogs.league.role import ChampionRole
from cogs.transport.deletions import Deletion, deleted_ids
from cogs.transport.errors import FAILURES, describe, is_passing
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.people import People
from data.store.core.servers import Servers
from data.store.core.venues import read_venue
from data.store.league.champions import roles_held_by
from data.store.league.leagues import League, league_of, servers_with_leagues
from data.store.league.roster import servers_of
from data.store.league.seasons import close_overdue
from engine.live.table import LiveTable
from engine.table.outcome import deal_finished, match_finished
from engine.table.state import Table

log = logging.getLogger(__name__)

COALESCE_SECONDS = 10  # changes within this time share one run


class Upkeep(commands.Cog):
    """Each run starts from the database, so one that is missed, repeated or cut short does no harm."""

    def __init__(
        self,
        database: Database,
        servers: Servers,
        transport: Transport,
        *,
        find_guild: FindGuild,
        roster: Roster,
        people: People,
    ) -> None:
        self._database = database
        self._servers = servers
        self._find_guild = find_guild
        self._clock, self._background = transport.clock, transport.background
        self._roster = roster
        self.live = LiveLeaderboards(database, servers, transport, self._roster)
        self._role = ChampionRole(database, transport, self._roster)
        self._announcer = Announcer(database, servers, people, transport)
        self._runs = Scheduler("the upkeep of a league", self._run, self._clock, self._background, SERVER_PAUSE)
        self._leagues: set[int] = set()  # the servers that have one
        # A step that Discord has refused is left alone for a while. This says until when, by server and step.
        self._resting: dict[int, dict[str, float]] = {}

    def standings_changed(self, guild_id: int) -> None:
        """Call this when a server's lists have changed. It only plans a run, and returns at once."""
        if guild_id in self._leagues:
            self._runs.plan(guild_id, COALESCE_SECONDS)

    def league_changed(self, guild_id: int) -> None:
        """Plans a run right away, since an admin is waiting to see the effect of a setting."""
        self._leagues.add(guild_id)
        self._resting.pop(guild_id, None)
        self._runs.plan(guild_id, SERVER_PAUSE)

    def guild(self, guild_id: int) -> discord.Guild | None:
        return joined_guild(self._find_guild, guild_id)

    async def announce_close(self, interaction: discord.Interaction, season: int) -> None:
        """Announces a season that an admin has closed: in the league's channel if possible, and else to them."""
        guild_id = interaction.guild_id or 0
        guild = self.guild(guild_id)
        league = await league_of(self._database, guild_id) or League()
        self.league_changed(guild_id)
        if not can_announce(guild, league):
            await self._announcer.answer_with(interaction, guild, league, season)

    def notice_table(self, live: LiveTable, before: Table) -> None:
        if deal_finished(before, live.table) or match_finished(before, live.table):
            guild_id = read_venue(before.venue).guild_id
            self._roster.notice_result(guild_id, before.people)
            self.standings_changed(guild_id)

    @asynccontextmanager
    async def erasing(self, user_id: int) -> AsyncIterator[None]:
        """Wraps an erasure. It looks up first where the person is listed or holds a role, and updates those after."""
        guild_ids = await servers_of(self._database, user_id)
        held = await roles_held_by(self._database, user_id)
        try:
            yield
        finally:
            self._roster.forget(user_id)
            for guild_id in guild_ids:
                self.standings_changed(guild_id)
            for holder in held:
                if guild := self.guild(holder.guild_id):
                    self._background.spawn(self._role.take_from_erased(guild, holder), "an erased champion's role")

    async def cog_load(self) -> None:
        await self.live.load()
        self._leagues = await servers_with_leagues(self._database)
        for guild_id in self._leagues:
            self.standings_changed(guild_id)

    async def cog_unload(self) -> None:
        self._runs.close()

    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener("on_guild_join")
    async def on_server_back(self, guild: discord.Guild) -> None:
        self.standings_changed(guild.id)

    @commands.Cog.listener("on_guild_role_create")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_channel_delete")
    @commands.Cog.listener("on_member_update")
    async def on_access_changed(
        self, subject: discord.Role | discord.abc.GuildChannel | discord.Member, *_: object
    ) -> None:
        """What waited for a permission may now go ahead. The only member whose updates arrive is the bot."""
        self.standings_changed(subject.guild.id)

    @commands.Cog.listener("on_raw_message_delete")
    @commands.Cog.listener("on_raw_bulk_message_delete")
    async def on_deleted(self, event: Deletion) -> None:
        self.live.notice_deleted(event.guild_id or 0, set(deleted_ids(event)))

    async def _run(self, guild_id: int) -> None:
        self._runs.plan(guild_id, min(LOOK_EVERY, self._until_midnight(guild_id) + 1))
        await close_overdue(self._database, guild_id, self._clock.now())
        league = await league_of(self._database, guild_id)
        guild = self.guild(guild_id)
        if league is None:
            self._leagues.discard(guild_id)
            self._runs.cancel(guild_id)
            self.live.drop(guild_id)
        elif guild:
            await self.live.refresh(guild, league)
            await self._attempt("announce the season", self._announcer.post_pending, guild, league)
            await self._attempt("move the champion's role", self._role.hand_over, guild, league)

    async def _attempt(
        self, name: str, step: Callable[[discord.Guild, League], Awaitable[None]], guild: discord.Guild, league: League
    ) -> None:
        """Makes one step of a run. If Discord fails it, the step is tried again in a later run."""
        if (wait := self._resting.get(guild.id, {}).get(name, 0) - self._clock.now()) > 0:
            self._runs.plan(guild.id, wait + 1)
            return
        try:
            await step(guild, league)
        except FAILURES as error:
            log.warning("Cannot %s in server %d yet: %s", name, guild.id, describe(error))
            if is_passing(error):
                self._runs.plan(guild.id, RETRY_SECONDS)
            else:
                self._resting.setdefault(guild.id, {})[name] = self._clock.now() + REST_AFTER_REFUSAL

    def _until_midnight(self, guild_id: int) -> float:
        """Weeks, months and monthly seasons all end at midnight in the server's zone."""
        now, zone = self._clock.now(), self._servers.settings(guild_id).zone
        return moment_of(day_at(now, zone) + 1, zone) - now

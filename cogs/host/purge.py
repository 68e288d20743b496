"""Deletes the data of servers that have removed the bot, and of places without it where nobody plays any more."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import discord
from discord.ext import commands

from cogs.common.places import JoinedServers
from cogs.transport.installs import has_bot, is_installed_here
from data.store.core.database import Database
from data.store.privacy.departures import note_install_without_bot, note_membership, purge_overdue
from engine.live.background import Background
from engine.live.clock import Clock, Timer
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

PURGE_EVERY = 3600  # seconds
IN_FLIGHT_SECONDS = 60  # an interaction this soon after a removal may have been made before it


@dataclass(eq=False)
class Purging(commands.Cog):
    """Compares the stored servers with those the bot is in, which also finds a removal while it was down."""

    database: Database
    listeners: Sequence[Callable[[int], None]]  # each is told of a server whose data has been deleted
    clock: Clock
    background: Background
    joined: JoinedServers

    def __post_init__(self) -> None:
        self._timer: Timer | None = None
        self._purging = asyncio.Lock()
        # Until when each server's interactions are ignored, because it has just been noted or has just removed the bot.
        self._ignored_until: dict[int, float] = {}

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    async def on_servers_changed(self, *_: object) -> None:
        self._sweep_in(1)  # a login brings an event for every server, and one sweep does for them all

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._ignored_until[guild.id] = self.clock.now() + IN_FLIGHT_SECONDS
        self._sweep_in(1)

    def notice_answer(self, interaction: discord.Interaction) -> None:
        """A server that has the app but not the bot is in no list, and only its interactions show that it is there."""
        guild_id, now = interaction.guild_id, self.clock.now()
        if not guild_id or has_bot(interaction) or now < self._ignored_until.get(guild_id, 0):
            return
        if is_installed_here(interaction):
            self._ignored_until[guild_id] = now + PURGE_EVERY
            self.background.spawn(note_install_without_bot(self.database, guild_id, now), f"server {guild_id}")

    async def cog_unload(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _sweep_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.clock.call_later(seconds, self._start_sweep)

    def _start_sweep(self) -> None:
        self._sweep_in(PURGE_EVERY)
        self._ignored_until = {
            guild_id: until for guild_id, until in self._ignored_until.items() if until > self.clock.now()
        }
        if (joined := self.joined()) is not None:
            self.background.spawn(self._sweep(joined), "the purge of departed servers")

    async def _sweep(self, joined: set[int]) -> None:
        try:
            async with self._purging:
                await note_membership(self.database, joined, self.clock.now())
                for guild_id in await purge_overdue(self.database, self.clock.now()):
                    for listener in self.listeners:
                        listener(guild_id)
                    log.info("Deleted the data of server %d, which has gone", guild_id)
        except StorageError as error:
            log.warning("The purge of departed servers waits for its next hour: %s", error)

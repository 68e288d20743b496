"""Tells a table when one of its people is barred, banned, timed out, or no longer in the server."""

from contextlib import suppress
from dataclasses import dataclass, field

import discord
from discord.ext import commands

from cogs.table.clicks import TableClick
from cogs.table.commands.finder import Finder
from cogs.transport.budget import Urgency
from cogs.transport.clicks import click_in
from cogs.transport.errors import FAILURES
from cogs.transport.installs import in_own_dm, is_on_ephemeral
from cogs.transport.membership import look_up
from cogs.transport.transport import Transport
from data.store.core.venues import read_venue
from engine.live.clock import Allowance
from engine.live.tables import Tables
from engine.table.events import LeftServer, Sanctioned
from engine.table.seat import Person

ASK_ABOUT_EACH_EVERY = 120  # seconds
ASK_EVERY = 0.5  # seconds, which leaves nearly all of the budget to the screens


@dataclass(eq=False)
class Members(commands.Cog):
    """No event tells an unprivileged bot of a kick or a time-out. So it asks about those who play on elsewhere."""

    tables: Tables
    finder: Finder
    transport: Transport
    _to_ask: dict[tuple[int, int], None] = field(default_factory=dict)  # a queue of servers and people, without repeats

    def __post_init__(self) -> None:
        self._checks = Allowance(self.transport.clock, 1, ASK_ABOUT_EACH_EVERY)

    @commands.Cog.listener()
    async def on_member_ban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        self._tell_tables(guild.id, Sanctioned(user.id, "banned"))

    def on_bar(self, guild_id: int, user_id: int, by: Person) -> None:
        self._tell_tables(guild_id, Sanctioned(user_id, "barred", by))

    def notice_answer(self, interaction: discord.Interaction) -> None:
        user = interaction.user
        if isinstance(user, discord.Member) and user.is_timed_out() and not interaction.permissions.administrator:
            self._tell_tables(user.guild.id, Sanctioned(user.id, "timed_out"))
        # Home opens a table's panel in any server or chat.
        is_on_panel = in_own_dm(interaction) or (is_on_ephemeral(interaction) and click_in(interaction, TableClick))
        if is_on_panel and (messages := self.finder.likeliest(interaction)):
            venue = messages.context.venue
            member = venue.guild_id, user.id
            is_elsewhere = venue.has_app and venue.server_id != interaction.guild_id
            if is_elsewhere and member not in self._to_ask and self._checks.take(member):
                self._to_ask[member] = None
                if len(self._to_ask) == 1:
                    self._ask_later()

    def _ask_later(self) -> None:
        spawn = self.transport.background.spawn
        self.transport.clock.call_later(ASK_EVERY, lambda: spawn(self._ask_about_next(), "looking a member up"))

    async def _ask_about_next(self) -> None:
        guild_id, user_id = next(iter(self._to_ask))
        try:
            with suppress(*FAILURES):  # A later press asks again.
                now = self.transport.clock.now()
                member = await look_up(self.transport.rest, guild_id, user_id, now, urgency=Urgency.BACKGROUND)
                if not member.is_member:  # A kick looks the same as leaving.
                    self._tell_tables(guild_id, LeftServer(user_id))
                elif member.is_timed_out:
                    self._tell_tables(guild_id, Sanctioned(user_id, "timed_out"))
        finally:
            del self._to_ask[guild_id, user_id]
            if self._to_ask:
                self._ask_later()

    def _tell_tables(self, guild_id: int, event: Sanctioned | LeftServer) -> None:
        for live in self.tables.tables_of(event.user_id):
            if read_venue(live.table.venue).guild_id == guild_id:
                live.send_soon(event)

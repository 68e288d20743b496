"""Someone who is banned, kicked or timed out in a server loses their seat, though their DM still has buttons."""

from contextlib import suppress
from dataclasses import dataclass

import discord
from discord.ext import commands

from cogs.table.finder import Finder
from cogs.table.lobby import could_put_out
from cogs.table.messages import TableMessages
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES
from cogs.transport.installs import in_own_dm
from cogs.transport.membership import look_up
from cogs.transport.transport import Transport
from engine.refusal import Refused
from engine.table import seating
from engine.table.state import Table

# No event tells an unprivileged bot of a kick or a time-out, so it asks, with requests that nothing else needs.
ASK_EACH_EVERY, ASK_ANYONE_EVERY = 120, 0.5


@dataclass(eq=False)
class Members(commands.Cog):
    finder: Finder
    transport: Transport

    def __post_init__(self) -> None:
        self._asked_at = 0.0

    @commands.Cog.listener()
    async def on_member_ban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        self.expel(guild.id, user.id)

    def expel(self, guild_id: int, user_id: int) -> None:
        for messages in self.finder.link.by_id.values():
            if messages.venue.guild_id == guild_id and user_id in messages.live.table.people:
                _unseat(messages, user_id)

    def notice_answer(self, interaction: discord.Interaction) -> None:
        user, now = interaction.user, self.transport.clock.now()
        if isinstance(user, discord.Member):
            if messages := self.finder.link.at(interaction):
                messages.seen_at[user.id] = now
                messages.kept.barred.discard(user.id)
                seat = messages.live.table.seat_of(user.id)
                if seat is not None and not messages.live.table.players[seat].moderator and could_put_out(user):
                    messages.live.change_soon(lambda table, _: seating.note_moderator(table, user.id))
                if user.is_timed_out() and not interaction.permissions.administrator:
                    _unseat(messages, user.id)
        elif in_own_dm(interaction) and abs(now - self._asked_at) > ASK_ANYONE_EVERY and self.transport.budget.idle:
            messages = self.finder.likeliest(interaction)
            if messages and messages.venue.guild_id > 0 and now - messages.seen_at.get(user.id, 0) > ASK_EACH_EVERY:
                self._asked_at = messages.seen_at[user.id] = now
                self.transport.background.spawn(self._ask(messages, user.id), messages.name)

    async def _ask(self, messages: TableMessages, user_id: int) -> None:
        rest, now = self.transport.rest, self.transport.clock.now()
        with suppress(*FAILURES):
            found = await look_up(rest, messages.venue.guild_id, user_id, now, urgency=Urgency.BACKGROUND)
            if found.is_timed_out or not found.is_member:
                _unseat(messages, user_id, may_have_left=not found.is_member)


def _unseat(messages: TableMessages, user_id: int, *, may_have_left: bool = False) -> None:
    def change(table: Table, now: float) -> Table:
        with suppress(Refused):  # they have no seat, or have left already
            table = seating.expel(table, user_id, now, may_have_left=may_have_left)
            messages.kept.barred.add(user_id)
        return table

    messages.live.change_soon(change)

"""What reaches a tournament besides its buttons: bans, bars, erasures and deletions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import discord
from discord.ext import commands

from cogs.common.places import JoinedServers
from cogs.tournament.delivery import TournamentDelivery
from cogs.tournament.message import TournamentMessage
from cogs.transport.deletions import Deletion, deleted_ids
from data.store.core.venues import read_venue
from engine.refusal import Refused
from engine.table.events import Erased, Sanctioned
from engine.table.seat import Person
from engine.tournament.events import Cancelled


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    delivery: TournamentDelivery
    joined: JoinedServers

    async def erase(self, user_id: int) -> None:
        for message in list(self.delivery.by_channel.values()):
            with suppress(Refused):  # It has closed meanwhile.
                await message.live.send(Erased(user_id))

    def on_bar(self, guild_id: int, user_id: int, by: Person) -> None:
        for message in self._where(lambda server: server == guild_id):
            message.live.send_soon(Sanctioned(user_id, "barred", by))

    @commands.Cog.listener()
    async def on_member_ban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        for message in self._where(lambda server: server == guild.id):
            message.live.send_soon(Sanctioned(user.id, "banned"))

    @commands.Cog.listener("on_raw_message_delete")
    @commands.Cog.listener("on_raw_bulk_message_delete")
    async def on_deleted(self, event: Deletion) -> None:
        message = self.delivery.by_channel.get(event.channel_id)
        place = message.synced.place if message else None
        if message and place and place.message_id in deleted_ids(event) and not message.tournament.ending:
            message.synced.lose()
            message.synced.touch()

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        if message := self.delivery.by_channel.get(channel.id):
            message.live.send_soon(Cancelled())

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for message in self._where(lambda server: server == guild.id):
            message.live.send_soon(Cancelled())

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """A server may have removed the bot while it was down."""
        self.delivery.follow_connection()
        joined = self.joined()
        for message in self._where(lambda server: joined is not None and server not in joined):
            message.live.send_soon(Cancelled())

    def _where(self, is_meant: Callable[[int], bool]) -> list[TournamentMessage]:
        return [m for m in self.delivery.by_channel.values() if is_meant(read_venue(m.tournament.venue).guild_id)]

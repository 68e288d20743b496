"""What reaches a tournament besides its buttons: bans, bars, erasures and deletions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import discord
from discord.ext import commands

from cogs.tournament.link import TournamentLink, TournamentMessage
from cogs.transport.deletions import Deletion, deleted_ids
from data.store.core.venues import read_venue
from engine.refusal import Refused
from engine.tournament import entry


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    link: TournamentLink
    joined: Callable[[], set[int] | None]  # None while that list may be incomplete

    async def erase(self, user_id: int) -> None:
        for message in list(self.link.by_channel.values()):
            with suppress(Refused):  # it has closed meanwhile
                await message.live.change(lambda t, _: entry.erase(t, user_id))

    def expel(self, guild_id: int, user_id: int) -> None:
        for message in self._where(lambda server: server == guild_id):
            message.live.change_soon(lambda t, _: entry.expel(t, user_id))

    def require_no_rival(self, guild_id: int, user_id: int, by: int) -> None:
        for message in self._where(lambda server: server == guild_id):
            entry.require_no_rival(message.tournament, user_id, by)

    @commands.Cog.listener()
    async def on_member_ban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        self.expel(guild.id, user.id)

    @commands.Cog.listener("on_raw_message_delete")
    @commands.Cog.listener("on_raw_bulk_message_delete")
    async def on_deleted(self, event: Deletion) -> None:
        message = self.link.by_channel.get(event.channel_id)
        place = message.synced.place if message else None
        if message and place and place.message_id in deleted_ids(event) and not message.tournament.ending:
            message.synced.lose()
            message.synced.touch()

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        if message := self.link.by_channel.get(channel.id):
            message.live.change_soon(entry.cancel)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for message in self._where(lambda server: server == guild.id):
            message.live.change_soon(entry.cancel)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """A server may have removed the bot while it was down."""
        joined = self.joined()
        for message in self._where(lambda server: joined is not None and server not in joined):
            message.live.change_soon(entry.cancel)

    def _where(self, is_meant: Callable[[int], bool]) -> list[TournamentMessage]:
        return [m for m in self.link.by_channel.values() if is_meant(read_venue(m.tournament.venue).guild_id)]

"""What reaches a table besides interactions: reactions, chat, deletions, and gaps in the connection."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord
from discord.ext import commands

from cogs.table.clicks import TableClick
from cogs.table.link import DiscordLink
from cogs.table.screens.grabac import LETTERS, sheets
from cogs.transport.deletions import Deletion, deleted_ids
from cogs.transport.shards import Shards
from engine.live import moves
from engine.live.clock import Allowance
from engine.live.errors import StorageError
from engine.refusal import Refused
from engine.table.outcome import close
from engine.table.state import RACING


@dataclass(eq=False)
class GatewayEvents(commands.Cog):
    link: DiscordLink
    shards: Shards
    flood: Allowance
    wake: Callable[[], None]
    own_user: Callable[[], discord.ClientUser | None]
    joined: Callable[[], set[int] | None]  # None while that list may be incomplete

    @commands.Cog.listener("on_raw_reaction_add")
    @commands.Cog.listener("on_raw_reaction_remove")
    async def on_reaction(self, event: discord.RawReactionActionEvent) -> None:
        messages, letter, added = self.link.by_channel.get(event.channel_id), event.emoji.name, event.event_type
        if messages is None or letter not in LETTERS or messages.live.table.options.grab_by != "reactions":
            return
        live, user_id, is_on = messages.live, event.user_id, added == "REACTION_ADD"
        if not is_on and (own := self.own_user()) and user_id == own.id:
            messages.notice_cleared(event.message_id)
        seat, sheet = live.table.seat_of(user_id), messages.sheet_at(event.message_id)
        # A reaction can only go on and off in turn, so the same change twice is one event sent twice.
        if seat is None or sheet is None or messages.reactions.get((event.message_id, seat, letter)) == is_on:
            return
        messages.reactions[event.message_id, seat, letter] = is_on
        view = live.view()
        if not (places := sheets(view)[sheet.index][LETTERS.index(letter) :]):
            return
        with suppress(Refused, StorageError):  # a reaction has no private answer
            if view.stage in RACING and self.flood.take(user_id):
                # Discord does not say who removed a reaction, and a moderator can.
                await moves.tap_in_race(live, user_id, view.layout[places[0]], doubtful=not is_on)
                messages.refresh_picks(user_id)
            else:
                async with live.held():  # after their taps that are still waiting
                    live.protect_picks(user_id)

    @commands.Cog.listener("on_raw_reaction_clear")
    @commands.Cog.listener("on_raw_reaction_clear_emoji")
    async def on_cleared(self, event: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent) -> None:
        if messages := self.link.by_channel.get(event.channel_id):
            messages.notice_cleared(event.message_id)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        messages = self.link.by_channel.get(message.channel.id)
        if messages is None or message.flags.ephemeral:
            return
        if message.author == self.own_user() and _has_click(message.components, TableClick(messages.live.table.id).id):
            messages.notice_own(message.id)
        else:
            messages.notice_chat()

    @commands.Cog.listener("on_raw_message_delete")
    @commands.Cog.listener("on_raw_bulk_message_delete")
    async def on_deleted(self, event: Deletion) -> None:
        if messages := self.link.by_channel.get(event.channel_id):
            for message_id in deleted_ids(event):
                messages.notice_deleted(message_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._close(channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._close(event.thread_id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for key, messages in self.link.by_channel.items():
            if messages.venue.guild_id == guild.id:
                self._close(key)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """A server may have removed the bot while it was down."""
        joined = self.joined()
        for key, messages in self.link.by_channel.items():
            if joined is not None and messages.kept.had_bot and abs(messages.venue.guild_id) not in joined:
                self._close(key)

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.shards.lose(shard_id)
        self.link.notice_gap(shard_id, outage=False)

    @commands.Cog.listener("on_shard_connect")
    @commands.Cog.listener("on_shard_resumed")
    async def on_connected(self, shard_id: int) -> None:
        if (outage := self.shards.regain(shard_id)) is not None:
            self.link.notice_gap(shard_id, outage=outage)
        self.wake()

    def _close(self, channel_id: int) -> None:
        if messages := self.link.by_channel.get(channel_id):
            messages.live.change_soon(lambda table, now: close(table, "gone", now))


def _has_click(components: Iterable[Any], prefix: str) -> bool:
    return any(
        (getattr(part, "custom_id", None) or "").startswith(prefix) or _has_click(getattr(part, "children", ()), prefix)
        for part in components
    )

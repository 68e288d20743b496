"""What reaches a table besides interactions: reactions, chat and deletions."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord
from discord.ext import commands

from cogs.common.places import JoinedServers
from cogs.table.clicks import TableClick
from cogs.table.messages.board import Sheet
from cogs.table.messages.delivery import Delivery
from cogs.table.messages.table_messages import TableMessages
from cogs.table.messages.twins import notice_own_message
from cogs.table.screens.grabac import LETTERS, sheets
from cogs.transport.deletions import Deletion, deleted_ids
from engine.live.clock import Allowance
from engine.live.errors import StorageError
from engine.refusal import Refused
from engine.table.events import Ended


@dataclass(eq=False)
class GatewayEvents(commands.Cog):
    delivery: Delivery
    flood: Allowance
    own_user: Callable[[], discord.ClientUser | None]
    joined: JoinedServers

    @commands.Cog.listener("on_raw_reaction_add")
    @commands.Cog.listener("on_raw_reaction_remove")
    async def on_reaction(self, event: discord.RawReactionActionEvent) -> None:
        """Adding a letter and removing it are each one tap on its card."""
        messages, letter, user_id = self.delivery.by_channel.get(event.channel_id), event.emoji.name, event.user_id
        sheet = messages and _sheet_at(messages, event.message_id)
        if not (messages and sheet and letter in sheet.letters(messages.context)):
            return
        live, is_on, bot = messages.live, event.event_type == "REACTION_ADD", self.own_user()
        if bot and user_id == bot.id and not is_on:
            messages.add_letters_again()
        seat, known = live.table.seat_of(user_id), messages.context.reactions
        # A reaction can only go on and off in turn, so the same change twice is one event sent twice.
        if seat is None or known.get((event.message_id, seat, letter)) == is_on:
            return
        known[event.message_id, seat, letter] = is_on
        view = live.view()
        if view.layout and self.flood.take(user_id):
            with suppress(Refused, StorageError):  # A reaction has no private answer.
                await live.note_press(user_id)
                await live.tap_pool(user_id, view.layout[sheets(view)[sheet.index][LETTERS.index(letter)]])
                messages.refresh_picks(user_id)

    @commands.Cog.listener("on_raw_reaction_clear")
    @commands.Cog.listener("on_raw_reaction_clear_emoji")
    async def on_cleared(self, event: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent) -> None:
        if (messages := self.delivery.by_channel.get(event.channel_id)) and _sheet_at(messages, event.message_id):
            messages.add_letters_again()

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        messages = self.delivery.by_channel.get(message.channel.id)
        if messages is None or message.flags.ephemeral:
            return
        if message.author == self.own_user() and _has_click(message.components, TableClick(messages.live.table.id).id):
            notice_own_message(messages.context, message.id)
        else:
            messages.notice_chat()

    @commands.Cog.listener("on_raw_message_delete")
    @commands.Cog.listener("on_raw_bulk_message_delete")
    async def on_deleted(self, event: Deletion) -> None:
        if messages := self.delivery.by_channel.get(event.channel_id):
            for message_id in deleted_ids(event):
                messages.notice_deleted(message_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        _close(self.delivery.by_channel.get(channel.id))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        _close(self.delivery.by_channel.get(event.thread_id))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for messages in self.delivery.by_id.values():
            if messages.context.venue.guild_id == guild.id:
                _close(messages)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """A server may have removed the bot while it was down."""
        joined = self.joined()
        for messages in self.delivery.by_id.values():
            if joined is not None and messages.context.facts.had_bot and messages.context.venue.server_id not in joined:
                _close(messages)


def _sheet_at(messages: TableMessages, message_id: int) -> Sheet | None:
    synced = messages.context.message_at(message_id)
    return synced.key if synced and isinstance(synced.key, Sheet) and synced.key in messages.context.due else None


def _close(messages: TableMessages | None) -> None:
    if messages:
        messages.live.send_soon(Ended("gone"))


def _has_click(components: Iterable[Any], prefix: str) -> bool:
    return any(
        (getattr(part, "custom_id", None) or "").startswith(prefix) or _has_click(getattr(part, "children", ()), prefix)
        for part in components
    )

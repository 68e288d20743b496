"""What happens in a table's channel besides interactions: reactions, chat and deletions."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord.ext import commands

from cogs.screens.common import TABLE_CLICK
from cogs.screens.grabac import LETTERS, sheets
from cogs.screens.parts import route
from cogs.tables import playing
from cogs.tables.live import LiveTable
from data.store.database import StorageError
from engine.refusal import Refused
from engine.table.outcome import close
from engine.table.picks import protect
from engine.table.state import RACING

if TYPE_CHECKING:
    from cogs.client import Dimnjak


class ChannelEvents(commands.Cog):
    def __init__(self, bot: "Dimnjak") -> None:
        self._bot = bot
        self._tables = bot.hall.by_channel

    @commands.Cog.listener("on_raw_reaction_add")
    @commands.Cog.listener("on_raw_reaction_remove")
    async def on_reaction(self, event: discord.RawReactionActionEvent) -> None:
        live, letter = self._tables.get(event.channel_id), event.emoji.name
        if live is None or letter not in LETTERS or live.table.options.grab_by != "reactions":
            return
        seat, sheet = live.table.seat_of(event.user_id), live.display.sheet_at(event.message_id)
        added = event.event_type == "REACTION_ADD"
        if self._bot.user and event.user_id == self._bot.user.id and not added:
            live.display.notice_cleared(event.message_id)
        if seat is None or sheet is None or not live.drafts.is_new_reaction(event.message_id, seat, letter, added):
            return
        view = live.view()
        places, index = sheets(view)[sheet], LETTERS.index(letter)
        if index >= len(places):
            return
        heard = view.stage in RACING and self._bot.gate.flood.take(event.user_id)
        if not (heard and added):  # Discord does not say who removed a reaction, and a moderator can
            live.drafts.race[seat] = protect(live.drafts.race[seat])
        if heard:
            with suppress(Refused, StorageError):  # a reaction has no private answer
                await playing.tap_pool(live, event.user_id, view.layout[places[index]])
            if not added:
                live.drafts.protect(live.table, event.user_id)

    @commands.Cog.listener("on_raw_reaction_clear")
    @commands.Cog.listener("on_raw_reaction_clear_emoji")
    async def on_reactions_cleared(
        self, event: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent
    ) -> None:
        if live := self._tables.get(event.channel_id):
            live.display.notice_cleared(event.message_id)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        live = self._tables.get(message.channel.id)
        if live is None or message.flags.ephemeral:
            return
        if message.author == self._bot.user and _has_click(message.components, route(TABLE_CLICK, live.table.id)):
            live.display.notice_own(message.id)
        else:
            live.display.notice_chat()

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if live := self._tables.get(event.channel_id):
            live.display.notice_deleted(event.message_id)

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if live := self._tables.get(event.channel_id):
            for message_id in event.message_ids:
                live.display.notice_deleted(message_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        _close(self._tables.get(channel.id))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        _close(self._tables.get(event.thread_id))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for live in self._tables.values():
            if live.table.guild_id == guild.id:
                _close(live)


def _close(live: LiveTable | None) -> None:
    if live:
        live.change_soon(lambda table, now: close(table, "gone", now))


def _has_click(components: Iterable[Any], prefix: str) -> bool:
    return any(
        (getattr(part, "custom_id", None) or "").startswith(prefix) or _has_click(getattr(part, "children", ()), prefix)
        for part in components
    )

"""Threads that the bot opens for tables."""

from collections.abc import Iterable
from contextlib import suppress

import discord
from discord import Interaction

from cogs.common.names import DISCORD_NAME_LIMIT
from cogs.common.permissions import TO_POST, TO_POST_IN_THREAD, missing_names, to_post_in
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, FORBIDDEN, ErrorCode, code_of
from cogs.transport.installs import has_bot
from cogs.transport.transport import Transport
from data.language.names import printable
from data.language.voice import Voice
from data.store.core.venues import Venue
from engine.options import Options
from engine.refusal import Refused
from engine.table.seat import Player
from engine.table.state import Public

NEEDED = TO_POST | TO_POST_IN_THREAD | discord.Permissions(create_public_threads=True)
HOUR, WEEK = 60, 7 * 24 * 60  # minutes of silence, after which Discord archives a thread


def home(interaction: Interaction) -> int:
    """The channel, or the one that this thread is in."""
    return getattr(interaction.channel, "parent_id", interaction.channel_id or 0)


def lacking(granted: discord.Permissions) -> str:
    return missing_names(NEEDED, granted)


def lacking_to_post(channel: object, granted: discord.Permissions) -> str:
    return missing_names(to_post_in(channel), granted)


def is_text(channel: object) -> bool:
    return getattr(channel, "type", None) is discord.ChannelType.text


def can_hold_threads(interaction: Interaction) -> bool:
    return has_bot(interaction) and is_text(interaction.channel)


def require_threads(interaction: Interaction) -> None:
    if not can_hold_threads(interaction):
        raise Refused("no_threads_here")
    if names := lacking(interaction.app_permissions):
        raise Refused("missing_permissions", names=names)


async def open_thread(transport: Transport, parent: Venue, name: str, options: Options) -> Venue:
    """Raises a refusal that names the cause, and has Discord's error as its own."""
    try:
        thread_id = await transport.rest.open_thread(
            parent.channel_id, name, HOUR if options.is_brisk else WEEK, urgency=Urgency.MUST_ACT
        )
    except FAILURES as error:
        if code_of(error) in FORBIDDEN:
            names = lacking(NEEDED & ~discord.Permissions(create_public_threads=True))
            raise Refused("missing_permissions", names=names) from error
        raise Refused(
            "too_many_threads" if code_of(error) == ErrorCode.TOO_MANY_THREADS else "no_thread_now"
        ) from error
    return Venue(parent.guild_id, thread_id)


async def open_for_table(transport: Transport, parent: Venue, host: Player, table: Public) -> Venue:
    name = Voice(table.language)("lobby.thread", host=printable(host.name, DISCORD_NAME_LIMIT))
    return await open_thread(transport, parent, name, table.options)


async def archive(transport: Transport, unused: Iterable[Venue]) -> None:
    for thread in unused:
        with suppress(*FAILURES):  # Discord archives it in time anyway.
            await transport.rest.archive(thread.channel_id, urgency=Urgency.BACKGROUND)

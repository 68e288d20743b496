"""Threads that the bot opens for tables."""

import discord
from discord import Interaction

from cogs.transport.budget import Urgency
from cogs.transport.installs import has_bot
from cogs.transport.rest import FAILURES, code_of
from cogs.transport.synced import Transport
from data.store.venues import Venue
from engine.options import Options
from engine.refusal import Refused
from engine.table.state import is_brisk

# Discord's own names, which an admin will look for.
NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
HOUR, WEEK = 60, 7 * 24 * 60  # minutes of silence, after which Discord archives a thread
FORBIDDEN, TOO_MANY_THREADS = (50001, 50013), 160006


def lacking(interaction: Interaction, *flags: str) -> str:
    return ", ".join(NEEDED[flag] for flag in flags or NEEDED if not getattr(interaction.app_permissions, flag))


def can_hold_threads(interaction: Interaction) -> bool:
    return has_bot(interaction) and getattr(interaction.channel, "type", None) is discord.ChannelType.text


def require_threads(interaction: Interaction) -> None:
    if not can_hold_threads(interaction):
        raise Refused("no_threads_here")
    if names := lacking(interaction):
        raise Refused("missing_permissions", names=names)


async def open_thread(transport: Transport, parent: Venue, name: str, options: Options) -> Venue:
    """Raises a refusal that names the cause, and has Discord's error as its own."""
    await transport.budget.request(Urgency.MUST_ACT)
    try:
        thread_id = await transport.rest.open_thread(parent.channel_id, name, HOUR if is_brisk(options) else WEEK)
    except FAILURES as error:
        if code_of(error) in FORBIDDEN:
            raise Refused("missing_permissions", names=NEEDED["create_public_threads"]) from error
        raise Refused("too_many_threads" if code_of(error) == TOO_MANY_THREADS else "no_thread_now") from error
    return Venue(parent.guild_id, thread_id)

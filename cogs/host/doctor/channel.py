"""`doctor --channel`: finding the channel, checking its permissions, and connecting for a trial there."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeAlias

import discord

from cogs.common.permissions import to_enter, to_post_in
from cogs.host.client import PERMISSIONS
from cogs.host.doctor.findings import Finding, Report, ok, problem, unknown
from cogs.host.doctor.portal import lacking
from cogs.transport.internals import request_as_bot
from data.settings import BadSetting

Channel: TypeAlias = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel

CONNECT_PATIENCE = 60  # seconds


def read_channel_id(pasted: str) -> int:
    """Takes an id, a mention, or a link to the channel or to a message in it."""
    if found := re.fullmatch(r"(?:<#|\S+/channels/[@\w]+/)?([0-9]{17,20})(?:/\d*)*>?", pasted.strip().strip("\"'")):
        return int(found[1])
    raise BadSetting("--channel takes a channel's id or link. Right-click or hold its name, and choose Copy Link.")


async def examine(
    client: discord.AutoShardedClient, channel_id: int, report: Report, trial: Callable[[Channel], Awaitable[None]]
) -> None:
    found = await _find(client, channel_id)
    if isinstance(found, Finding):
        return report.add("Access", found)
    async with _connected(client, found.guild.id):
        # Fetched again, it comes with its server's roles.
        channel = await _find(client, channel_id)
        if isinstance(channel, Finding):
            return report.add("Access", channel)
        granted = channel.permissions_for(channel.guild.me)
        report.add("Permissions", _permissions(channel, granted))
        if lacking(_to_post_in(channel), granted):
            return report.add("Trial", unknown("not run, since the bot cannot post here."))
        if client.application and client.application.interactions_endpoint_url:
            return report.add("Trial", unknown("not run, since presses go to the interactions endpoint."))
        return await trial(channel)


async def report_cleaning(report: Report, cleaning: Awaitable[Finding]) -> None:
    """Sees the cleaning through, even if the first Ctrl-C comes during it."""
    task = asyncio.ensure_future(cleaning)
    try:
        await asyncio.shield(task)
    finally:
        report.add("Cleaning up", await task)


async def _find(client: discord.Client, channel_id: int) -> Channel | Finding:
    try:
        channel = await client.fetch_channel(channel_id)
    except discord.NotFound:
        return problem("there is no such channel.", "Right-click or hold the channel's name, and choose Copy Link.")
    except discord.Forbidden:
        return problem(
            "the bot cannot see this channel.",
            "Add the bot to the server, and allow it View Channel there. In a private thread, mention it.",
        )
    if isinstance(channel, Channel):
        return channel
    return problem("this is no chat in a server.", "Choose a text channel, a thread or a forum's post.")


@asynccontextmanager
async def _connected(client: discord.AutoShardedClient, guild_id: int) -> AsyncIterator[None]:
    """Connects only the server's own shard, since each shard costs one of the day's logins."""
    shards = client.shard_count = (await request_as_bot(client, "GET", "/gateway/bot", {}))["shards"]
    client.shard_ids = [(guild_id >> 22) % shards]
    arrival = asyncio.create_task(client.wait_for("guild_available", check=lambda guild: guild.id == guild_id))
    connection = asyncio.create_task(client.connect())
    try:
        await asyncio.wait((arrival, connection), timeout=CONNECT_PATIENCE, return_when=asyncio.FIRST_COMPLETED)
        if not arrival.done():
            raise (connection.done() and connection.exception()) or TimeoutError
        yield
    finally:
        arrival.cancel()
        connection.cancel()


def _to_post_in(channel: Channel) -> discord.Permissions:
    return to_post_in(channel) | to_enter(channel)


def _permissions(channel: Channel, granted: discord.Permissions) -> Finding:
    to_post_anywhere = discord.Permissions(send_messages=True, send_messages_in_threads=True)
    if missing := lacking(PERMISSIONS & ~to_post_anywhere | _to_post_in(channel), granted):
        return problem(f"the bot lacks {missing}.", "Allow that to its role, under Edit Channel > Permissions.")
    return ok("the bot has all that it needs here.")

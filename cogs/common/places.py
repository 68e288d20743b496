"""Which server an interaction belongs to, and whether the bot is a member there."""

from collections.abc import Callable
from typing import TypeAlias

from discord import Guild, Interaction

from cogs.transport.installs import is_installed_here
from data.store.core.venues import Venue

FindGuild: TypeAlias = Callable[[int], Guild | None]  # looks in the gateway's cache
# Gives the ids of the servers that the bot is in, or None while the gateway may not have told of them all.
JoinedServers: TypeAlias = Callable[[], set[int] | None]


def server_of(interaction: Interaction) -> int:
    """The id under which the standings and settings of this place are stored, as in `Venue.guild_id`."""
    channel_id = interaction.channel_id or 0
    return Venue.at(interaction.guild_id, channel_id, has_app=is_installed_here(interaction)).guild_id


def joined_guild(find: FindGuild, guild_id: int) -> Guild | None:
    """The server, provided that the bot is a member of it and Discord has no outage there."""
    guild = find(guild_id)
    return guild if guild and not guild.unavailable and guild.me else None

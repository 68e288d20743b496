"""What the pages of `/dimnjak-settings` share: who may use them, where, and the way back to the first."""

from zoneinfo import ZoneInfo

from discord import Guild, Interaction, Thread

from cogs.common.days import clock_in
from cogs.common.places import server_of
from cogs.transport.clicks import Click
from data.language.voice import Voice
from engine.refusal import Refused


class SettingsClick(Click, frozen=True):
    """Shows the first page of the settings. Its subclasses are that page's controls."""

    ID = "settings"


def managed_server(interaction: Interaction) -> int:
    """Returns the server whose settings these are, and refuses anyone who does not manage it."""
    guild_id = server_of(interaction)
    if not interaction.permissions.manage_guild:
        raise Refused("managers_only")
    return guild_id


def zone_line(say: Voice, zone: ZoneInfo, now: float) -> str:
    return say("settings.time_zone", zone=zone.key, clock=clock_in(zone, now))


def require_bot(guild: Guild | None) -> Guild:
    if guild is None:
        raise Refused("needs_the_bot")
    return guild


def lasting_channel(interaction: Interaction) -> int:
    """Returns the channel's id, and refuses a thread, which Discord would archive."""
    if isinstance(interaction.channel, Thread):
        raise Refused("not_in_a_thread")
    return interaction.channel_id or 0

"""What the screens of `/dimnjak-settings` share: who may use them, and the buttons that lead between them."""

from discord import Interaction

from cogs.common.places import server_of
from cogs.transport.clicks import Click
from engine.refusal import Refused


class SettingsClick(Click, frozen=True):
    """By itself, it shows the settings."""

    ID = "settings"


class LeagueClick(Click, frozen=True):
    """By itself, it shows the league's settings."""

    ID = "league"


def managed_server(interaction: Interaction) -> int:
    guild_id = server_of(interaction)
    if not interaction.permissions.manage_guild:
        raise Refused("managers_only")
    return guild_id

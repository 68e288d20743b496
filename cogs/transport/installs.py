"""Where an interaction came from, and what its install lets the app do there."""

from discord import Interaction, Thread

from cogs.transport.channel import Token

TOKEN_SECONDS = 15 * 60 - 30  # less a margin for a slow request
LENT_FOLLOW_UPS = 3  # of a user install's five; the interaction's own handler may need the rest


def in_own_dm(interaction: Interaction) -> bool:
    return interaction.guild_id is None and not interaction.context.private_channel


def is_on_ephemeral(click: Interaction) -> bool:
    return bool(click.message and click.message.flags.ephemeral)


def is_private(click: Interaction) -> bool:
    """Whether only the presser sees the message that was pressed."""
    return in_own_dm(click) or is_on_ephemeral(click)


def has_bot(interaction: Interaction) -> bool:
    return interaction.client.get_guild(interaction.guild_id or 0) is not None


def is_installed_here(interaction: Interaction) -> bool:
    """Whether the app is installed in this server, and not only in a person's account."""
    return has_bot(interaction) or (interaction.guild_id is not None and interaction.is_guild_integration())


def may_write(interaction: Interaction) -> bool:
    """Whether the person may write in this channel. They can press its buttons either way."""
    granted = interaction.permissions
    in_thread = isinstance(interaction.channel, Thread)
    return interaction.guild_id is None or (granted.send_messages_in_threads if in_thread else granted.send_messages)


def is_forced_private(interaction: Interaction) -> bool:
    """A user install is held to its user's permissions, and without these its every answer is ephemeral."""
    if interaction.guild_id is None or is_installed_here(interaction):
        return False
    return not (may_write(interaction) and interaction.permissions.use_external_apps)


def token_of(interaction: Interaction, now: float) -> Token:
    follow_ups = None if is_installed_here(interaction) else LENT_FOLLOW_UPS
    return Token(interaction.token, now + TOKEN_SECONDS, follow_ups, is_forced_private(interaction))

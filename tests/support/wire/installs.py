"""Which installations let a person use the application in a place: `authorizing_integration_owners`."""

from enum import IntEnum

from tests.support.wire.application import GUILD_INSTALL, USER_INSTALL


class Context(IntEnum):
    GUILD = 0
    BOT_DM = 1
    PRIVATE_CHANNEL = 2


def context_of(channel):
    if channel.guild:
        return Context.GUILD
    return Context.BOT_DM if channel.recipient else Context.PRIVATE_CHANNEL


def owners_of_command(world, person, channel, command):
    """Empty if the command is not offered there."""
    contexts = command.get("contexts") or ([Context.GUILD] if command.get("dm_permission") is False else list(Context))
    if context_of(channel) not in contexts:
        return {}
    supported = command.get("integration_types") or [int(GUILD_INSTALL)]
    return {kind: id for kind, id in _installs(world, person, channel).items() if int(kind) in supported}


def owners_of_click(world, person, message):
    """Anyone may press a button under the install of the person whose command made its message."""
    owners = _installs(world, person, message.channel)
    installer = message.origin and message.origin.owners.get(USER_INSTALL)
    if installer and world.users[int(installer)].has_user_install:
        owners[USER_INSTALL] = installer
    if not owners and message.channel.recipient:
        # The docs do not say what becomes of buttons in a DM once no server is shared. Here they work on.
        owners[GUILD_INSTALL] = "0"
    return owners


def _installs(world, person, channel):
    owners = {}
    if channel.guild and channel.guild.has_app:
        owners[GUILD_INSTALL] = str(channel.guild.id)
    elif channel.recipient and world.shares_guild_with(person):
        owners[GUILD_INSTALL] = "0"
    if person.has_user_install and USER_INSTALL in world.application.integration_types_config:
        owners[USER_INSTALL] = str(person.id)
    return owners

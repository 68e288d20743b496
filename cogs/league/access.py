"""What the bot may do in a server, and which roles are fit for a champion, going by the gateway's cache."""

from typing import Literal, TypeAlias

from discord import Guild, Member, Role, StageChannel, VoiceChannel

from data.store.league.leagues import League

RoleFault: TypeAlias = Literal[
    "deleted", "automatic", "permissions", "overwrites", "not_yours", "above_chooser", "manage_roles", "above_bot"
]

TO_EDIT = {"view_channel": "View Channel"}
TO_READ = TO_EDIT | {"read_message_history": "Read Message History"}
TO_POST = TO_EDIT | {"send_messages": "Send Messages"}


def missing_permissions(guild: Guild, channel_id: int, needed: dict[str, str]) -> list[str] | None:
    """By their names in Discord. None if there is no such channel."""
    channel = guild.get_channel(channel_id)
    if channel is None:
        return None
    if isinstance(channel, VoiceChannel | StageChannel):
        needed = needed | {"connect": "Connect"}  # without it the chat is closed to the bot
    granted = channel.permissions_for(guild.me)
    return [name for flag, name in needed.items() if not getattr(granted, flag)]


def choice_fault(role: Role, admin: Member) -> RoleFault | None:
    """Why this admin may not have the bot give this role."""
    may_give = admin.id == role.guild.owner_id or (admin.guild_permissions.manage_roles and role < admin.top_role)
    return _own_fault(role) or (None if may_give else "not_yours")


def giving_fault(guild: Guild, league: League) -> RoleFault | None:
    """The role may have been changed or moved since it was chosen."""
    if (role := guild.get_role(league.role_id or 0)) is None:
        return "deleted"
    if league.chooser_role_id and not ((limit := guild.get_role(league.chooser_role_id)) and role < limit):
        return "above_chooser"
    return _own_fault(role) or bot_fault(role)


def bot_fault(role: Role) -> RoleFault | None:
    """Why Discord would not let the bot give this role or take it away."""
    if not role.guild.me.guild_permissions.manage_roles:
        return "manage_roles"
    return None if role < role.guild.me.top_role else "above_bot"


def _own_fault(role: Role) -> RoleFault | None:
    if role.is_default() or role.managed:
        return "automatic"
    if role.permissions.value:
        return "permissions"
    # Any entry counts, also one that looks empty: it may hold a permission that discord.py has no name for.
    listed = any(target.id == role.id for channel in role.guild.channels for target in channel.overwrites)
    return "overwrites" if listed else None

"""Why a role cannot be the champion's, going by the gateway's cache. The text `role.<fault>` words each reason.

Anyone can become champion, so the role may grant nothing. Nor may an admin have the bot give a role that they could
not give themselves.
"""

from typing import Literal, TypeAlias

from discord import Guild, Member, Role

from data.store.league.leagues import League

RoleFault: TypeAlias = Literal[
    "deleted",
    "automatic",
    "permissions",
    "overwrites",
    "unchecked",
    "not_yours",
    "may_not_make",
    "above_chooser",
    "manage_roles",
    "above_bot",
]


def choice_fault(role: Role, admin: Member, league: League) -> RoleFault | None:
    """Why this admin may not have the bot give this role."""
    may_give = admin.id == role.guild.owner_id or (admin.guild_permissions.manage_roles and role < admin.top_role)
    if fault := _own_fault(role):
        return fault
    if not may_give:
        return "not_yours"
    # Discord keeps the permissions of a channel from a bot that cannot view it, and the role may be listed there.
    sees_all = all(channel.permissions_for(role.guild.me).view_channel for channel in role.guild.channels)
    return None if sees_all or role.id == league.role_id else "unchecked"


def making_fault(guild: Guild, admin: Member) -> RoleFault | None:
    """Why this admin may not have the bot make a role. A new one lies below all others."""
    if not admin.guild_permissions.manage_roles:
        return "may_not_make"
    return None if guild.me.guild_permissions.manage_roles else "manage_roles"


def giving_fault(guild: Guild, league: League) -> RoleFault | None:
    """Why the chosen role cannot be given now. It may have been changed or moved since it was chosen."""
    if (role := guild.get_role(league.role_id or 0)) is None:
        return "deleted"
    if league.chooser_role_id:
        limit = guild.get_role(league.chooser_role_id)
        if limit is None or role >= limit:
            return "above_chooser"
    return _own_fault(role) or bot_fault(role)


def bot_fault(role: Role) -> RoleFault | None:
    """Why Discord would not let the bot give this role or take it away."""
    if not role.guild.me.guild_permissions.manage_roles:
        return "manage_roles"
    return None if role < role.guild.me.top_role else "above_bot"


def _own_fault(role: Role) -> RoleFault | None:
    """Why the role itself is unfit, whoever would give it."""
    if role.is_default() or role.managed:
        return "automatic"
    if role.permissions.value:
        return "permissions"
    # Any entry counts, also one that looks empty: it may hold a permission that discord.py has no name for.
    listed = any(target.id == role.id for channel in role.guild.channels for target in channel.overwrites)
    return "overwrites" if listed else None

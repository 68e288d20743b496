"""Which permissions the bot lacks in a channel, by the names that an admin will look for in Discord."""

from discord import Guild, Permissions, StageChannel, Thread, VoiceChannel

from data.language.voice import Voice
from engine.refusal import Refused

TO_EDIT = Permissions(view_channel=True)  # its own messages
TO_READ = Permissions(view_channel=True, read_message_history=True)
TO_POST = Permissions(view_channel=True, send_messages=True)
TO_POST_IN_THREAD = Permissions(view_channel=True, send_messages_in_threads=True)


def to_post_in(channel: object) -> Permissions:
    return TO_POST_IN_THREAD if isinstance(channel, Thread) else TO_POST


def to_enter(channel: object) -> Permissions:
    """The chat of a voice channel is closed to a bot without Connect."""
    return Permissions(connect=isinstance(channel, VoiceChannel | StageChannel))


def missing_names(needed: Permissions, granted: Permissions) -> str:
    """Lists the permissions that are needed and not granted. It is empty if there are none."""
    if granted.administrator:
        return ""
    return ", ".join(_name(flag) for flag, is_missing in needed & ~granted if is_missing)


def has_permissions(guild: Guild, channel_id: int, needed: Permissions) -> bool:
    return _missing_in(guild, channel_id, needed) == ""


def require_permissions(guild: Guild, channel_id: int, needed: Permissions) -> None:
    if missing := _missing_in(guild, channel_id, needed):
        raise Refused("missing_permissions", names=missing)


def access_warning(say: Voice, guild: Guild, channel_id: int, needed: Permissions) -> str | None:
    """A line for a page of the settings, if the channel is gone or the bot lacks something there."""
    missing = _missing_in(guild, channel_id, needed)
    if missing is None:
        return f"⚠️ {say('league.channel_gone')}"
    return f"⚠️ {say('league.missing', names=missing)}" if missing else None


def _missing_in(guild: Guild, channel_id: int, needed: Permissions) -> str | None:
    """Goes by the gateway's cache, and returns None if that has no such channel."""
    channel = guild.get_channel(channel_id)
    if channel is None:
        return None
    return missing_names(needed | to_enter(channel), channel.permissions_for(guild.me))


def _name(flag: str) -> str:
    if flag == "read_messages":  # discord.py still uses the old name
        return "View Channel"
    return flag.replace("_", " ").title().replace(" In ", " in ")

"""Users, guilds and channels, each with the JSON that Discord gives it."""

import itertools
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntFlag
from functools import cached_property

DISCORD_EPOCH_MS = 1_420_070_400_000
LONG_AGO = "2024-01-01T00:00:00+00:00"
_serial = itertools.count()


def snowflake():
    return (int(time.time() * 1000) - DISCORD_EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def snowflake_time(id):
    return ((id >> 22) + DISCORD_EPOCH_MS) / 1000


def shard_of(guild_id, shard_count):
    return (guild_id >> 22) % shard_count


def iso_now():
    return datetime.now(UTC).isoformat()


class Permission(IntFlag):
    NONE = 0
    ADMINISTRATOR = 1 << 3
    MANAGE_GUILD = 1 << 5
    ADD_REACTIONS = 1 << 6
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    USE_APPLICATION_COMMANDS = 1 << 31
    SEND_MESSAGES_IN_THREADS = 1 << 38


BOT_PERMISSIONS = Permission(274878024768)
EVERYDAY_PERMISSIONS = BOT_PERMISSIONS | Permission.USE_APPLICATION_COMMANDS


@dataclass(eq=False)
class User:
    name: str
    nickname: str | None = None
    permissions: Permission = Permission.NONE  # beyond the everyday ones, in every guild
    dms_closed: bool = False
    locale: str = "en-US"
    is_bot: bool = False
    id: int = field(default_factory=snowflake)

    def json(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": None,
            "discriminator": "0",
            "avatar": None,
            "bot": self.is_bot,
        }

    @property
    def all_permissions(self):
        if Permission.ADMINISTRATOR in self.permissions:
            return ~Permission.NONE
        return self.permissions | EVERYDAY_PERMISSIONS

    def member_json(self):
        return {
            "user": self.json(),
            "nick": self.nickname,
            "roles": [],
            "joined_at": LONG_AGO,
            "deaf": False,
            "mute": False,
            "flags": 0,
        }

    def resolved_member_json(self):
        """As interactions give it: with the permissions worked out."""
        return self.member_json() | {"permissions": str(self.all_permissions.value)}


@dataclass(eq=False)
class Guild:
    id: int
    name: str
    bot: User = field(repr=False)
    bot_permissions: Permission
    has_bot: bool = True
    channels: list = field(default_factory=list, repr=False)

    def json(self):
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(self.bot_permissions.value)}
        return {
            "id": str(self.id),
            "name": self.name,
            "preferred_locale": "en-US",
            "joined_at": LONG_AGO,
            "member_count": 1,
            "roles": [everyone],
            "members": [self.bot.member_json()],
            "channels": [channel.json() for channel in self.channels if not channel.parent],
            "threads": [each.json() for each in self.channels if each.parent and not each.archived],
        }


@dataclass(eq=False)
class Channel:
    """A guild's text channel, a thread (it has a `parent`), or a DM (it has a `recipient`)."""

    name: str
    guild: Guild | None = None
    parent: "Channel | None" = None
    recipient: User | None = None
    denied: Permission = Permission.NONE  # to the bot; a thread follows its parent
    archived: bool = False
    locked: bool = False
    deleted: bool = False
    id: int = field(default_factory=snowflake)
    by_id: dict = field(default_factory=dict, repr=False)  # its messages, the ephemeral ones included

    @property
    def messages(self):
        """Oldest first, without the ephemeral ones."""
        return [message for message in self.by_id.values() if not message.ephemeral]

    @property
    def bot_permissions(self):
        if not self.guild:
            return BOT_PERMISSIONS
        return self.guild.bot_permissions & ~(self.parent or self).denied

    @property
    def bot_sees(self):
        return not self.guild or (self.guild.has_bot and Permission.VIEW_CHANNEL in self.bot_permissions)

    @cached_property
    def location(self):
        """The fields by which an event says where it happened."""
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.guild.id)} if self.guild else {})

    def json(self):
        if self.recipient:
            return {"id": str(self.id), "type": 1, "recipients": [self.recipient.json()]}
        common = {"id": str(self.id), "guild_id": str(self.guild.id), "name": self.name}
        if not self.parent:
            overwrite = {
                "id": str(self.guild.bot.id),
                "type": 1,
                "allow": "0",
                "deny": str(self.denied.value),
            }
            overwrites = [overwrite] if self.denied else []
            return common | {"type": 0, "position": 0, "permission_overwrites": overwrites}
        return common | {
            "type": 11,
            "parent_id": str(self.parent.id),
            "owner_id": str(self.guild.bot.id),
            "message_count": len(self.by_id),
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": LONG_AGO,
            },
        }

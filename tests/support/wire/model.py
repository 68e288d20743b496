"""Ids, users and guilds, each with the JSON that Discord gives it."""

import itertools
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.wire.permissions import EVERYDAY_PERMISSIONS, Permission

DISCORD_EPOCH_MS = 1_420_070_400_000
LONG_AGO = "2024-01-01T00:00:00+00:00"
_serial = itertools.count()


def snowflake(moment=None):
    return (int((moment or time.time()) * 1000) - DISCORD_EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def snowflake_time(id):
    return ((id >> 22) + DISCORD_EPOCH_MS) / 1000


def shard_of(guild_id, shard_count):
    return (guild_id >> 22) % shard_count


def iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat()


@dataclass(eq=False)
class User:
    name: str
    nickname: str | None = None
    permissions: Permission = Permission.NONE  # beyond the everyday ones, in every guild
    dms_closed: bool = False
    locale: str = "en-US"
    is_bot: bool = False
    has_user_install: bool = False
    guilds: list | None = field(default=None, repr=False)  # None means all, the later ones too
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

    def member_json(self, guild):
        timeout = guild.timeouts.get(self.id)
        return {
            "user": self.json(),
            "nick": self.nickname,
            "roles": [],
            "joined_at": LONG_AGO,
            "deaf": False,
            "mute": False,
            "flags": 0,
            "communication_disabled_until": timeout and iso(timeout),
        }


@dataclass(eq=False)
class Guild:
    id: int
    name: str
    bot: User = field(repr=False)
    bot_permissions: Permission
    has_bot: bool = True
    has_app: bool = True  # true without the bot if it was added with only the `applications.commands` scope
    denied_to_people: Permission = Permission.NONE
    channels: list = field(default_factory=list, repr=False)
    membership: dict = field(default_factory=dict, repr=False)  # by user id: who has joined or left since
    timeouts: dict = field(default_factory=dict, repr=False)  # by user id: when each ends

    def has_member(self, user):
        return self.membership.get(user.id, user.guilds is None or self in user.guilds)

    def json(self):
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(self.bot_permissions.value)}
        return {
            "id": str(self.id),
            "name": self.name,
            "preferred_locale": "en-US",
            "joined_at": LONG_AGO,
            "member_count": 1,
            "roles": [everyone],
            "members": [self.bot.member_json(self)],
            "channels": [channel.json() for channel in self.channels if not channel.parent],
            "threads": [
                each.json_with_membership()
                for each in self.channels
                if each.parent and not each.archived and each.bot_sees
            ],
        }

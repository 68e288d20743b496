"""Channels of every type: their JSON, and what the bot may do in each."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from tests.support.wire.model import LONG_AGO, Guild, User, snowflake
from tests.support.wire.permissions import BOT_PERMISSIONS, Permission, overwritten


class ChannelType(IntEnum):
    TEXT = 0
    DM = 1
    VOICE = 2
    GROUP_DM = 3
    PUBLIC_THREAD = 11
    PRIVATE_THREAD = 12
    FORUM = 15


@dataclass(eq=False)
class Channel:
    """A thread has a `parent`, the bot's own DM a `recipient`, and a DM without the bot has `people`."""

    name: str
    guild: Guild | None = None
    parent: "Channel | None" = None
    recipient: User | None = None
    type: ChannelType = ChannelType.TEXT
    people: tuple = field(default=(), repr=False)
    bot_is_member: bool = False  # of a thread
    members: set = field(default_factory=set, repr=False)  # the people in a thread
    owner: User | None = field(default=None, repr=False)  # who started a thread, unless the test did
    auto_archive_duration: int = 1440  # minutes; the wire only reports it
    allowed: Permission = Permission.NONE  # to the bot, beyond its role's; a thread follows its parent
    denied: Permission = Permission.NONE  # likewise
    denied_to_people: Permission = Permission.NONE
    archived: bool = False
    locked: bool = False
    deleted: bool = False
    id: int = field(default_factory=snowflake)
    by_id: dict = field(default_factory=dict, repr=False)  # its messages, the ephemeral ones included
    changes: int = 0  # how often a message was made, edited or deleted

    @property
    def messages(self):
        """Oldest first, without the ephemeral ones."""
        return [message for message in self.by_id.values() if not message.ephemeral]

    @property
    def send_permission(self):
        return Permission.SEND_MESSAGES_IN_THREADS if self.parent else Permission.SEND_MESSAGES

    @property
    def bot_permissions(self):
        if not self.guild:
            return BOT_PERMISSIONS
        source = self.parent or self
        return overwritten(self.guild.bot_permissions, source.allowed, source.denied)

    @property
    def private_from_bot(self):
        if self.type is not ChannelType.PRIVATE_THREAD:
            return False
        return not self.bot_is_member and Permission.MANAGE_THREADS not in self.bot_permissions

    @property
    def bot_sees(self):
        if not self.guild:
            return self.recipient is not None
        return self.guild.has_bot and Permission.VIEW_CHANNEL in self.bot_permissions and not self.private_from_bot

    @property
    def bot_reaches_messages(self):
        return self.bot_sees and (self.type is not ChannelType.VOICE or Permission.CONNECT in self.bot_permissions)

    @cached_property
    def location(self):
        """The fields by which an event says where it happened."""
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.guild.id)} if self.guild else {})

    def json(self, seen_by=None):
        """A DM between people lists all of them but `seen_by`."""
        common = {"id": str(self.id), "type": self.type}
        if not self.guild:
            return common | self._dm_json(seen_by)
        common |= {"guild_id": str(self.guild.id), "name": self.name}
        return common | (self._thread_json() if self.parent else self._guild_channel_json())

    def thread_member_json(self):
        return {"id": str(self.id), "user_id": str(self.guild.bot.id), "join_timestamp": LONG_AGO, "flags": 0}

    def _dm_json(self, seen_by):
        others = [self.recipient] if self.recipient else [each for each in self.people if each is not seen_by]
        fields = {"recipients": [each.json() for each in others]}
        if self.type is ChannelType.GROUP_DM:
            fields |= {"name": self.name, "icon": None, "owner_id": str(self.people[0].id)}
        return fields

    def _guild_channel_json(self):
        fields = {"position": 0, "permission_overwrites": []}
        if self.allowed or self.denied:
            bits = {"allow": str((self.allowed & ~self.denied).value), "deny": str(self.denied.value)}
            fields["permission_overwrites"].append({"id": str(self.guild.bot.id), "type": 1} | bits)
        if self.type is ChannelType.VOICE:
            fields |= {"bitrate": 64000, "user_limit": 0, "rtc_region": None}
        if self.type is ChannelType.FORUM:
            fields["available_tags"] = []
        return fields

    def _thread_json(self):
        fields = {
            "parent_id": str(self.parent.id),
            "owner_id": str((self.owner or self.guild).id),  # the guild's id is nobody's, and so not the bot's
            "message_count": len(self.by_id),
            "member_count": min(1 + len(self.members), 50),
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": self.auto_archive_duration,
                "archive_timestamp": LONG_AGO,
            },
        }
        if self.type is ChannelType.PRIVATE_THREAD:
            fields["thread_metadata"]["invitable"] = True
        return fields

    def json_with_membership(self):
        """As Get Channel and the events that introduce a thread give it. An interaction's has no `member`."""
        return self.json() | ({"member": self.thread_member_json()} if self.bot_is_member else {})

"""One version of a message. An edit makes a new one, so an old one is what a slow screen still shows."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache, wraps
from typing import NamedTuple

import orjson

from tests.support.wire.channel import Channel
from tests.support.wire.model import User, iso, snowflake, snowflake_time

EPHEMERAL = 1 << 6
LOADING = 1 << 7
COMPONENTS_V2 = 1 << 15
EDITABLE_FLAGS = COMPONENTS_V2 | 1 << 2
SENDABLE_FLAGS = EDITABLE_FLAGS | 1 << 12
THREAD_CREATED = 18  # a type of message

PUBLIC = None  # an audience is this, NOBODY, or one user's id
NOBODY = 0  # of a request that has no place to appear in, such as an edit by an expired token


class Kind(IntEnum):
    ROW = 1
    BUTTON = 2
    SELECT = 3
    ROLE_SELECT = 6
    SECTION = 9
    TEXT = 10
    THUMBNAIL = 11
    GALLERY = 12
    FILE = 13
    SEPARATOR = 14
    CONTAINER = 17


def walk(components):
    parts = []
    for component in components:
        parts.append(component)
        if "components" in component:
            parts += walk(component["components"])
        if "accessory" in component:
            parts.append(component["accessory"])
    return parts


@lru_cache(64)
def _parts_by_kind(components_json):
    parts = defaultdict(list)
    for part in walk(orjson.loads(components_json)):
        parts[part["type"]].append(part)
    return parts


def once_a_version(read):
    """Remember what `read(message)` gives, which must depend on nothing but its components."""

    @wraps(read)
    def remembered(message):
        readings = message.readings
        if read not in readings:
            readings[read] = read(message)
        return readings[read]

    return remembered


class Attachment(NamedTuple):
    id: int
    name: str
    content: bytes

    def json(self):
        url = f"http://127.0.0.1/attachments/{self.id}/{self.name}"
        size = len(self.content)
        return {"id": str(self.id), "filename": self.name, "size": size, "url": url, "proxy_url": url}


class Origin(NamedTuple):
    """The interaction that a message answers."""

    id: int
    trigger: int
    user: User
    owners: dict
    clicked_id: int | None
    original_id: int | None = None  # on a follow-up

    def json(self):
        fields = {
            "id": str(self.id),
            "type": self.trigger,
            "user": self.user.json(),
            "authorizing_integration_owners": self.owners,
        }
        if self.clicked_id:
            fields["interacted_message_id"] = str(self.clicked_id)
        if self.original_id:
            fields["original_response_message_id"] = str(self.original_id)
        return fields


@dataclass(eq=False, slots=True)
class Message:
    channel: Channel = field(repr=False)
    author: User = field(repr=False)
    audience: int | None
    flags: int = 0
    content: str = ""
    # Encoded, since thousands of stored trees of dicts make the garbage collector stall a benchmark.
    components_json: bytes = b"[]"
    embeds: list = field(default_factory=list)
    attachments: tuple = field(default=(), repr=False)
    allowed_mentions: dict | None = None
    nonce: str | int | None = None
    reactions: dict = field(default_factory=dict)  # emoji to user ids, shared by all versions
    id: int = field(default_factory=snowflake)
    origin: Origin | None = field(default=None, repr=False)
    made_at: float = field(default_factory=time.monotonic)
    edited_timestamp: str | None = None
    started_thread: Channel | None = field(default=None, repr=False)  # on Discord's own notice of a new thread
    enabled_ids: str = field(default="", init=False, repr=False)  # a line for each control, to search without parsing
    readings: dict = field(default_factory=dict, init=False, repr=False)  # see `once_a_version`

    @property
    def latest(self):
        """The current version, or None if the message is gone."""
        return self.channel.by_id.get(self.id)

    @property
    def components(self):
        return orjson.loads(self.components_json)

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def age(self):
        return time.monotonic() - self.made_at

    @property
    def timestamp(self):
        return iso(snowflake_time(self.id))

    @property
    def text(self):
        return self.content or self._displayed_text()

    @once_a_version
    def _displayed_text(self):
        return "\n".join([part["content"] for part in self.parts(Kind.TEXT)])

    @property
    def buttons(self):
        return self.parts(Kind.BUTTON)

    @property
    def selects(self):
        return self.parts(Kind.SELECT)

    @property
    def files(self):
        return {attachment.name: attachment.content for attachment in self.attachments}

    @property
    def pings(self):
        """Whom this text notifies when it is first sent: user ids, "everyone", and "&ID" for a role."""
        allowed = self.allowed_mentions
        if allowed is None:
            allowed = {"parse": ["users", "roles", "everyone"]}
        parsed = allowed.get("parse", ())

        def mentioned(kind, pattern):
            ids = set(re.findall(pattern, self.text))
            return ids if kind in parsed else ids & set(map(str, allowed.get(kind, ())))

        pings = {int(id) for id in mentioned("users", r"<@!?(\d+)>")}
        pings |= {f"&{id}" for id in mentioned("roles", r"<@&(\d+)>")}
        return pings | ({"everyone"} if mentioned("everyone", "@everyone|@here") else set())

    def parts(self, kind):
        return list(_parts_by_kind(self.components_json)[kind])

    def revised(self, body, files, flags_allowed):
        """A copy with a request applied: absent fields stay, and null ones are emptied."""
        attachments, components_json = self.attachments, self.components_json
        if "components" in body:
            components_json = bytes(memoryview(orjson.dumps(body["components"] or [])))  # without orjson's spare room
        if "attachments" in body:
            kept = {str(attachment["id"]) for attachment in body["attachments"] or ()}
            attachments = tuple(each for each in attachments if str(each.id) in kept)
        if files:
            attachments += tuple(Attachment(snowflake(), *file) for file in files.items())
        return Message(
            self.channel,
            self.author,
            self.audience,
            self.flags & ~LOADING | (body.get("flags") or 0) & flags_allowed,
            body.get("content", self.content) or "",
            components_json,
            body.get("embeds", self.embeds) or [],
            attachments,
            body.get("allowed_mentions"),
            self.nonce,
            self.reactions,
            self.id,
            self.origin,
            self.made_at,
            self.edited_timestamp,
            self.started_thread,
        )

    def json(self):
        fields = {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": THREAD_CREATED if self.started_thread else 0,
            "author": self.author.json(),
            "content": self.content,
            "components": orjson.Fragment(self.components_json),
            "embeds": self.embeds,
            "attachments": [attachment.json() for attachment in self.attachments],
            "flags": self.flags,
            "nonce": self.nonce,
            "timestamp": self.timestamp,
            "edited_timestamp": self.edited_timestamp,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
        }
        if self.started_thread:
            fields["message_reference"] = self.started_thread.location
        if self.origin:
            fields["interaction_metadata"] = self.origin.json()
            fields["webhook_id"] = fields["application_id"] = str(self.author.id)
        return fields

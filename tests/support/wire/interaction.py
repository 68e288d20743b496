"""An interaction as the test holds it, and the much smaller token that the wire keeps for 15 minutes."""

import asyncio
import time
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial

import orjson

from tests.support.wire.application import GUILD_INSTALL
from tests.support.wire.channel import Channel
from tests.support.wire.installs import context_of
from tests.support.wire.message import Origin
from tests.support.wire.model import User, snowflake
from tests.support.wire.permissions import IN_BOT_DM, IN_OTHERS_DMS, Permission

TOKEN_PREFIX = "wire-interaction-token-"  # for scanning logs


class Trigger(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4


class Answer(IntEnum):
    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


@dataclass(slots=True)
class Token:
    user: User
    channel: Channel
    made_at: float
    waiting: "Interaction | None"
    origin: Origin
    forced_ephemeral: bool
    answered: bool = False
    follow_ups: int = 0
    original: int | None = None  # the id of the message that `@original` means
    audiences: dict = field(default_factory=dict)  # of the messages that it reaches, by id

    @property
    def age(self):
        return time.monotonic() - self.made_at

    def reach(self, message):
        self.audiences[message.id] = message.audience
        return message


class Interaction:
    """Sent as soon as it is made. Awaiting it gives itself, once it is answered or has missed the deadline.

    Times are `time.monotonic()`. The deadline runs from `made_at`, so latency counts against it.
    """

    def __init__(self, world, user, channel, trigger, data, clicked=None, *, owners=None):
        owners = owners or {GUILD_INSTALL: str(channel.guild.id) if channel.guild else "0"}
        self.id = snowflake(world.clock.now())
        self.token = f"{TOKEN_PREFIX}{self.id}"
        self.user = user
        self.channel = channel
        self.trigger = trigger
        self.data = data
        self.owners = owners
        self.clicked = clicked
        self.made_at = time.monotonic()
        self.callback_at = None  # the accepted callback left the bot
        self.answered_at = None  # it took effect, half a round trip later
        self.missed = False
        self.type = None  # an `Answer`
        self.payload = None  # the callback's `data`
        self.message = None  # what the callback posted or updated, as it was then
        self._gateway = world.gateway
        self._event = orjson.Fragment(orjson.dumps(self._json(world, data)))
        self._sent_at = []  # not a field that a callback sets, or the gateway's replay would keep all of this alive
        self._done = asyncio.Event()
        origin = Origin(self.id, trigger, user, owners, clicked and clicked.id)
        forced_ephemeral = GUILD_INSTALL not in owners and not _may_answer_in_public(world, user, channel)
        self._token = world.tokens[self.token] = Token(user, channel, self.made_at, self, origin, forced_ephemeral)
        if clicked:
            self._token.original = self._token.reach(clicked).id
        self._deadline = asyncio.get_running_loop().call_later(world.answer_deadline, self._miss)
        self.dispatch()

    def __await__(self):
        yield from self._done.wait().__await__()
        return self

    @property
    def done(self):
        return self._done.is_set()

    @property
    def dispatched_at(self):
        """When the event first reached the bot's socket."""
        return self._sent_at[0] if self._sent_at else None

    @property
    def choices(self):
        return self.payload["choices"]

    def dispatch(self):
        """Call it to have the same event arrive once more."""
        self._gateway.dispatch(
            "INTERACTION_CREATE", self._event, self.channel.guild, partial(_note_time, self._sent_at)
        )

    def accept(self, answer, payload, message, callback_at):
        self.type, self.payload, self.message = answer, payload, message
        self.callback_at, self.answered_at = callback_at, time.monotonic()
        self._token.answered = True
        self._deadline.cancel()
        self._finish()

    def _miss(self):
        self.missed = True
        self._finish()

    def _finish(self):
        self._token.waiting = None
        self._done.set()

    def _json(self, world, data):
        channel, guild = self.channel, self.channel.guild
        event = {
            **channel.location,
            "id": str(self.id),
            "application_id": str(world.bot.id),
            "type": self.trigger,
            "data": data,
            "token": self.token,
            "version": 1,
            "channel": channel.json(seen_by=self.user),
            "app_permissions": str(_app_permissions(world.assumed, channel).value),
            "locale": self.user.locale,
            "entitlements": [],
            "authorizing_integration_owners": self.owners,
            "context": context_of(channel),
            "attachment_size_limit": world.upload_limit,
        }
        if guild:
            event["guild"] = {"id": str(guild.id), "locale": "en-US", "features": []}
            event["guild_locale"] = "en-US"
            event["member"] = world.resolved_member_json(self.user, channel)
        else:
            event["user"] = self.user.json()
        if self.clicked:
            event["message"] = self.clicked.json()
        return event


def _note_time(times):
    times.append(time.monotonic())


def _may_answer_in_public(world, user, channel):
    """Under a user install, the app is held to the permissions of the person who uses it."""
    if not channel.guild:
        return True
    needed = channel.send_permission
    if not channel.guild.has_app:
        needed |= Permission.USE_EXTERNAL_APPS
    return needed in world.permissions_of(user, channel)


def _app_permissions(assumed, channel):
    if not channel.guild:
        return IN_BOT_DM if channel.recipient else IN_OTHERS_DMS
    if not channel.guild.has_bot:
        return assumed.app_permissions_without_bot
    if channel.private_from_bot and assumed.app_permissions_outside_thread is not None:
        return assumed.app_permissions_outside_thread
    return channel.bot_permissions

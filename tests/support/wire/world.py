"""What Discord stores, and the changes to messages that the bot and people both make."""

from collections import OrderedDict

from tests.support.wire.application import Application
from tests.support.wire.assumptions import Assumptions
from tests.support.wire.checks import check_message
from tests.support.wire.clock import Clock
from tests.support.wire.errors import Code
from tests.support.wire.gateway import Gateway, Intent
from tests.support.wire.limits import Limits
from tests.support.wire.message import EDITABLE_FLAGS, EPHEMERAL, PUBLIC, SENDABLE_FLAGS, Message
from tests.support.wire.model import User, iso, snowflake
from tests.support.wire.permissions import EVERYDAY_PERMISSIONS, WHILE_TIMED_OUT, Permission, overwritten
from tests.support.wire.weather import Weather

NONCE_MEMORY = 120  # seconds; the docs say only "a few minutes"
MOST_REACTIONS = 20


def audience_in(channel):
    return channel.recipient.id if channel.recipient else PUBLIC


class World:
    def __init__(self, *, shards=1, seed=0, latency=0.0, rate_limits=True):
        self.token = "wire.bot-token.not-a-real-one"
        self.port = None
        self.answer_deadline = 3.0
        self.token_lifetime = 900.0
        self.upload_limit = 10 * 1024 * 1024  # bytes, of each file
        self.clock = Clock()
        self.application = Application()
        self.assumed = Assumptions()
        self.weather = Weather(seed, latency, self.clock)
        self.limits = Limits(rate_limits, self.clock)
        self.gateway = Gateway(self, shards)
        self.bot = User("Dimnjak", is_bot=True)  # its id is the application's too
        self.users = {}
        self.guilds = []
        self.channels = {}
        self.commands = {}  # by name, which for a user command is like "Apps > Challenge"
        self.emojis = {}  # by name
        self._emoji_ids = [], set()  # the emojis as they last were, and their ids
        self.tokens = OrderedDict()  # of interactions, oldest first
        self.nonces = OrderedDict()  # to the message that each made, oldest first
        self.on_message = []  # each is called with ("create" | "edit" | "delete", message)

    @property
    def emoji_ids(self):
        if (emojis := list(self.emojis.values())) != self._emoji_ids[0]:
            self._emoji_ids = emojis, {emoji["id"] for emoji in emojis}
        return self._emoji_ids[1]

    def add_emoji(self, name):
        self.emojis[name] = {"id": str(snowflake()), "name": name, "animated": False, "available": True}
        return self.emojis[name]

    def shares_guild_with(self, user):
        """A test that sets up no servers at all is taken to have one that everyone shares."""
        if not self.guilds:
            return user.guilds is None
        return any(guild.has_bot and guild.has_member(user) for guild in self.guilds)

    def is_timed_out(self, user, guild):
        end = guild.timeouts.get(user.id)
        return bool(end) and end > self.clock.now() and Permission.ADMINISTRATOR not in user.permissions

    def permissions_of(self, user, channel):
        """A person's, in a server's channel."""
        if Permission.ADMINISTRATOR in user.permissions:
            return user.all_permissions
        denied = channel.guild.denied_to_people, (channel.parent or channel).denied_to_people
        permissions = overwritten(EVERYDAY_PERMISSIONS, user.permissions, *denied)
        return permissions & WHILE_TIMED_OUT if self.is_timed_out(user, channel.guild) else permissions

    def resolved_member_json(self, user, channel):
        """As interactions give it: with the permissions worked out."""
        return user.member_json(channel.guild) | {"permissions": str(self.permissions_of(user, channel).value)}

    def post(self, channel, body, files, *, author=None, only_for=None, origin=None):
        draft = self.draft(channel, author=author, only_for=only_for, origin=origin)
        message = draft.revised(body, files, SENDABLE_FLAGS)
        message.nonce = body.get("nonce")
        self._check(message, body)
        return self.publish(message)

    def draft(self, channel, *, author=None, only_for=None, origin=None, flags=0):
        audience, flags = (only_for.id, flags | EPHEMERAL) if only_for else (audience_in(channel), flags)
        return Message(channel, author or self.bot, audience, flags, id=snowflake(self.clock.now()), origin=origin)

    def publish(self, message):
        channel = message.channel
        if not message.ephemeral:
            self._check_lock(message)
            if channel.archived:
                self.set_archived(channel, False, locked=channel.locked)
            if channel.parent and self.assumed.pings_join_threads:
                pinged = [self.users[id] for id in message.pings if id in self.users]
                channel.members.update(filter(channel.guild.has_member, pinged))
        self._store("create", "MESSAGE_CREATE", message)
        return message

    def edit(self, message, body, files):
        if message.channel.archived:
            raise Code.THREAD_ARCHIVED.error()
        if not message.ephemeral:
            self._check_lock(message)
        message = message.revised(body, files, EDITABLE_FLAGS)
        message.edited_timestamp = iso(self.clock.now())
        self._check(message, body)
        self._store("edit", "MESSAGE_UPDATE", message)
        return message

    def delete(self, message):
        channel = message.channel
        del channel.by_id[message.id]
        if not message.ephemeral:
            self._announce("MESSAGE_DELETE", {"id": str(message.id)}, channel)
        self._notify("delete", message)

    def set_reaction(self, message, user, emoji, present):
        channel, reactions = message.channel, message.reactions
        if channel.archived:
            raise Code.THREAD_ARCHIVED.error()
        if present == (user.id in reactions.get(emoji, ())):
            return
        if emoji not in reactions and len(reactions) >= MOST_REACTIONS:
            raise Code.TOO_MANY_REACTIONS.error()
        reactions[emoji] = reactions.get(emoji, set()) ^ {user.id}
        if not reactions[emoji]:
            del reactions[emoji]
        data = {
            "user_id": str(user.id),
            "message_id": str(message.id),
            "emoji": _emoji_json(emoji),
            "burst": False,
            "type": 0,
        }
        if present:
            data["message_author_id"] = str(message.author.id)
            if channel.guild:
                data["member"] = user.member_json(channel.guild)
        event = "MESSAGE_REACTION_ADD" if present else "MESSAGE_REACTION_REMOVE"
        self._announce(event, data, channel)

    def clear_reactions(self, message, emoji=None):
        """Remove everyone's reactions with `emoji`, or with any. One event tells of it, and names nobody."""
        if message.channel.archived:
            raise Code.THREAD_ARCHIVED.error()
        data = {"message_id": str(message.id)}
        if emoji is None:
            message.reactions.clear()
            self._announce("MESSAGE_REACTION_REMOVE_ALL", data, message.channel)
        elif message.reactions.pop(emoji, None):
            self._announce("MESSAGE_REACTION_REMOVE_EMOJI", data | {"emoji": _emoji_json(emoji)}, message.channel)

    def remove_reaction(self, message, user, emoji):
        """As a moderator does it. The event is the same as when `user` takes the reaction back."""
        self.set_reaction(message, user, emoji, False)

    def set_archived(self, thread, archived=True, *, locked=False):
        thread.archived, thread.locked = archived, locked
        if thread.bot_sees:
            self.gateway.dispatch("THREAD_UPDATE", thread.json(), thread.guild)

    def age(self, seconds):
        """Make every token and message older. Their ids stay, so the bot finds out only by being refused."""
        messages = {message for channel in self.channels.values() for message in channel.by_id.values()}
        for each in (*self.tokens.values(), *messages.union(self.nonces.values())):
            each.made_at -= seconds
        _drop_older(self.nonces, NONCE_MEMORY)

    def prune(self):
        self.limits.prune()
        _drop_older(self.tokens, self.token_lifetime)
        _drop_older(self.nonces, NONCE_MEMORY)

    def _check(self, message, body):
        labels_count, most = self.assumed.labels_count_as_text, self.assumed.most_components
        components = body.get("components") or message.components
        parts = check_message(message, components, self.emoji_ids, labels_count=labels_count, most_components=most)
        enabled = [part["custom_id"] for part in parts if "custom_id" in part and not part.get("disabled")]
        message.enabled_ids = "\n".join(enabled)

    def _check_lock(self, message):
        channel, author = message.channel, message.author
        if channel.locked:
            permissions = channel.bot_permissions if author is self.bot else author.all_permissions
            if Permission.MANAGE_THREADS not in permissions:
                raise Code.THREAD_LOCKED.error()

    def _store(self, change, event, message):
        channel = message.channel
        channel.by_id[message.id] = message
        if not message.ephemeral and self.gateway.is_wanted(event, channel.guild):
            data = message.json()
            if channel.guild:
                data["member"] = message.author.member_json(channel.guild)
                del data["member"]["user"]
                if not self._bot_may_read(message):
                    data["content"] = ""
            self._announce(event, data, channel)
        self._notify(change, message)

    def _announce(self, event, data, channel):
        if channel.bot_sees if self.assumed.voice_events_without_connect else channel.bot_reaches_messages:
            self.gateway.dispatch(event, data | channel.location, channel.guild)

    def _bot_may_read(self, message):
        if message.author is self.bot or f"<@{self.bot.id}>" in message.content:
            return True
        session = self.gateway.session_for(message.channel.guild)
        return session and session.wants(Intent.MESSAGE_CONTENT)

    def _notify(self, change, message):
        message.channel.changes += 1
        for hook in self.on_message:
            hook(change, message)


def _emoji_json(emoji):
    name, _, id = emoji.partition(":")
    return {"id": id or None, "name": name}


def _drop_older(entries, age):
    while entries and next(iter(entries.values())).age > age:
        entries.popitem(last=False)

"""The real bot under simcord, and friends who play at it through what Discord shows them."""

import sqlite3
from collections import deque
from contextlib import asynccontextmanager, closing
from fnmatch import fnmatch
from functools import lru_cache
from random import Random
from typing import NamedTuple

import discord
import orjson
import simcord
from simcord.backend.serializers import guild_create_payload
from simcord.components import walk_components
from simcord.results import ResponseMessage

from cogs.common.markup import emoji_name
from cogs.host.wiring import Bot
from cogs.transport.clock import SteadyClock
from data.store.core.servers import Servers
from engine.cards import DECK
from engine.refusal import Refused
from tests.support import shortcuts, strategy
from tests.support.player import Player
from tests.support.screens import is_board, legend_on, pool_on, verbs
from tests.support.wire.message import once_a_version

NAMES = ("Ana", "Boris", "Ceca", "Dejan", "Ema", "Filip", "Goca", "Hana", "Ivan", "Jelena", "Kosta", "Lena")

shortcuts.install()


@lru_cache(maxsize=64)
def _readings_of(content, components_json):
    return {}


class Shown(ResponseMessage):
    """A message as it stands now. It reads like one of the wire's, so that `screens` serves both."""

    @property
    def latest(self):
        return self

    @property
    def readings(self):
        """It changes in place, so what is read from it is remembered by what it shows."""
        return _readings_of(self.content, self.components_json)

    @property
    def components_json(self):
        return orjson.dumps(self._message.components)

    @property
    @once_a_version
    def enabled_ids(self):
        return "\n".join(part.get("custom_id", "") for part in self.parts if not part.get("disabled"))

    @property
    @once_a_version
    def parts(self):
        return list(walk_components(orjson.loads(self.components_json)))

    @property
    @once_a_version
    def text(self):
        return "\n".join([self.content or "", *(part["content"] for part in self.parts if part["type"] == 10)]).strip()

    @property
    def buttons(self):
        return [part for part in self.parts if part["type"] == 2]

    @property
    def labels(self):
        """Of the buttons that can be pressed."""
        return [button["label"] for button in self.buttons if "label" in button and not button.get("disabled")]

    def id_of(self, name):
        """The `custom_id` of a button, by its label or its card."""
        return next(
            button["custom_id"]
            for button in self.buttons
            if button.get("label") == name or button.get("custom_id", "").endswith(f":{name}")
        )


class Friend:
    def __init__(self, club, member):
        self.club, self.member, self.id, self.name = club, member, member.id, member.name

    async def command(self, name, /, *, channel=None, **options):
        """Returns the answer, which there must be."""
        result = await self.member.slash(channel or self.club.channel, name, **options)
        return await self.club.answered(result)

    async def dm_command(self, name, /, **options):
        return await self.club.answered(await self.member.user.slash(name, **options))

    async def press(self, message, name):
        return await self.click(message, message.id_of(name))

    async def click(self, message, custom_id):
        return await self.club.answered(await self._actor(message).click(message, custom_id=custom_id))

    async def press_stale(self, message, custom_id):
        """A button that this friend's client still shows, whatever the message has become."""
        data = {"custom_id": custom_id, "component_type": 2}
        result = await simcord.actors._component_interaction(self._actor(message), message._message, data)
        return await self.club.answered(result)

    async def choose(self, message, value, custom_id=None):
        """From the menu with this id, or else from the one that has this value."""
        if custom_id is None:
            menus = [part for part in message.parts if "options" in part]
            (custom_id,) = [menu["custom_id"] for menu in menus if any(o["value"] == value for o in menu["options"])]
        return await self.club.answered(await self._actor(message).select(message, [value], custom_id=custom_id))

    @property
    def dms(self):
        channel_id = self.club.env.backend.dm_channels.get(self.id)
        return self.club.messages(channel_id) if channel_id else []

    def panel(self, channel=None):
        """The DM panel of this channel's table, or else the newest private one in the channel."""
        channel = channel or self.club.channel
        own = [shown for shown in self.club.messages(channel.id, self) + self.dms if not shown.content]  # not the pings
        panels = [shown for shown in own if any(f"/{channel.id}" in b.get("url", "") for b in shown.buttons)]
        return panels[-1] if panels else None

    @property
    def hand(self):
        return strategy.centre_and_hand(self.panel().buttons)[1]

    async def move(self, verb, cards=(), *, by="buttons", channel=None, on=None):
        player = ClubPlayer(self.club, [self], by, channel)
        return (await player.move(self, on or self.panel(channel), verb, cards)).message

    async def grab(self, cards, *, by="buttons", channel=None):
        """Returns the last answer, or None on reactions."""
        player = ClubPlayer(self.club, [self], by, channel)
        await (player.type_grab(self, cards) if by == "commands" else player.grab(self, cards, player.pool()))
        return player.last_shown

    async def pick(self, cards, *, channel=None):
        """Tap these cards of the pool, and nothing else."""
        player = ClubPlayer(self.club, [self], "buttons", channel)
        await player.pick(self, cards, player.pool())
        return player.last_shown

    async def resign(self):
        return await self.press(await self.command("dimnjak leave"), "Resign")

    def own_sheets(self, channel=None):
        """Of a race alone that was opened in the channel."""
        own = self.club.messages((channel or self.club.channel).id, self)
        return [shown for shown in own if "pool" in verbs(shown)]

    def own_pool(self, channel=None):
        return list(pool_on(self.own_sheets(channel)))

    async def grab_alone(self, cards, channel=None):
        player = ClubPlayer(self.club, [self], "buttons", channel)
        return (await player.grab(self, cards, pool_on(self.own_sheets(channel)))).message

    async def race_alone(self, seconds=1, channel=None):
        """To the end of their pool, taking so many seconds for each grab."""
        player = ClubPlayer(self.club, [self], "buttons", channel)
        await player.open_own_pool(self)
        while self.own_pool(channel):
            await self.club.wait(seconds)
            if not await player.race_alone(self):
                break

    def _actor(self, message):
        in_dm = self.club.env.backend.get_channel(message.channel_id).guild_id is None
        return self.member.user if in_dm else self.member


class Answer(NamedTuple):
    message: Shown | None
    missed: bool = False  # never, since `Club.answered` fails the test


class ClubPlayer(Player):
    """The simulated player on simcord. It chooses nothing at random, and takes no time over a move."""

    def __init__(self, club, friends, by="buttons", channel=None):
        super().__init__(friends, by)
        self.club, self.channel = club, channel or club.channel
        self.last_shown = None  # in answer to a press or a command

    def board(self):
        return self.club.board(self.channel)

    def panel(self, friend):
        return friend.panel(self.channel)

    def public(self):
        return self.club.public(self.channel)

    def private(self, friend):
        return self.club.messages(self.channel.id, friend)

    async def press(self, friend, message, button, role):
        self.last_shown = await friend.click(message, button["custom_id"])
        return Answer(self.last_shown)

    async def command(self, friend, name, role, /, **options):
        self.last_shown = await friend.command(name, channel=self.channel, **options)
        return Answer(self.last_shown)

    async def toggle_reaction(self, friend, message, letter):
        reacted = friend.id in getattr(message._message.reaction_for(letter), "user_ids", ())
        await friend.member.set_reaction(message, letter, reacted=not reacted)

    async def think(self):
        pass

    def choose_racer(self, racers, pool):
        return racers[len(pool) // 4 % len(racers)]

    def note(self, friend, answer, verb, cards):
        pass

    async def race_alone_for(self, friends):
        """A second passes before each grab, since those who race alone are ranked by their times."""
        await self.club.wait(1)
        return await super().race_alone_for(friends)


class Club:
    """One server with one channel. More of either can be made through `env`."""

    def __init__(self, env, path, rng, parts):
        self.env, self.path, self.rng = env, path, rng
        self.bot, self.database, self.servers = parts
        self.guild = env.create_guild("Kafana")
        self.channel = self.guild.create_text_channel("dimnjak")
        self.friends = []
        self._private_threads = []  # which every friend is in

    @property
    def now(self):
        return self.env.now().timestamp()

    def table(self, channel=None):
        """The engine's state, for assertions."""
        messages = self.bot.delivery.by_channel.get((channel or self.channel).id)
        return messages and messages.live.table

    def friend(self, name=None, *, guild=None, **membership):
        user = self.env.create_user(name or NAMES[len(self.friends)])
        self.friends.append(Friend(self, (guild or self.guild).add_member(user, **membership)))
        self._join_private_threads()
        return self.friends[-1]

    def _join_private_threads(self):
        for thread in self._private_threads:
            for friend in self.friends:
                thread.thread_members.setdefault(friend.id, self.env.backend.now_iso())

    async def announce_joining(self, guild):
        """simcord's own servers come online like ones that the bot was in all along."""
        payload = guild_create_payload(self.env.backend, self.env.backend.get_guild(guild.id))
        del payload["unavailable"]
        self.env.backend.emit("GUILD_CREATE", payload)
        await self.env.settle()

    async def move_to_new_server(self):
        """Returns its welcome."""
        self.guild = self.env.create_guild("Nova kafana")
        self.channel = self.guild.create_text_channel("opšte")
        await self.announce_joining(self.guild)
        (welcome,) = self.public()
        return welcome

    def thread(self, name="sto", **traits):
        thread = self.env.backend.create_thread(self.channel.id, name, self.guild.owner.id, **traits)
        return simcord.builders.ChannelHandle(self.env, self.guild, thread)

    def private_thread(self, name="sto"):
        """One that the bot is not in. It reaches it only through interactions, whose tokens `wait` can outlast."""
        thread = self.thread(name, type=discord.ChannelType.private_thread.value)
        self.env.inject_error("*", f"/channels/{thread.id}*", status=403, code=50001, times=None)
        self._private_threads.append(self.env.backend.get_channel(thread.id))
        self._join_private_threads()
        return thread

    def close_dms(self, friend):
        """Returns the id of their DM channel."""
        channel_id = friend.member.user.dm_channel.id
        self.env.inject_error("*", f"/channels/{channel_id}/messages*", status=403, code=50007, times=None)
        return channel_id

    def demote_bot(self):
        """Leave the bot with the permissions that everyone has."""
        self.env.backend.get_guild(self.guild.id).members[self.env.bot.user.id].role_ids.clear()

    def count(self, table):
        with closing(sqlite3.connect(self.path)) as db:
            return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def requests(self, method, path):
        return sum(fnmatch(r.method, method) and fnmatch(r.path, path) for r in self.env.http_requests)

    def messages(self, channel_id, viewer=None):
        """A channel's public messages, or the ephemeral ones of a viewer."""
        backend = self.env.backend
        stored = sorted(backend.messages.get(channel_id, {}).values(), key=lambda message: message.id)
        return [
            Shown(self.env, message)
            for message in stored
            if (message.is_ephemeral and viewer and message.visible_to(viewer.id))
            or (not message.is_ephemeral and not viewer and message.author_id == backend.bot_user.id)
        ]

    def public(self, channel=None):
        return self.messages((channel or self.channel).id)

    def board(self, channel=None):
        """The table's own message: the newest that is neither a ping nor a further sheet of Grabac."""
        return next(shown for shown in reversed(self.public(channel)) if not shown.content and is_board(shown))

    def legend(self, channel=None):
        """Each card that can be grabbed by reaction, with its message and letter."""
        return legend_on(self.public(channel))

    def pool(self, channel=None):
        return list(ClubPlayer(self, [], channel=channel).pool())

    async def answered(self, result):
        assert result.acknowledged, "It was not acknowledged"
        return result.response and Shown(self.env, result.response._message)

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self, downtime=0):
        """Stop the bot dead, as a crash would, and start another on the same database."""
        await self.env.settle()
        await self.bot.heartbeat.beat()  # which a running process does every few seconds
        await self.env._detach_bot()
        await self.close()
        self.env.backend.advance_clock(downtime)
        language = self.servers.default_language
        self.bot, self.database, self.servers = await _assemble(self.env, self.path, self.rng, language)
        await simcord._runtime._attach_bot(self.env, self.bot.client)

    async def close(self):
        self.bot.search.close()
        await self.bot.transport.rest.close()
        await self.database.close()

    async def seat(self, count, *, deck=None, channel=None, by="buttons", friends=None, **options):
        """Open a table and start it. With a deck, the last seat deals, so the first one starts."""
        friends = friends or [self.friend() for _ in range(count)]
        await friends[0].command("dimnjak new", channel=channel, **options)
        for friend in friends[1:]:
            await (
                friend.command("dimnjak join", channel=channel)
                if by == "commands"
                else friend.press(self.board(channel), "Join")
            )
        await self.start(friends[0], deck=deck, channel=channel, by=by)
        return friends

    async def start(self, host, *, deck=None, channel=None, by="buttons"):
        self.rng.deck = deck and stacked(deck)
        await (
            host.command("dimnjak start", channel=channel)
            if by == "commands"
            else host.press(self.board(channel), "Start")
        )
        self.rng.deck = None

    async def step(self, friends, *, by="buttons", channel=None):
        """Do the next thing that the screens ask of anyone and return its answer, or else let a second pass."""
        player = ClubPlayer(self, friends, by, channel)
        if not await player.step():
            await self.wait(1)
        return player.last_shown

    async def play_until(self, stage, friends, *, by="buttons", channel=None):
        for _ in range(3000):
            if self.table(channel).stage == stage:
                return
            await self.step(friends, by=by, channel=channel)
        raise AssertionError(f"The table never reached {stage}:\n{self.board(channel).text}")


def stacked(top):
    """A whole deck that starts with these cards, written as `3H 4S ...`."""
    cards = top.split()
    return cards + [card for card in DECK if card not in cards]


class Dealer(Random):
    """While it has a `deck`, it deals that one, from the last seat."""

    deck = None

    def sample(self, population, k):
        return self.deck or super().sample(population, k)

    def randrange(self, seats):
        return seats - 1 if self.deck else super().randrange(seats)


class VirtualClock(SteadyClock):
    """simcord gives its time only to the bot's own tasks. This one keeps it when a test calls into the bot, too."""

    def __init__(self, env):
        super().__init__(lambda: env.now().timestamp(), 0)
        self._env = env

    def call_later(self, seconds, callback):
        with self._env._bot_scope():
            return super().call_later(seconds, callback)


class VirtualEnv(simcord.Env):
    """Only `Club.wait` lets time pass, and a slow machine fails nothing."""

    def __init__(self):
        stand_in = discord.AutoShardedClient(intents=discord.Intents.default())  # The bot needs this clock first.
        super().__init__(stand_in, shard_count=1, settle_timeout=120)
        self.backend.transcript = deque(maxlen=0)  # Nothing reads it, and it would keep every payload alive.

    def _schedule_timer(self, *_):
        """simcord would also let each timer fire in real time."""

    async def _settle_internal(self, *, timeout=None, idle=None, **how):
        """simcord would give a start only five real seconds, and poll every 50 ms."""
        await super()._settle_internal(idle=0.001, **how)


async def _assemble(env, path, rng, language):
    database = await shortcuts.open_database(path)
    servers = await Servers.load(database, language)
    bot = Bot(database, servers, VirtualClock(env), rng)
    # No time passes between two actions here, which any rate limit would take for a flood.
    bot.transport.budget.burst = bot.transport.budget._credit = bot.entrance.flood.limit = 10**9
    bot.limits.new_tables.limit = 10**9
    return bot, database, servers


@asynccontextmanager
async def open_club(folder, seed=0, language="en"):
    path, rng = folder / "dimnjak.db", Dealer(seed)
    env = VirtualEnv()
    parts = await _assemble(env, path, rng, language)
    env.bot = parts[0].client
    for card in DECK:  # as an earlier start left them
        env.backend.create_application_emoji(emoji_name(card))
    await env.start()
    club = Club(env, path, rng, parts)
    try:
        await env.settle()
        yield club
        # A command's refusal passes through the error handler, where simcord notes it.
        assert not [error for error in env.errors if not isinstance(error.__cause__, Refused)]
    finally:
        await env.shutdown()
        await club.close()

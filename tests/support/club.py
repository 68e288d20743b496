"""The real bot under simcord, in a server where friends can be seated and play."""

import sqlite3
from contextlib import asynccontextmanager, closing
from fnmatch import fnmatch
from random import Random

import discord
import simcord
from simcord.backend.serializers import guild_create_payload

from cogs.common.markup import emoji_name
from cogs.host.wiring import Bot
from data.store.core.servers import Servers
from engine.cards import DECK
from engine.refusal import Refused
from tests.support import shortcuts
from tests.support.friends import ClubPlayer, Friend
from tests.support.screens import is_board, legend_on
from tests.support.shown import Shown
from tests.support.virtual_time import VirtualClock, VirtualEnv

NAMES = ("Ana", "Boris", "Ceca", "Dejan", "Ema", "Filip", "Goca", "Hana", "Ivan", "Jelena", "Kosta", "Lena")

shortcuts.install()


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

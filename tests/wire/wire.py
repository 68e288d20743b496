"""The wire as a test drives it: its life cycle, and what a server's administrators can do."""

import asyncio
import time

from tests.wire.model import BOT_PERMISSIONS, Channel, Guild, shard_of, snowflake
from tests.wire.person import Person
from tests.wire.server import Counts, Server
from tests.wire.waiting import until
from tests.wire.world import World


class Wire(World):
    """Use it as an async context manager. Leaving it raises what a hook raised during a request."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.counts = Counts()
        self.on_request = []  # each is called with the `Request`, once its status is known
        self._server = Server(self)

    async def __aenter__(self):
        self.port = await self._server.start()
        self._pruner = asyncio.create_task(self._keep_pruning())
        return self

    async def __aexit__(self, *_):
        self._pruner.cancel()
        await self.gateway.drop()
        await self._server.stop()

    def add_user(self, name, **traits):
        """`traits` are the fields of `User`, and may be changed later."""
        person = Person(self, name, **traits)
        self.users[person.id] = person
        self.channels[person.dm.id] = person.dm
        return person

    def add_guild(self, name="Kafana", *, bot_permissions=BOT_PERMISSIONS):
        """Guilds go to the shards in turn, starting with shard 0."""
        id, shards = snowflake(), self.gateway.shard_count
        while shard_of(id, shards) != len(self.guilds) % shards:
            id -= 1 << 22
        guild = Guild(id, name, self.bot, bot_permissions)
        self.guilds.append(guild)
        self.gateway.dispatch("GUILD_CREATE", guild.json(), guild)
        return guild

    def add_channel(self, guild=None, name="cards"):
        """A text channel, in a new guild unless one is given."""
        return self._add(Channel(name, guild or self.add_guild()), "CHANNEL_CREATE")

    def add_thread(self, parent, name="table"):
        return self._add(Channel(name, parent.guild, parent), "THREAD_CREATE")

    def deny(self, channel, permissions):
        """Set what the bot may not do in a channel and its threads. `Permission.NONE` gives it all back."""
        channel = channel.parent or channel
        channel.denied = permissions
        self.gateway.dispatch("CHANNEL_UPDATE", channel.json(), channel.guild)

    def delete_channel(self, channel):
        """Its threads and messages go with it, and get no events of their own."""
        guild = channel.guild
        self.gateway.dispatch("THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", channel.json(), guild)
        for gone in [each for each in guild.channels if channel in (each, each.parent)]:
            gone.deleted = True
            gone.by_id.clear()
            guild.channels.remove(gone)

    def remove_bot(self, guild):
        self.gateway.dispatch("GUILD_DELETE", {"id": str(guild.id)}, guild)
        guild.has_bot = False

    async def drop_gateway(self, hold=0.0, *, resumable=True, shard=None):
        """Cut one shard's connection, or all, and keep new ones waiting for `hold` seconds. Returns at once.

        The events of that time are replayed when the bot resumes, or lost if it has to log in again.
        """
        await self.gateway.drop(hold, resumable, shard)

    async def settle(self, quiet=0.2, timeout=30):
        """Wait until the bot has made no request for `quiet` seconds."""
        server, start = self._server, time.monotonic()

        def is_quiet():
            return not server.in_flight and time.monotonic() - max(start, server.last_active) > quiet

        await until(is_quiet, timeout)

    def _add(self, channel, event):
        self.channels[channel.id] = channel
        channel.guild.channels.append(channel)
        self.gateway.dispatch(event, channel.json(), channel.guild)
        return channel

    async def _keep_pruning(self):
        while True:
            await asyncio.sleep(1)
            self.prune()

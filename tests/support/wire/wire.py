"""The wire as a test drives it: its life cycle, its people, and its outages."""

import asyncio
import os
import ssl
from itertools import count
from pathlib import Path

from tests.support.wire.application import Application
from tests.support.wire.gateway import RESUMABLE_CODES
from tests.support.wire.members import Members
from tests.support.wire.model import User
from tests.support.wire.person import Person
from tests.support.wire.places import Places
from tests.support.wire.recording import RECORD_VARIABLE
from tests.support.wire.server import Counts, Server
from tests.support.wire.waiting import POLL_SECONDS, until


class Wire(Places, Members):
    """Use it as an async context manager. Leaving it raises what a hook raised during a request."""

    def __init__(self, *, movable_time=False, record=None, seed=0, authority=None, **settings):
        """`movable_time` allows `pass_time`, and has bots run on asyncio's own loop in place of uvloop.

        Every request is appended to the file `record`, or else to the one that WIRE_RECORD names.
        With `authority`, a `trustme.CA`, it speaks only TLS, and bots are made to trust that authority.
        """
        super().__init__(seed=seed, **settings)
        record = record or os.environ.get(RECORD_VARIABLE)
        self.record = Path(record).resolve() if record else None
        self.movable_time = movable_time
        self.authority = authority
        self.idle_limit = 400.0  # true seconds, after which Cloudflare closes an unused connection
        self.bots = []  # each `BotProcess`
        self.bot_seeds = (f"{seed}.{start}" for start in count())
        self.counts = Counts()
        self.on_request = []  # each is called with the `Request`, once its status is known
        self._server = Server(self)

    async def __aenter__(self):
        tls = None
        if self.authority:
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            self.authority.issue_cert("127.0.0.1").configure_cert(tls)
        self.port = await self._server.start(tls)
        self._pruner = asyncio.create_task(self._keep_pruning())
        return self

    async def __aexit__(self, *_):
        self._pruner.cancel()
        await self.gateway.drop()
        await self._server.stop()

    @property
    def open_connections(self):
        """Of REST."""
        return len(self._server.connections)

    def add_user(self, name, **traits):
        """`traits` are the fields of `User`, and may be changed later."""
        person = Person(self, name, **traits)
        self.users[person.id] = person
        return person

    async def switch_application(self, *, old_dms_exist=False):
        """Become another application, with a new id and token, whose bot is in the same servers.

        Each person gets a new `dm`. The old one answers Unknown Channel, or with `old_dms_exist` Missing Access.
        """
        old_bot, self.bot = self.bot, User(self.bot.name, is_bot=True)
        self.token = f"wire.bot-token-{self.bot.id}.not-a-real-one"
        self.application = Application()
        for stored in self.commands, self.emojis, self.tokens, self.nonces:
            stored.clear()
        for guild in self.guilds:
            guild.bot = self.bot
        for person in self.users.values():
            person.dm.recipient, person.dm.people, person.dm.deleted = None, (person, old_bot), not old_dms_exist
            person.has_user_install = False
            person.replace_dm()
        await self.gateway.drop(resumable=False)

    async def drop_gateway(self, hold=0.0, *, resumable=True, shard=None):
        """Cut one shard's connection, or all, and keep new ones waiting for `hold` seconds. Returns at once.

        The events of that time are replayed when the bot resumes, or lost if it has to log in again.
        """
        await self.gateway.drop(hold, resumable, shard)

    async def close_gateway(self, code, *, shard=None, lasting=False):
        """Close one shard's connection, or all, with a close code such as 4004.

        With `lasting`, every later login and resume is closed likewise, until `gateway.refusal` is set to None.
        """
        self.gateway.refusal = code if lasting else None
        await self.gateway.drop(resumable=code in RESUMABLE_CODES, shard=shard, code=code)

    async def pass_time(self, seconds, *, step=None, quiet=0.1):
        """Move Discord's clock and both clocks of the bot ahead, and wait for what the bot then does.

        A timer that another timer sets runs from the end of the move, so a chain of them needs a `step`.
        The deadline for an answer, latency and a gateway outage stay in true time.
        """
        if not self.movable_time:
            raise RuntimeError("Only a Wire(movable_time=True) can pass time")
        await self.settle(quiet)  # a request under way would time out
        while seconds > 0:
            move = min(step or seconds, seconds)
            seconds -= move
            self.move_clocks(move)
            await self.settle(quiet)

    def move_clocks(self, seconds):
        """One step of `pass_time`, without its waits."""
        self.clock.ahead += seconds
        self.age(seconds)
        for bot in self.bots:
            bot.write_clock()

    async def settle(self, quiet=0.2, timeout=60):
        """Wait until the bots have been idle for `quiet` seconds since their last request.

        Silence alone would not do: on a busy machine a bot is also silent while it waits for a core or the disk.
        """
        server, idle = self._server, 0.0
        last_active = server.last_active
        every = max(POLL_SECONDS, quiet / 5)

        def is_quiet():
            nonlocal idle, last_active
            if server.in_flight or server.last_active != last_active:
                idle, last_active = 0.0, server.last_active
            elif not any(bot.is_working for bot in self.bots):
                idle += every
            return idle > quiet

        await until(is_quiet, timeout, every=every)

    async def _keep_pruning(self):
        while True:
            await asyncio.sleep(1)
            self.prune()
            self._server.close_idle(self.idle_limit)

"""The gateway: one session for each shard, which outlives its connection and can be resumed."""

import asyncio
import time
from enum import IntEnum
from functools import cache

import orjson
from aiohttp import WSMsgType, web

from tests.support.wire.model import shard_of
from tests.support.wire.session import Connection, Session

HEARTBEAT_INTERVAL_MS = 41_250
RESUMABLE_CODES = {4000, 4001, 4002, 4005, 4008}


class Op(IntEnum):
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class Intent(IntEnum):
    GUILDS = 1 << 0
    GUILD_MEMBERS = 1 << 1
    GUILD_MODERATION = 1 << 2
    GUILD_PRESENCES = 1 << 8
    GUILD_MESSAGES = 1 << 9
    GUILD_REACTIONS = 1 << 10
    DM_MESSAGES = 1 << 12
    DM_REACTIONS = 1 << 13
    MESSAGE_CONTENT = 1 << 15


# Each privileged intent needs one of two flags on the application.
PRIVILEGED = {Intent.GUILD_PRESENCES: 0b11 << 12, Intent.GUILD_MEMBERS: 0b11 << 14, Intent.MESSAGE_CONTENT: 0b11 << 18}


@cache
def intent_for(event, in_guild):
    if event.startswith("MESSAGE_REACTION"):
        return Intent.GUILD_REACTIONS if in_guild else Intent.DM_REACTIONS
    if event.startswith("MESSAGE"):
        return Intent.GUILD_MESSAGES if in_guild else Intent.DM_MESSAGES
    if event.startswith("GUILD_MEMBER"):
        return Intent.GUILD_MEMBERS
    if event.startswith("GUILD_BAN"):
        return Intent.GUILD_MODERATION
    return Intent.GUILDS if event.startswith(("GUILD", "CHANNEL", "THREAD")) else 0


class Gateway:
    def __init__(self, world, shard_count):
        self.shard_count = shard_count
        self.sessions = {}  # by shard
        self.earlier_sessions = []  # (shard, session): a second program's login does not end the first's
        self.logins = 0
        self.resumes = 0
        self.blocked_handshakes = 0
        self.refusal = None  # the code with which every login and resume is closed
        self._world = world
        self._connections = set()
        self._held_until = {}  # by shard

    @property
    def url(self):
        scheme = "wss" if self._world.authority else "ws"
        return f"{scheme}://127.0.0.1:{self._world.port}/"

    def all_connected(self, after_login=0):
        live = [
            each for each in self.sessions.values() if each.connection and each.is_ready and each.login > after_login
        ]
        return len(live) == self.shard_count

    def session_for(self, guild):
        return self.sessions.get(shard_of(guild.id, self.shard_count) if guild else 0)

    def dispatch(self, event, data, guild, on_sent=None):
        """Send an event about `guild`, or about a DM if it is None. Without a session it is lost."""
        if event == "INTERACTION_CREATE":
            if self._world.application.interactions_endpoint_url:
                return
        elif guild and not guild.has_bot:
            return
        for session in self._listeners(event, guild):
            session.send(event, data, on_sent)
            if self._world.weather.repeats_event():
                session.send(event, data)

    def is_wanted(self, event, guild):
        return bool(self._listeners(event, guild))

    def _listeners(self, event, guild):
        shard, intent = shard_of(guild.id, self.shard_count) if guild else 0, intent_for(event, guild is not None)
        earlier = [each for its_shard, each in self.earlier_sessions if its_shard == shard and each.connection]
        return [session for session in (self.sessions.get(shard), *earlier) if session and session.wants(intent)]

    async def drop(self, hold=0.0, resumable=True, shard=None, code=4000):
        shards = range(self.shard_count) if shard is None else [shard]
        for each in shards:
            self._held_until[each] = time.monotonic() + hold
            if not resumable:
                self.sessions.pop(each, None)
        cut = [each for each in self._connections if shard in (None, each.shard)]
        await asyncio.gather(*(connection.close(code) for connection in cut))

    async def serve(self, request):
        if ban := self._world.weather.blocked():
            self.blocked_handshakes += 1
            return web.Response(status=ban.status, body=ban.page, headers=ban.headers)
        # A connection names its shard only after the handshake, so that waits only while all shards are held.
        await asyncio.sleep(min(map(self._hold_left, range(self.shard_count))))
        socket = web.WebSocketResponse(compress=False, timeout=1)
        try:
            await socket.prepare(request)
        except ConnectionError:
            return web.Response(status=400)
        connection = Connection(socket, request.transport, self._world.weather, request.query.get("compress"))
        self._connections.add(connection)
        connection.send_op(Op.HELLO, {"heartbeat_interval": HEARTBEAT_INTERVAL_MS})
        try:
            async for received in socket:
                if received.type is WSMsgType.TEXT:
                    await self._receive(connection, orjson.loads(received.data))
        finally:
            connection.detach()
            self._connections.remove(connection)
        return socket

    async def _receive(self, connection, payload):
        op, data = payload["op"], payload["d"]
        if op == Op.HEARTBEAT:
            if connection.session and data:
                connection.session.forget_up_to(data)
            connection.send_op(Op.HEARTBEAT_ACK)
        elif op in (Op.IDENTIFY, Op.RESUME) and data["token"] != self._world.token:
            await connection.close(4004)
        elif op in (Op.IDENTIFY, Op.RESUME) and self.refusal:
            await connection.close(self.refusal)
        elif op == Op.IDENTIFY:
            await self._identify(connection, data)
        elif op == Op.RESUME:
            self._resume(connection, data["session_id"], data["seq"])

    def _hold_left(self, shard):
        return max(self._held_until.get(shard, 0) - time.monotonic(), 0)

    def _once_open(self, connection, shard, admit):
        """Call `admit` when the shard's outage ends. Heartbeats are answered meanwhile."""
        connection.shard = shard
        if wait := self._hold_left(shard):
            connection.admission = asyncio.get_running_loop().call_later(
                wait, self._once_open, connection, shard, admit
            )
        else:
            admit()

    async def _identify(self, connection, data):
        shard, count = data.get("shard", (0, 1))
        if count != self.shard_count or not 0 <= shard < count:
            await connection.close(4010)
            return
        flags = self._world.application.flags
        if any(data["intents"] & intent and not flags & needed for intent, needed in PRIVILEGED.items()):
            await connection.close(4014)
            return
        self._once_open(connection, shard, lambda: self._log_in(connection, shard, data["intents"]))

    def _log_in(self, connection, shard, intents):
        self.logins += 1
        if (earlier := self.sessions.get(shard)) and earlier.connection:
            self.earlier_sessions.append((shard, earlier))
        session = self.sessions[shard] = Session(self.logins, intents)
        session.attach(connection)
        guilds = [each for each in self._world.guilds if each.has_bot and self.session_for(each) is session]
        ready = {
            "v": 10,
            "user": self._world.bot.json(),
            "application": {"id": str(self._world.bot.id), "flags": self._world.application.flags},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shard_count],
        }
        session.send("READY", ready, session.note_ready)
        if session.wants(Intent.GUILDS):
            for guild in guilds:
                session.send("GUILD_CREATE", guild.json() | {"unavailable": False})

    def _resume(self, connection, session_id, sequence):
        shard = next((shard for shard, each in self.sessions.items() if each.id == session_id), None)
        self._once_open(connection, shard, lambda: self._replay(connection, self.sessions.get(shard), sequence))

    def _replay(self, connection, session, sequence):
        if session is None or not 0 <= session.sequence - sequence <= len(session.replay):
            connection.send_op(Op.INVALID_SESSION, False)
            return
        self.resumes += 1
        session.attach(connection)
        session.forget_up_to(sequence)
        for frame in session.replay:
            connection.send(frame)
        session.send("RESUMED", {})

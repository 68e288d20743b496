"""A shard's session on the gateway, and the websocket that carries it for a time."""

import asyncio
import struct
import time
import zlib
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import orjson

TEXT, BINARY = 0x81, 0x82  # the first byte of a whole websocket frame
REPLAY_LIMIT = 10_000  # events; a resume from further back is refused


class Frame(NamedTuple):
    data: bytes
    on_sent: Callable | None = None


class Connection:
    """A websocket whose frames leave in order, each after half a round trip."""

    def __init__(self, socket, transport, weather, compression):
        self.socket = socket
        self.session = None
        self.shard = None
        self.admission = None  # the timer of a login or resume that waits for an outage to end
        self._weather = weather
        self._compressor = zlib.compressobj(1) if compression == "zlib-stream" else None
        self._transport = transport
        self._loop = asyncio.get_running_loop()
        self._outbox = deque()  # None once it is detached
        self._last_due = 0.0

    def send(self, frame):
        if self._outbox is not None:
            now = time.monotonic()
            self._last_due = max(self._last_due, now + self._weather.round_trip() / 2)
            self._outbox.append(frame)
            self._loop.call_later(self._last_due - now, self._write_next)

    def send_op(self, op, data=None):
        self.send(Frame(orjson.dumps({"op": op, "d": data})))

    def detach(self):
        self._outbox = None
        if self.admission:
            self.admission.cancel()
        if self.session and self.session.connection is self:
            self.session.connection = None

    async def close(self, code):
        self.detach()
        await self.socket.close(code=code)

    def _write_next(self):
        if not self._outbox or self._transport.is_closing():
            return
        data, on_sent = self._outbox.popleft()
        if zipper := self._compressor:
            data = zipper.compress(data) + zipper.flush(zlib.Z_SYNC_FLUSH)
        if on_sent:
            on_sent()
        self._transport.write(_frame_head(BINARY if zipper else TEXT, len(data)) + data)


def _frame_head(kind, size):
    if size < 126:
        return struct.pack("!BB", kind, size)
    return struct.pack("!BBH", kind, 126, size) if size < 1 << 16 else struct.pack("!BBQ", kind, 127, size)


class Session:
    def __init__(self, login, intents):
        self.login = login
        self.id = f"session-{login}"
        self.intents = intents
        self.connection = None
        self.is_ready = False  # READY has left
        self.sequence = 0
        self.replay = deque(maxlen=REPLAY_LIMIT)

    def attach(self, connection):
        self.connection, connection.session = connection, self

    def note_ready(self):
        self.is_ready = True

    def wants(self, intent):
        return self.intents & intent == intent

    def send(self, event, data, on_sent=None):
        self.sequence += 1
        frame = Frame(b'{"op":0,"t":"%s","s":%d,"d":%s}' % (event.encode(), self.sequence, orjson.dumps(data)), on_sent)
        self.replay.append(frame)
        if self.connection:
            self.connection.send(frame)

    def forget_up_to(self, sequence):
        while len(self.replay) > max(self.sequence - sequence, 0):
            self.replay.popleft()

"""A shard's session on the gateway, and the websocket that carries it for a time."""

import asyncio
import time
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import orjson

REPLAY_LIMIT = 10_000  # events; a resume from further back is refused


class Frame(NamedTuple):
    data: bytes
    on_sent: Callable | None = None


class Connection:
    """A websocket whose frames leave in order, each after half a round trip."""

    def __init__(self, socket, weather, compression):
        self.socket = socket
        self.session = None
        self.shard = None
        self.admission = None  # the timer of a login or resume that waits for an outage to end
        self._weather = weather
        self._compressor = zlib.compressobj(1) if compression == "zlib-stream" else None
        self._outbox = asyncio.Queue()
        self._writer = asyncio.create_task(self._write())

    def send(self, frame):
        self._outbox.put_nowait((time.monotonic() + self._weather.round_trip() / 2, frame))

    def send_op(self, op, data=None):
        self.send(Frame(orjson.dumps({"op": op, "d": data})))

    def detach(self):
        self._writer.cancel()
        if self.admission:
            self.admission.cancel()
        if self.session and self.session.connection is self:
            self.session.connection = None

    async def close(self, code):
        self.detach()
        await self.socket.close(code=code)

    async def _write(self):
        with suppress(ConnectionError):
            while True:
                due, frame = await self._outbox.get()
                if (wait := due - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                if frame.on_sent:
                    frame.on_sent()
                if zipper := self._compressor:
                    await self.socket.send_bytes(zipper.compress(frame.data) + zipper.flush(zlib.Z_SYNC_FLUSH))
                else:
                    await self.socket.send_str(frame.data.decode())


class Session:
    def __init__(self, login, intents):
        self.login = login
        self.id = f"session-{login}"
        self.intents = intents
        self.connection = None
        self.sequence = 0
        self.replay = deque(maxlen=REPLAY_LIMIT)

    def attach(self, connection):
        self.connection, connection.session = connection, self

    def wants(self, intent):
        return self.intents & intent == intent

    def send(self, event, data, on_sent=None):
        self.sequence += 1
        frame = Frame(orjson.dumps({"op": 0, "t": event, "s": self.sequence, "d": data}), on_sent)
        self.replay.append(frame)
        if self.connection:
            self.connection.send(frame)

    def forget_up_to(self, sequence):
        while len(self.replay) > max(self.sequence - sequence, 0):
            self.replay.popleft()

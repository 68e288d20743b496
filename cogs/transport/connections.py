"""Kept-alive connections for the thousands of small requests a second that go by a token.

They stand in for the part of aiohttp's session that discord.py's webhook adapter uses, at a fifth of its CPU. Uploads
and proxies are left to aiohttp.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, TypeAlias, cast
from urllib.parse import urlencode

import aiohttp
import httptools
import msgspec
from multidict import CIMultiDict
from yarl import URL

PATIENCE = 20  # seconds for a connection, and again for a reply
_JSON = "Content-Type: application/json\r\n"


class Reply:
    def __init__(self) -> None:
        self.status, self.reason, self.body = 0, "", b""
        self.headers: CIMultiDict[str] = CIMultiDict()

    async def text(self, encoding: str) -> str:
        return self.body.decode(encoding, "replace")

    async def json(self, **_: object) -> Any:
        return msgspec.json.decode(self.body) if self.body else None


Response: TypeAlias = Reply | aiohttp.ClientResponse


class _Connection(asyncio.Protocol):
    """One request at a time. The `on_` methods are httptools' callbacks."""

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._reply, self._loop = Reply(), asyncio.get_running_loop()
        self._waiter: asyncio.Future[Reply] | None = None
        self.idle_since = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    async def exchange(self, request: bytes) -> Reply:
        self._waiter = self._loop.create_future()
        timer = self._loop.call_later(PATIENCE, self._fail, TimeoutError())
        self.transport.write(request)
        try:
            return await self._waiter
        except asyncio.CancelledError:
            self.transport.abort()  # or its reply would pass for the next request's
            raise
        finally:
            timer.cancel()
            self._waiter, self.idle_since = None, self._loop.time()

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError:
            self._fail(ConnectionError("The reply is not HTTP"))

    def connection_lost(self, error: Exception | None) -> None:
        self._fail(ConnectionResetError("The connection was closed"))

    def on_header(self, name: bytes, value: bytes) -> None:
        self._reply.headers.add(name.decode("latin-1"), value.decode("latin-1"))

    def on_body(self, part: bytes) -> None:
        self._reply.body += part

    def on_message_complete(self) -> None:
        reply, self._reply = self._reply, Reply()
        reply.status = self._parser.get_status_code()
        if self._waiter is None or not self._parser.should_keep_alive():
            self.transport.close()
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(reply)

    def _fail(self, error: OSError) -> None:
        self.transport.abort()
        if self._waiter and not self._waiter.done():
            self._waiter.set_exception(error)


class Connections:
    """To one host. `check` sees each reply first, like aiohttp's `raise_for_status`."""

    def __init__(self, user_agent: str, kept_open: float, check: Callable[[Reply], Awaitable[None]]) -> None:
        self._user_agent, self._kept_open, self._check = user_agent, kept_open, check
        self._idle: list[_Connection] = []  # the latest on top, so that the spare ones run out

    @asynccontextmanager
    async def request(
        self, method: str, url: str, *, data: str | None, params: Mapping[str, str] | None = None, **_: object
    ) -> AsyncIterator[Reply]:
        """`data` is JSON."""
        scheme, _slash, host, path = url.split("/", 3)
        body, query = (data or "").encode(), f"?{urlencode(params)}" if params else ""
        head = (
            f"{method} /{path}{query} HTTP/1.1\r\nHost: {host}\r\nUser-Agent: {self._user_agent}\r\n"
            f"{_JSON if body else ''}Content-Length: {len(body)}\r\n\r\n"
        )
        connection = self._take() or await _connect(URL(f"{scheme}//{host}"))
        reply = await connection.exchange(head.encode() + body)
        self._idle.append(connection)
        await self._check(reply)
        yield reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.abort()

    def _take(self) -> _Connection | None:
        idle, too_old = self._idle, asyncio.get_running_loop().time() - self._kept_open
        while idle and idle[0].idle_since < too_old:
            idle.pop(0).transport.abort()
        while idle and idle[-1].transport.is_closing():
            idle.pop()
        return idle.pop() if idle else None


async def _connect(origin: URL) -> _Connection:
    loop, tls = asyncio.get_running_loop(), _tls() if origin.scheme == "https" else None
    async with asyncio.timeout(PATIENCE):
        return (await loop.create_connection(_Connection, origin.host or "", origin.port or 0, ssl=tls))[1]


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()

"""HTTP/1.1 on one connection, at a fraction of the cost of aiohttp's server."""

import asyncio
import time
from email.parser import HeaderParser
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import parse_qsl

import httptools
import orjson

_STATUS_LINES = {status.value: f"HTTP/1.1 {status.value} {status.phrase}\r\n" for status in HTTPStatus}


class Received(NamedTuple):
    method: str
    target: str
    headers: dict  # bytes to bytes, with the names in lower case
    content: bytes

    def header(self, name):
        return self.headers.get(name, b"").decode("latin-1")

    def body(self):
        """Its JSON, and its files, each as (field, file name, content)."""
        kind = self.headers.get(b"content-type", b"")
        if kind.startswith(b"application/x-www-form"):
            return orjson.loads(dict(parse_qsl(self.content.decode())).get("payload_json", "{}")), []
        if not kind.startswith(b"multipart/"):
            return orjson.loads(self.content or b"{}"), []
        boundary = HeaderParser().parsestr(f"Content-Type: {kind.decode()}").get_boundary()
        payload, files = b"{}", []
        for part in (b"\r\n" + self.content).split(f"\r\n--{boundary}".encode())[1:-1]:
            head, _, content = part.partition(b"\r\n\r\n")
            head = HeaderParser().parsestr(head.decode().lstrip())
            field = head.get_param("name", header="Content-Disposition")
            if name := head.get_filename():
                files.append((field, name, content))
            elif field == "payload_json":
                payload = content
        return orjson.loads(payload), files


class HttpConnection(asyncio.Protocol):
    """It gives each request to `server.receive`, and itself to aiohttp when a websocket is asked for."""

    def __init__(self, server):
        self.number = 0
        self.idle_since = time.monotonic()  # None while a request is being served
        self.transport = None
        self._server = server
        self._parser = httptools.HttpRequestParser(self)
        self._target, self._headers, self._chunks = b"", {}, []
        self._keep_alive = True

    def connection_made(self, transport):
        self.transport = transport
        self.number = self._server.admit(self)

    def connection_lost(self, _):
        self._server.connections.discard(self)
        self._parser = None

    def data_received(self, data):
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserUpgrade:
            self._hand_over()
        except httptools.HttpParserError:
            self._keep_alive = False
            self.respond(400, {}, b"")

    def respond(self, status, headers, content):
        self.idle_since = time.monotonic()
        if self.transport.is_closing():
            return
        if status != 204:
            headers["Content-Length"] = len(content)
        if not self._keep_alive:
            headers["Connection"] = "close"
        lines = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
        self.transport.write(f"{_STATUS_LINES[status]}{lines}\r\n".encode() + content)
        if not self._keep_alive:
            self.transport.close()

    def _hand_over(self):
        self.connection_lost(None)
        websocket = self._server.websocket_protocol()
        self.transport.set_protocol(websocket)
        websocket.connection_made(self.transport)
        lines = [b"GET %s HTTP/1.1" % self._target, *map(b": ".join, self._headers.items()), b"", b""]
        websocket.data_received(b"\r\n".join(lines))

    # What the parser calls.

    def on_url(self, piece):
        self._target += piece

    def on_header(self, name, value):
        self._headers[name.lower()] = value

    def on_body(self, chunk):
        self._chunks.append(chunk)

    def on_message_complete(self):
        parser = self._parser
        if parser.should_upgrade():
            return
        received = Received(parser.get_method().decode(), self._target.decode(), self._headers, b"".join(self._chunks))
        self._target, self._headers, self._chunks = b"", {}, []
        self._keep_alive, self.idle_since = parser.should_keep_alive(), None
        self._server.receive(self, received)

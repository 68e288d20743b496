"""An HTTP proxy on loopback that leads to the wire and nowhere else."""

import asyncio
from base64 import b64encode
from contextlib import closing, suppress
from urllib.parse import urlsplit

END_OF_HEAD = b"\r\n\r\n"


class Proxy:
    """Use it as an async context manager, and give `env` to the bot."""

    def __init__(self, wire, login=None):
        """With `login`, as "user:password", it serves nobody else."""
        self.url = None
        self._login = login and f"Proxy-Authorization: Basic {b64encode(login.encode()).decode()}"
        self.requests = []  # of REST, each as (method, path)
        self.websockets = 0
        self.refused = []  # the addresses asked for that were not the wire's
        self._wire = wire
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    @property
    def env(self):
        return {"HTTP_PROXY": self.url, "HTTPS_PROXY": self.url}

    def _accept(self, reader, writer):
        task = asyncio.create_task(self._serve(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, reader, writer):
        with closing(writer), suppress(ConnectionError, asyncio.IncompleteReadError):
            method, target, headers = await _read_head(reader)
            if self._login and self._login not in headers:
                writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0" + END_OF_HEAD)
                return
            address = target if method == "CONNECT" else urlsplit(target).netloc
            if address != f"127.0.0.1:{self._wire.port}":
                self.refused.append(address)
                writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0" + END_OF_HEAD)
                return
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 200 OK" + END_OF_HEAD)
                method, target, headers = await _read_head(reader)
            head = self._passed_on(method, urlsplit(target), headers)
            wire_reader, wire_writer = await asyncio.open_connection("127.0.0.1", self._wire.port)
            with closing(wire_writer):
                wire_writer.write(head)
                await asyncio.gather(_copy(reader, wire_writer), _copy(wire_reader, writer))

    def _passed_on(self, method, url, headers):
        """Count a request, and return its head as the wire is to get it."""
        if any(line.lower() == "upgrade: websocket" for line in headers):
            self.websockets += 1
        else:
            self.requests.append((method, url.path))
            # With one request to a connection, nothing after the head has to be parsed.
            headers = [line for line in headers if not line.lower().startswith("connection:")] + ["Connection: close"]
        target = url._replace(scheme="", netloc="").geturl()
        return "\r\n".join([f"{method} {target} HTTP/1.1", *headers]).encode("latin-1") + END_OF_HEAD


async def _read_head(reader):
    first, *headers = (await reader.readuntil(END_OF_HEAD)).removesuffix(END_OF_HEAD).decode("latin-1").split("\r\n")
    method, target, _ = first.split()
    return method, target, headers


async def _copy(reader, writer):
    with closing(writer), suppress(ConnectionError):
        while chunk := await reader.read(1 << 16):
            writer.write(chunk)
            await writer.drain()

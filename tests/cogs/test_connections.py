"""The kept-alive connections, over TLS, against servers that misbehave."""

import asyncio
import ssl
from contextlib import asynccontextmanager

import pytest
import trustme
from aiohttp import web

from cogs.transport import connections
from cogs.transport.connections import Connections

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"


@pytest.fixture
async def pool():
    async def accept(_):
        pass

    pool = Connections("Dimnjak", 90, accept)
    yield pool
    pool.close()


async def send(pool, url, data=None, **options):
    async with pool.request("POST", url, data=data, **options) as reply:
        return reply


@asynccontextmanager
async def scripted(*replies):
    """Each request gets the next reply. None closes the connection. Yields the URL, and a list of the connections."""
    script, opened = iter(replies), []

    async def serve(reader, writer):
        opened.append(writer)
        while await reader.read(4096) and (reply := next(script)) is not None:
            writer.write(reply)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", opened
        for writer in opened:
            writer.close()


async def test_tls_is_verified_and_a_chunked_reply_arrives_whole(pool, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)

    async def echo(request):
        reply = web.json_response({"got": await request.json(), "query": dict(request.query)}, headers={"Via": "x"})
        reply.enable_chunked_encoding()
        return reply

    await (runner := web.ServerRunner(web.Server(echo))).setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
    url, words = f"https://127.0.0.1:{runner.addresses[0][1]}/api", "Odžačar " * 20_000
    monkeypatch.setattr(connections, "_tls", connections._tls.__wrapped__)
    with pytest.raises(ssl.SSLCertVerificationError):
        await send(pool, url)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    reply = await send(pool, url, f'"{words}"', params={"with_response": "1"})
    assert (await reply.json(), reply.headers["via"]) == ({"got": words, "query": {"with_response": "1"}}, "x")
    pool.close()
    await runner.cleanup()


async def test_a_connection_is_used_again_until_the_server_ends_it(pool):
    last = b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n"
    async with scripted(OK, last, OK) as (url, opened):
        assert [((await send(pool, url)).status, len(opened)) for _ in range(3)] == [(200, 1), (204, 1), (200, 2)]


@pytest.mark.parametrize("fault", [None, b"<html>Bad gateway", OK[:-1]], ids=["closed", "no HTTP", "silent"])
async def test_a_failure_is_an_os_error_and_spoils_no_later_request(pool, fault, monkeypatch):
    async with scripted(fault, OK) as (url, _):
        with monkeypatch.context() as hurried, pytest.raises(OSError):
            hurried.setattr(connections, "PATIENCE", 1)
            await send(pool, url)
        assert (await send(pool, url)).body == b"{}"


async def test_the_reply_to_an_abandoned_request_reaches_no_other(pool):
    async with scripted(b"", OK) as (url, opened):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(send(pool, url), 0.5)
        opened[0].write(OK.replace(b"200 OK", b"404 Not Found"))
        assert ((await send(pool, url)).status, len(opened)) == (200, 2)

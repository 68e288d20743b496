"""Each reason for not reaching Discord is named, and exit code 2 means that starting again cannot help."""

import asyncio
import logging
import shutil
import ssl
import subprocess
from contextlib import asynccontextmanager

import pytest

from cogs.host.logs import RedactingFormatter
from tests.support.hosts import ODD_HOST, closed_port, outcome, starting
from tests.support.wire import BotProcess, Proxy, Wire, until


@pytest.mark.parametrize(
    ("close_code", "exit_code", "cause"),
    [
        (4004, 2, "rejected DISCORD_TOKEN"),
        (4010, 1, "number of shards"),
        (4011, 1, "number of shards"),
        (4012, 2, "API version"),
        (4013, 2, "the intents"),
        (4014, 2, "as privileged"),
    ],
)
async def test_the_gateway_closes_at_start(wire, tmp_path, close_code, exit_code, cause):
    await wire.close_gateway(close_code, lasting=True)
    code, said = await outcome(wire, tmp_path)
    assert (code, cause in said) == (exit_code, True), said


async def test_the_token_is_reset_while_the_bot_runs(wire, tmp_path):
    async with BotProcess(wire, tmp_path) as bot:
        await wire.close_gateway(4004, lasting=True)
        assert await bot.wait_exit() == 2
    assert "rejected DISCORD_TOKEN" in bot.output
    assert "Traceback" not in bot.output


async def test_a_stop_does_not_wait_for_the_gateway_to_return(wire, tmp_path):
    async with BotProcess(wire, tmp_path) as bot:
        await wire.drop_gateway(hold=600)
        await wire.settle(1)
        assert await bot.terminate() == 0


async def test_no_network(wire, tmp_path):
    with closed_port() as port:
        code, said = await outcome(wire, tmp_path, ODD_HOST, env={"DISCORD_AT": f"http://127.0.0.1:{port}"})
    assert (code, said) == (1, "Cannot connect to 127.0.0.1: Connection refused. Check the network.")


async def test_no_dns(wire, tmp_path):
    env = {"DISCORD_AT": f"http://localhost:{wire.port}", "NO_DNS": 1}
    code, said = await outcome(wire, tmp_path, ODD_HOST, env=env)
    assert (code, "Cannot look up the name localhost" in said) == (1, True), said


@pytest.mark.parametrize("path", ["/users/@me", "/gateway/bot"])
async def test_discord_is_down(wire, tmp_path, path):
    wire.weather.fail("GET", path, 503)
    code, said = await outcome(wire, tmp_path)
    assert (code, "Discord is having trouble (HTTP 503)" in said) == (1, True), said


@asynccontextmanager
async def tls_server(folder):
    """Its port, and its self-signed certificate for `localhost`."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0, ssl=context) as server:
        yield server.sockets[0].getsockname()[1], certificate


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_certificates(wire, tmp_path):
    async with tls_server(tmp_path) as (port, certificate):
        nowhere = tmp_path / "missing"
        for host, roots, exit_code, cause in (
            ("localhost", {"SSL_CERT_FILE": nowhere, "SSL_CERT_DIR": nowhere}, 2, "Install the root certificates"),
            ("localhost", {}, 2, "set SSL_CERT_FILE"),
            ("127.0.0.1", {"SSL_CERT_FILE": certificate}, 1, "Another server answered"),
        ):
            code, said = await outcome(wire, tmp_path, ODD_HOST, env={"DISCORD_AT": f"https://{host}:{port}"} | roots)
            assert (code, cause in said) == (exit_code, True), said


@pytest.mark.parametrize("begins_after", [None, "/users/@me", "/applications/@me", "/gateway/bot"])
async def test_a_ban_at_start_is_waited_out(tmp_path, begins_after):
    async with Wire(movable_time=True, rate_limits=False) as wire:
        refused = []

        def watch(request):
            if request.status == 429 and request.path.endswith(("/@me", "/gateway/bot")):
                refused.append(request.path)
            if begins_after and request.path.endswith(begins_after) and not wire.clock.ahead and request.status == 200:
                wire.weather.block(3600)

        wire.on_request.append(watch)
        if not begins_after:
            wire.weather.block(3600)
        async with starting(wire, tmp_path) as bot:
            await until(lambda: "banned this IP address" in bot.output, 60)
            await wire.pass_time(3500, step=500)
            assert (bot.exit_code, len(refused) + wire.gateway.blocked_handshakes) == (None, 1)
            await wire.pass_time(120, step=20, quiet=0.05)
            await bot.wait_connected()
        assert "Traceback" not in bot.output and "Unclosed" not in bot.output, bot.output


async def test_a_stop_does_not_wait_for_a_ban(wire, tmp_path):
    wire.weather.block(3600)
    async with starting(wire, tmp_path) as bot:
        await until(lambda: "Waiting 3" in bot.output, 60)
        assert await bot.terminate() == 0


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "https_proxy", ".env"])
async def test_requests_and_the_gateway_go_through_a_proxy(wire, tmp_path, variable):
    async with Proxy(wire, login="ana:se/cret@1") as proxy:
        url = proxy.url.replace("//", "//ana:se%2Fcret%401@")
        if variable == ".env":
            (tmp_path / ".env").write_text(f"HTTPS_PROXY={url.removeprefix('http://')}")
        async with BotProcess(wire, tmp_path, env={} if variable == ".env" else {variable: url}) as bot:
            await until(lambda: len(wire.emojis) == 52, 60)
            channel = wire.add_channel(wire.add_guild())
            assert (await wire.add_user("Ana").command(channel, "dimnjak new")).message  # sent by its token
            await wire.settle()
            assert (len(proxy.requests), proxy.websockets) == (wire.counts.requests, 1)
    assert "cret" not in bot.output


@pytest.mark.parametrize("exceptions", ["*", "localhost, .discord.com"])
async def test_no_proxy(wire, tmp_path, exceptions):
    async with Proxy(wire) as proxy, BotProcess(wire, tmp_path, env=proxy.env | {"NO_PROXY": exceptions}):
        assert (proxy.requests, proxy.websockets) == ([], 0)


async def test_a_bad_proxy(wire, tmp_path):
    with closed_port() as port:
        async with Proxy(wire, login="ana:secret") as proxy:
            address, tunnelled = proxy.url.removeprefix("http://"), f"https://127.0.0.1:{port}"
            for url, discord_at, exit_code, cause in (
                (f"http://ana:secret@127.0.0.1:{port}", None, 1, f"Cannot reach the proxy at 127.0.0.1:{port}"),
                (f"http://ana:secret2@{address}", tunnelled, 2, "refused the login"),
                (f"http://ana:secret@{address}", tunnelled, 2, "did not connect to Discord (HTTP 403)"),
                (f"socks5://ana:secret@{address}", None, 2, "SOCKS is not supported"),
                (f"http://ana:1#secret@{address}", None, 2, "percent-encoded"),
            ):
                code, said = await outcome(wire, tmp_path, ODD_HOST, env={"HTTPS_PROXY": url, "DISCORD_AT": discord_at})
                assert (code, cause in said) == (exit_code, True), said
                assert "secret" not in (tmp_path / "output.log").read_text()


def test_the_log_hides_a_proxys_password():
    text = "http://ana:sec@ret@proxy:1 BasicAuth(login='ana', password='secret') 'Basic c2VjcmV0=='"
    line = RedactingFormatter("token").format(logging.makeLogRecord({"msg": text}))
    assert line.endswith("http://[hidden]@proxy:1 BasicAuth([hidden]) 'Basic [hidden]'")

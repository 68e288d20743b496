"""The proxy in front of the wire."""

import aiohttp

from tests.support.wire import BotProcess, Proxy, Wire, until
from tests.support.wire.samples import TINY_BOT


async def test_all_of_a_bots_traffic_passes_through(wire, tmp_path):
    async with Proxy(wire) as proxy, BotProcess(wire, tmp_path, TINY_BOT, env=proxy.env):
        ana = wire.add_user("ana")
        await ana.command(wire.add_channel(), "tiny greet", who=ana, word="zdravo")
        (letter,) = await until(lambda: ana.dm.messages)
        assert letter.files == {"card.png": b"\x00card"}
        assert (len(proxy.requests), proxy.websockets) == (wire.counts.requests, 1)


async def test_it_leads_to_no_other_server(wire):
    async with (
        Wire() as other,
        Proxy(wire) as proxy,
        aiohttp.ClientSession() as session,
        session.get(f"http://127.0.0.1:{other.port}/api/v10/users/@me", proxy=proxy.url) as got,
    ):
        assert (got.status, proxy.refused, other.counts.requests) == (403, [f"127.0.0.1:{other.port}"], 0)

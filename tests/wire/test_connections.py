"""TCP connections, and the route that needs no authorisation."""

import aiohttp

from tests.support.wire import Rule, until


async def test_a_connection_is_kept_until_it_has_been_idle_too_long(wire, api):
    carried_by = []
    wire.on_request.append(lambda request: carried_by.append(request.connection))
    await api("GET", "/users/@me")
    await api("GET", "/users/@me")
    wire.idle_limit = 0
    await until(lambda: not wire.open_connections)
    await api("GET", "/users/@me")
    assert (carried_by, wire.counts.connections) == ([1, 1, 2], 2)


async def test_the_gateways_address_is_free_to_ask_for_and_limited_by_address(wire, api):
    wire.limits.enabled, wire.limits.rules["global"] = True, Rule(1, 1000)
    url = f"http://127.0.0.1:{wire.port}/api/v10/gateway"
    async with aiohttp.ClientSession(headers={"User-Agent": "DiscordBot (tests, 1)"}) as session:
        async with session.get(url) as got:
            assert await got.json() == {"url": wire.gateway.url}
        async with session.get(url) as got:
            assert got.status == 429
    assert wire.counts.under_global_limit == 0
    assert [(await api("GET", "/gateway")).status for _ in range(2)] == [200, 429]

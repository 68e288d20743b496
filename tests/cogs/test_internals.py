"""What cogs/transport/internals.py uses of discord.py. If one of these fails after an upgrade, mend that file."""

import inspect
import re
from pathlib import Path

import discord
from discord.http import HTTPClient, Route
from discord.webhook.async_ import async_context

ROOT = Path(__file__).parents[2]


def parameters(function):
    return set(inspect.signature(function).parameters)


def test_the_two_transports_take_what_they_are_given():
    assert parameters(async_context.get().request) >= {"route", "session", "payload", "multipart", "files", "params"}
    assert parameters(HTTPClient.request) >= {"route", "kwargs"}
    route = Route("POST", "/webhooks/{webhook_id}/{webhook_token}", webhook_id=1, webhook_token="t")
    assert (route.webhook_id, route.webhook_token, route.url.endswith("/1/t")) == (1, "t", True)


def test_the_adapter_queues_requests_by_their_routes_id_and_token():
    assert "bucket = (route.webhook_id, route.webhook_token)" in inspect.getsource(async_context.get().request)


def test_an_interaction_can_be_marked_as_answered():
    response = discord.InteractionResponse(None)
    response._response_type = discord.InteractionResponseType.channel_message
    assert response.is_done()
    assert "_parent" in response.__slots__


def test_the_sweep_of_rate_limits_can_be_replaced():
    assert "self._try_clear_expired_ratelimits()" in inspect.getsource(HTTPClient.get_ratelimit)


def test_the_gateway_parsers_can_be_replaced():
    client = discord.Client(intents=discord.Intents.none())
    assert {"INTERACTION_CREATE", "MESSAGE_UPDATE"} <= client._connection.parsers.keys()


def test_no_other_file_reaches_into_discord_py():
    inside = re.compile(r"discord\.(http|webhook|gateway|state)\b|\.http\.|\._(connection|response_type|state)\b")
    files = [path for path in (ROOT / "cogs").rglob("*.py") if inside.search(path.read_text("utf-8"))]
    assert [path.name for path in files] == ["internals.py"]

"""All that is used of discord.py beyond its documented interface."""

from itertools import count
from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context

Json = dict[str, Any]
SWEEP_EVERY = 200


async def request_as_bot(client: discord.Client, method: str, path: str, values: Json, **content: Any) -> Any:
    """`content` is passed on to aiohttp."""
    return await client.http.request(Route(method, path, **values), **content)


async def request_by_token(session: Any, method: str, path: str, owner: int | None, token: str, **content: Any) -> Any:
    """`path` has two places, for the id of the interaction or application and for the token.

    `session` is aiohttp's, or `Connections`.
    """
    route = Route(method, path.format("{webhook_id}", "{webhook_token}"), webhook_id=owner, webhook_token=token)
    return await async_context.get().request(route, session, **content)


async def request_unqueued(
    client: discord.Client, session: aiohttp.ClientSession, method: str, path: str, values: Json, body: Json
) -> Any:
    """As the bot, but outside its client's buckets, which hold back the reply that uses up a limit until it resets."""
    route, token = Route(method, path, **values), client.http.token
    return await async_context.get().request(route, session, payload=body, auth_token=token, **proxy_of(client))


async def request_anonymously(client: discord.Client, session: Any, path: str) -> Any:
    return await async_context.get().request(Route("GET", path), session, **proxy_of(client))


def user_agent(client: discord.Client) -> str:
    return client.http.user_agent


def proxy_of(client: discord.Client) -> Json:
    return {"proxy": client.http.proxy, "proxy_auth": client.http.proxy_auth}


def mark_answered(interaction: discord.Interaction, kind: discord.InteractionResponseType) -> None:
    """Or discord.py would answer an autocomplete again."""
    response: Any = interaction.response
    response._response_type = kind
    response._parent = None  # a cycle, which would leave every interaction to the garbage collector


def skip_own_screens(client: discord.Client) -> None:
    """Discord sends the bot's screens back with every edit and click, and nothing here reads them."""
    parsers = client._connection.parsers
    parse_interaction = parsers["INTERACTION_CREATE"]

    def parse_without_components(event: Json) -> None:
        parse_interaction(event | {"message": event["message"] | {"components": []}} if "message" in event else event)

    parsers["INTERACTION_CREATE"] = parse_without_components
    parsers["MESSAGE_UPDATE"] = lambda _: None


def sweep_buckets_seldom(client: discord.Client) -> None:
    """discord.py goes through all its rate limits for each new channel, and here they number ten thousand."""
    http: Any = client.http
    sweep, calls = http._try_clear_expired_ratelimits, count(1)
    http._try_clear_expired_ratelimits = lambda: next(calls) % SWEEP_EVERY or sweep()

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


async def request_by_token(
    session: aiohttp.ClientSession, method: str, path: str, owner: int | None, token: str, **content: Any
) -> Any:
    """`path` has two places, for the id of the interaction or application and for the token."""
    route = Route(method, path.format("{owner}", "{webhook_token}"), owner=owner, webhook_token=token)
    # The adapter sends requests with the same id and token one at a time, and a repeat must not wait for the first.
    route.webhook_id = id(session)
    return await async_context.get().request(route, session, **content)


async def post_unqueued(
    client: discord.Client, session: aiohttp.ClientSession, path: str, channel_id: int, body: Json
) -> Any:
    """As the bot, but outside its client's buckets, which hold back the reply that uses up a limit until it resets."""
    route = Route("POST", path, channel_id=channel_id)
    route.webhook_id = channel_id  # so that only those to the same channel wait for each other
    token = client.http.token
    return await async_context.get().request(route, session, payload=body, auth_token=token, **proxy_of(client))


async def request_anonymously(client: discord.Client, session: aiohttp.ClientSession, path: str) -> Any:
    return await async_context.get().request(Route("GET", path), session, **proxy_of(client))


def user_agent(client: discord.Client) -> str:
    return client.http.user_agent


def proxy_of(client: discord.Client) -> Json:
    return {"proxy": client.http.proxy, "proxy_auth": client.http.proxy_auth}


def mark_answered(interaction: discord.Interaction, kind: discord.InteractionResponseType | None) -> None:
    """Without this, discord.py would answer an autocomplete again. None marks it as unanswered."""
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
    sweep = http._try_clear_expired_ratelimits
    calls = count(1)

    def sweep_now_and_then() -> None:
        if next(calls) % SWEEP_EVERY == 0:
            sweep()

    http._try_clear_expired_ratelimits = sweep_now_and_then

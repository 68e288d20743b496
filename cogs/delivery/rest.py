"""Screens as requests to Discord, sent through discord.py's two transports."""

import asyncio
from io import BytesIO
from typing import Any

import aiohttp
import discord
import msgspec
from discord.http import Route
from discord.webhook.async_ import async_context
from msgspec import Struct

from cogs.screens.parts import Screen

EPHEMERAL = 1 << 6
SILENT = 1 << 12
COMPONENTS_V2 = 1 << 15
UNKNOWN_MESSAGE = 10008
TOKEN_SECONDS = 15 * 60 - 30  # less a margin for a slow request


class ServerFault(Exception):
    """Discord answered 5xx."""


FAILURES = (discord.HTTPException, ServerFault, aiohttp.ClientError, OSError, asyncio.TimeoutError)


def is_passing(error: Exception) -> bool:
    """Whether the same request may succeed later."""
    return not isinstance(error, discord.HTTPException) or error.status == 429 or error.status >= 500


def code_of(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def describe(error: Exception) -> str:
    """For the log. The text of a network error can hold a URL, and with it a token."""
    if isinstance(error, discord.HTTPException):
        return f"{error.status} (code {error.code}) {error.text}"
    return type(error).__name__


class Token(Struct, frozen=True):
    """An interaction's token. Requests made with it are outside the global limit."""

    value: str
    until: float


class Place(Struct, omit_defaults=True):
    """Where a message is, and the token that can edit it."""

    channel_id: int
    message_id: int  # 0 while only the token knows it
    token: Token | None = None
    original: bool = False  # the token calls it @original
    ephemeral: bool = False
    reactions: int = 0  # how many the bot has added


def message(screen: Screen, flags: int = 0) -> dict[str, Any]:
    mentions = {"parse": [], "users": [str(user_id) for user_id in screen.pings]}
    if screen.pings:
        # A phone's notification previews plain content only.
        return {
            "content": screen.parts[0]["content"],
            "components": screen.parts[1:],
            "allowed_mentions": mentions,
        }
    return {"components": screen.parts, "flags": COMPONENTS_V2 | flags, "allowed_mentions": mentions}


async def _fail_fast(response: aiohttp.ClientResponse) -> None:
    # discord.py would sleep 1 s and then 3 s, past an answer's deadline, and then resend an outdated screen.
    if response.status >= 500:
        response.release()
        raise ServerFault(response.status)


class Rest:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=20),
            raise_for_status=_fail_fast,
        )

    async def close(self) -> None:
        await self._session.close()

    async def callback(
        self, interaction: discord.Interaction[Any], body: dict[str, Any], screen: Screen | None = None
    ) -> Any:
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
        creates = body["type"] == discord.InteractionResponseType.channel_message.value
        return await self._exempt(route, body, screen, {"with_response": "1"} if creates else None)

    async def by_token(
        self,
        method: str,
        token: str,
        path: str,
        body: dict[str, Any] | None = None,
        screen: Screen | None = None,
    ) -> Any:
        path = "/webhooks/{webhook_id}/{webhook_token}" + path
        route = Route(method, path, webhook_id=self._client.application_id, webhook_token=token)
        return await self._exempt(route, body, screen, None)

    async def by_bot(self, method: str, path: str, body: dict[str, Any] | None = None, **values: Any) -> Any:
        """Counts under the global limit, so the caller has waited for the budget."""
        route = Route(method, path, **values)
        content: dict[str, Any] = {"json": body} if body else {}
        try:
            return await self._client.http.request(route, **content)
        except discord.HTTPException as error:
            if error.status == 401:
                self._client.dispatch("token_rejected")
            raise

    async def _exempt(
        self, route: Route, body: dict[str, Any] | None, screen: Screen | None, params: dict[str, str] | None
    ) -> Any:
        send = async_context.get().request
        if not (screen and screen.files):
            return await send(route, self._session, payload=body, params=params)
        files = [discord.File(BytesIO(content), name) for name, content in screen.files]
        form: list[dict[str, Any]] = [{"name": "payload_json", "value": msgspec.json.encode(body).decode()}]
        form += [
            {"name": f"files[{index}]", "value": file.fp, "filename": file.filename} for index, file in enumerate(files)
        ]
        return await send(route, self._session, multipart=form, files=files, params=params)

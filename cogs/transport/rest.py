"""Screens as requests to Discord, by an interaction's token or as the bot."""

import asyncio
from io import BytesIO
from typing import Any

import aiohttp
import discord
import msgspec

from cogs.transport.channel import Place, Token
from cogs.transport.internals import Json, request_as_bot, request_by_token
from cogs.transport.parts import Screen

EPHEMERAL = 1 << 6
SILENT = 1 << 12
COMPONENTS_V2 = 1 << 15
UNKNOWN_MESSAGE = 10008
ANSWER_PATIENCE = 8  # seconds, for which the message's other edits wait
_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = _MESSAGES + "/{message_id}"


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


def message(screen: Screen, flags: int = 0) -> Json:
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
    """Whoever makes a request as the bot has waited for the budget."""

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

    async def callback(self, interaction: discord.Interaction, body: Json, screen: Screen | None = None) -> Any:
        creates = body["type"] == discord.InteractionResponseType.channel_message.value
        content = _content(body, screen) | {"params": {"with_response": "1"} if creates else None}
        async with asyncio.timeout(ANSWER_PATIENCE):
            path = "/interactions/{}/{}/callback"
            return await request_by_token(self._session, "POST", path, interaction.id, interaction.token, **content)

    async def by_token(
        self, method: str, token: str, path: str, body: Json | None, screen: Screen | None = None
    ) -> Any:
        path, owner = "/webhooks/{}/{}" + path, self._client.application_id
        return await request_by_token(self._session, method, path, owner, token, **_content(body, screen))

    async def change(self, method: str, place: Place, token: Token | None, body: Json | None = None) -> Any:
        if token:
            name = "@original" if place.original else place.message_id
            return await self.by_token(method, token.value, f"/messages/{name}", body)
        return await self._as_bot(method, _MESSAGE, body, channel_id=place.channel_id, message_id=place.message_id)

    async def post(self, channel_id: int, body: Json) -> Any:
        return await self._as_bot("POST", _MESSAGES, body, channel_id=channel_id)

    async def react(self, place: Place, emoji: str) -> None:
        path = _MESSAGE + "/reactions/{emoji}/@me"
        await self._as_bot("PUT", path, None, channel_id=place.channel_id, message_id=place.message_id, emoji=emoji)

    async def open_dm(self, user_id: int) -> int:
        return int((await self._as_bot("POST", "/users/@me/channels", {"recipient_id": user_id}))["id"])

    async def _as_bot(self, method: str, path: str, body: Json | None, **values: Any) -> Any:
        try:
            return await request_as_bot(self._client, method, path, body, **values)
        except discord.HTTPException as error:
            if error.status == 401:
                self._client.dispatch("token_rejected")
            raise


def _content(body: Json | None, screen: Screen | None) -> Json:
    if not (screen and screen.files):
        return {"payload": body}
    files = [discord.File(BytesIO(content), name) for name, content in screen.files]
    form = [
        {"name": f"files[{index}]", "value": file.fp, "filename": file.filename} for index, file in enumerate(files)
    ]
    return {"multipart": [{"name": "payload_json", "value": msgspec.json.encode(body).decode()}, *form], "files": files}

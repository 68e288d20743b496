"""Screens as requests to Discord, by an interaction's token or as the bot."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from io import BytesIO
from typing import Any

import aiohttp
import discord
import msgspec

from cogs.transport.ban import Ban
from cogs.transport.budget import LastSecond
from cogs.transport.channel import Place, Token
from cogs.transport.clock import SteadyClock
from cogs.transport.connections import PATIENCE, Connections, Response
from cogs.transport.internals import (
    Json,
    proxy_of,
    request_anonymously,
    request_as_bot,
    request_by_token,
    request_unqueued,
    user_agent,
)
from cogs.transport.parts import Screen

EPHEMERAL = 1 << 6
SILENT = 1 << 12
COMPONENTS_V2 = 1 << 15
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, TOO_OLD_TO_EDIT = 10003, 10008, 30046
LONG_LIMIT = 2  # seconds; a shorter rate limit is waited out
ANSWER_PATIENCE = 8  # seconds, for which the message's other edits wait
WARM_EVERY, KEPT_OPEN = 40, 90  # seconds; routers forget a silent connection after a few minutes
_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = _MESSAGES + "/{message_id}"


class ServerFault(Exception):
    """Discord answered 5xx."""


class Limited(Exception):
    """A rate limit that is worth going another way for."""

    def __init__(self, seconds: float, code: int = 0) -> None:
        self.seconds, self.code = seconds, code


class _LastAllowed(Limited):
    """The request succeeded, and the next would be limited."""

    reply: Any = None


FAILURES = (discord.HTTPException, ServerFault, Limited, aiohttp.ClientError, OSError, asyncio.TimeoutError)


def is_passing(error: Exception) -> bool:
    """Whether the same request may succeed later."""
    return not isinstance(error, discord.HTTPException) or error.status == 429 or error.status >= 500


def code_of(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException | Limited) else 0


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
    body = {"components": screen.parts, "flags": COMPONENTS_V2 | flags, "allowed_mentions": mentions}
    return body | _attachments(screen) if screen.files else body


def message_with_files(screen: Screen, flags: int = 0) -> Json:
    """As an edit, it also removes the files that the message had."""
    return message(screen, flags) | _attachments(screen)


def _attachments(screen: Screen) -> Json:
    return {"attachments": [{"id": str(index), "filename": name} for index, (name, _) in enumerate(screen.files)]}


async def _fail_fast(response: Response) -> None:
    """discord.py would sleep, past an answer's deadline, and then resend an outdated screen."""
    if response.status >= 500:
        raise ServerFault(response.status)
    if response.status == 429 and "Via" in response.headers:
        limit = await response.json()
        if limit.get("code") == TOO_OLD_TO_EDIT or (limit["retry_after"] > LONG_LIMIT and not limit.get("global")):
            raise Limited(limit["retry_after"], limit.get("code", 0))


async def _fail_fast_by_token(response: Response) -> None:
    """On these routes it also sleeps after the last request that a limit allows."""
    await _fail_fast(response)
    if response.status < 400 and response.headers.get("X-RateLimit-Remaining") == "0":
        last = _LastAllowed(float(response.headers.get("X-RateLimit-Reset-After", 0)))
        if last.seconds > LONG_LIMIT:
            last.reply = await response.json(content_type=None)
            raise last


class _LimitedChannels:
    """Those that Discord has told to wait before another request of some kind."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._until: dict[int, float] = {}

    def seconds_left(self, channel_id: int) -> float:
        return max(self._until.get(channel_id, 0) - self._now(), 0)

    async def reply_to(self, request: Awaitable[Any], channel_id: int) -> Any:
        """Notes the limit that the request meets or uses up."""
        try:
            return await request
        except Limited as limit:
            if limit.code != TOO_OLD_TO_EDIT:
                now = self._now()
                self._until = {channel: at for channel, at in self._until.items() if at > now}
                self._until[channel_id] = now + limit.seconds
            if isinstance(limit, _LastAllowed):
                return limit.reply
            raise


class Rest:
    """Whoever makes a request as the bot has waited for the budget."""

    def __init__(self, client: discord.Client, clock: SteadyClock, ban: Ban, last_second: LastSecond) -> None:
        self._client, self._now, self.ban, self._last_second = client, clock.steady, ban, last_second
        self._used_at, self.under_way = float("-inf"), 0
        self._tokens_limited, self._threads_limited = _LimitedChannels(self._now), _LimitedChannels(self._now)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=KEPT_OPEN, ttl_dns_cache=KEPT_OPEN),
            headers={"User-Agent": user_agent(client)},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=PATIENCE),
            raise_for_status=self._check,
        )
        self._proxy, self._direct = proxy_of(client), Connections(user_agent(client), KEPT_OPEN, self._check)
        self._for_json = self._session if self._proxy["proxy"] else self._direct

    async def close(self) -> None:
        self._direct.close()
        await self._session.close()

    async def keep_warm(self) -> None:
        """Or after a quiet spell an answer would first pay for a new connection, which takes two round trips."""
        while True:
            if self._now() - self._used_at >= WARM_EVERY and not self.ban.seconds_left:
                with suppress(*FAILURES):
                    await request_anonymously(self._client, self._for_json, "/gateway")
            await asyncio.sleep(WARM_EVERY / 3)

    def tokens_limited_for(self, channel_id: int) -> float:
        return self._tokens_limited.seconds_left(channel_id)

    async def callback(self, interaction: discord.Interaction, body: Json, screen: Screen | None = None) -> Any:
        creates = body["type"] == discord.InteractionResponseType.channel_message.value
        content = request_content(body, screen) | {"params": {"with_response": "1"} if creates else None}
        async with asyncio.timeout(ANSWER_PATIENCE):
            path, channel_id = "/interactions/{}/{}/callback", interaction.channel_id or 0
            return await self._exempt("POST", path, interaction.id, interaction.token, channel_id, content)

    async def by_token(
        self, method: str, token: str, channel_id: int, path: str, body: Json | None, screen: Screen | None = None
    ) -> Any:
        while seconds := self.tokens_limited_for(channel_id):
            await asyncio.sleep(seconds)
        owner, content = self._client.application_id, request_content(body, screen)
        return await self._exempt(method, "/webhooks/{}/{}" + path, owner, token, channel_id, content)

    async def change(
        self, method: str, place: Place, token: Token | None, body: Json | None = None, screen: Screen | None = None
    ) -> Any:
        if token:
            name = "@original" if place.original else place.message_id
            return await self.by_token(method, token.value, place.channel_id, f"/messages/{name}", body, screen)
        return await self._as_bot(
            method, _MESSAGE, body, screen, channel_id=place.channel_id, message_id=place.message_id
        )

    async def post(self, channel_id: int, body: Json, screen: Screen | None = None) -> Any:
        return await self._as_bot("POST", _MESSAGES, body, screen, channel_id=channel_id)

    async def latest_messages(self, channel_id: int) -> Any:
        return await self._as_bot("GET", _MESSAGES, None, channel_id=channel_id)

    async def react(self, place: Place, emoji: str) -> None:
        path = _MESSAGE + "/reactions/{emoji}/@me"
        await self._as_bot("PUT", path, None, channel_id=place.channel_id, message_id=place.message_id, emoji=emoji)

    async def open_dm(self, user_id: int) -> int:
        return int((await self._as_bot("POST", "/users/@me/channels", {"recipient_id": user_id}))["id"])

    async def open_thread(self, channel_id: int, name: str, idle_minutes: int) -> int:
        body = {"name": name, "type": discord.ChannelType.public_thread.value, "auto_archive_duration": idle_minutes}
        path, values = "/channels/{channel_id}/threads", {"channel_id": channel_id}
        if seconds := self._threads_limited.seconds_left(channel_id):
            raise Limited(seconds)
        await self.ban.wait()
        note_answer = await self._last_second.enter()
        try:  # this limit can last minutes
            request = request_unqueued(self._client, self._session, "POST", path, values, body)
            return int((await self._threads_limited.reply_to(request, channel_id))["id"])
        finally:
            note_answer()

    async def archive(self, thread_id: int) -> None:
        await self._as_bot("PATCH", "/channels/{channel_id}", {"archived": True}, channel_id=thread_id)

    async def member(self, guild_id: int, user_id: int) -> Any:
        return await self._as_bot("GET", "/guilds/{guild_id}/members/{user}", None, guild_id=guild_id, user=user_id)

    async def set_role(self, guild_id: int, user_id: int, role_id: int, *, held: bool) -> None:
        path = "/guilds/{guild_id}/members/{user}/roles/{role}"
        await self._as_bot("PUT" if held else "DELETE", path, None, guild_id=guild_id, user=user_id, role=role_id)

    async def _check(self, response: Response) -> None:
        self._used_at = self._now()
        self.ban.notice(response)
        await _fail_fast_by_token(response)

    async def _exempt(
        self, method: str, path: str, owner: int | None, token: str, channel_id: int, content: Json
    ) -> Any:
        if self.ban.seconds_left:
            await self.ban.wait()
        self.under_way += 1
        try:
            session = self._session if "files" in content else self._for_json
            request = request_by_token(session, method, path, owner, token, **content, **self._proxy)
            return await self._tokens_limited.reply_to(request, channel_id)
        finally:
            self.under_way -= 1

    async def _as_bot(
        self, method: str, path: str, body: Json | None, screen: Screen | None = None, **values: Any
    ) -> Any:
        content: Json = {"json": body} if body else {}
        if screen and screen.files:
            upload = request_content(body, screen)
            content = {"form": upload["multipart"], "files": upload["files"]}
        try:
            return await request_as_bot(self._client, method, path, values, raise_for_status=_fail_fast, **content)
        except discord.HTTPException as error:
            if error.status == 401:
                self._client.dispatch("token_rejected")
            raise


def request_content(body: Json | None, screen: Screen | None) -> Json:
    if not (screen and screen.files):
        return {"payload": body}
    files = [discord.File(BytesIO(content), name) for name, content in screen.files]
    form = [
        {"name": f"files[{index}]", "value": file.fp, "filename": file.filename} for index, file in enumerate(files)
    ]
    return {"multipart": [{"name": "payload_json", "value": msgspec.json.encode(body).decode()}, *form], "files": files}

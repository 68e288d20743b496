"""Screens as requests to Discord, by an interaction's token or as the bot."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any, TypeVar

import aiohttp
import discord
import msgspec

from cogs.transport.ban import Ban
from cogs.transport.budget import Budget, Turn, Urgency
from cogs.transport.channel import Place, Token
from cogs.transport.clock import SteadyClock
from cogs.transport.connections import PATIENCE, Connections, Response
from cogs.transport.errors import FAILURES, ErrorCode, Limited, ServerFault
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

T = TypeVar("T")

EPHEMERAL = 1 << 6
SILENT = 1 << 12
COMPONENTS_V2 = 1 << 15
LONG_LIMIT = 2  # seconds; a shorter rate limit is waited out
ANSWER_PATIENCE = 8  # seconds, for which the message's other edits wait
WARM_EVERY, KEPT_OPEN = 40, 90  # seconds; routers forget a silent connection after a few minutes
_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = _MESSAGES + "/{message_id}"
_MEMBER = "/guilds/{guild_id}/members/{user}"


class _LastAllowed(Limited):
    """The request succeeded, and the next would be limited."""

    reply: Any = None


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
        if limit.get("code") == ErrorCode.TOO_OLD_TO_EDIT or (
            limit["retry_after"] > LONG_LIMIT and not limit.get("global")
        ):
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
            if limit.code != ErrorCode.TOO_OLD_TO_EDIT:
                now = self._now()
                self._until = {channel: at for channel, at in self._until.items() if at > now}
                self._until[channel_id] = now + limit.seconds
            if isinstance(limit, _LastAllowed):
                return limit.reply
            raise


class Rest:
    """A request as the bot waits for its turn in the budget, by its `urgency`. One by a token goes at once."""

    def __init__(self, client: discord.Client, clock: SteadyClock, ban: Ban, budget: Budget) -> None:
        self._client, self._now, self.ban, self._budget = client, clock.steady, ban, budget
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

    async def change_by_token(
        self, method: str, place: Place, token: Token, body: Json | None = None, screen: Screen | None = None
    ) -> Any:
        name = "@original" if place.original else place.message_id
        return await self.by_token(method, token.value, place.channel_id, f"/messages/{name}", body, screen)

    async def in_turn(self, request: Callable[[], Awaitable[T]], *, urgency: Urgency | Turn) -> T:
        """Makes one request that counts toward the global limit. Every such request passes here."""
        await self._budget.spend(urgency)
        return await request()

    async def wait_for_turn(self, urgency: Urgency) -> Turn:
        """For a caller that must check something after the wait. It then gives the turn as its request's urgency."""
        turn = self._budget.reserve(urgency)
        await turn.come
        return turn

    async def change(
        self,
        method: str,
        place: Place,
        body: Json | None = None,
        screen: Screen | None = None,
        *,
        urgency: Urgency | Turn,
    ) -> Any:
        values = {"channel_id": place.channel_id, "message_id": place.message_id}
        return await self._as_bot(urgency, method, _MESSAGE, values, body, screen)

    async def post(self, channel_id: int, body: Json, screen: Screen | None = None, *, urgency: Urgency | Turn) -> Any:
        return await self._as_bot(urgency, "POST", _MESSAGES, {"channel_id": channel_id}, body, screen)

    async def latest_messages(self, channel_id: int, *, urgency: Urgency) -> Any:
        return await self._as_bot(urgency, "GET", _MESSAGES, {"channel_id": channel_id})

    async def react(self, place: Place, emoji: str, *, urgency: Urgency | Turn) -> None:
        values = {"channel_id": place.channel_id, "message_id": place.message_id, "emoji": emoji}
        await self._as_bot(urgency, "PUT", _MESSAGE + "/reactions/{emoji}/@me", values)

    async def open_dm(self, user_id: int, *, urgency: Urgency) -> int:
        channel = await self._as_bot(urgency, "POST", "/users/@me/channels", {}, {"recipient_id": user_id})
        return int(channel["id"])

    async def open_thread(self, channel_id: int, name: str, idle_minutes: int, *, urgency: Urgency) -> int:
        """The limit on new threads can last minutes, so it raises `Limited` where discord.py would wait."""
        body = {"name": name, "type": discord.ChannelType.public_thread.value, "auto_archive_duration": idle_minutes}
        path, values = "/channels/{channel_id}/threads", {"channel_id": channel_id}

        async def request() -> Any:
            if seconds := self._threads_limited.seconds_left(channel_id):
                raise Limited(seconds)
            await self.ban.wait()
            note_answer = await self._budget.last_second.enter()
            try:
                opening = request_unqueued(self._client, self._session, "POST", path, values, body)
                return await self._threads_limited.reply_to(opening, channel_id)
            finally:
                note_answer()

        thread = await self.in_turn(request, urgency=urgency)
        return int(thread["id"])

    async def archive(self, thread_id: int, *, urgency: Urgency) -> None:
        await self._as_bot(urgency, "PATCH", "/channels/{channel_id}", {"channel_id": thread_id}, {"archived": True})

    async def member(self, guild_id: int, user_id: int, *, urgency: Urgency) -> Any:
        """Features ask through `membership.look_up`."""
        return await self._as_bot(urgency, "GET", _MEMBER, {"guild_id": guild_id, "user": user_id})

    async def set_role(self, guild_id: int, user_id: int, role_id: int, *, held: bool, urgency: Urgency | Turn) -> None:
        values = {"guild_id": guild_id, "user": user_id, "role": role_id}
        await self._as_bot(urgency, "PUT" if held else "DELETE", _MEMBER + "/roles/{role}", values)

    async def fetch_channel(self, channel_id: int, *, urgency: Urgency) -> Any:
        return await self.in_turn(lambda: self._client.fetch_channel(channel_id), urgency=urgency)

    async def fetch_member(self, guild: discord.Guild, user_id: int, *, urgency: Urgency) -> discord.Member:
        """For a caller that needs the member's permissions, which discord.py works out."""
        return await self.in_turn(lambda: guild.fetch_member(user_id), urgency=urgency)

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
        self,
        urgency: Urgency | Turn,
        method: str,
        path: str,
        values: Json,
        body: Json | None = None,
        screen: Screen | None = None,
    ) -> Any:
        content: Json = {"json": body} if body else {}
        if screen and screen.files:
            upload = request_content(body, screen)
            content = {"form": upload["multipart"], "files": upload["files"]}
        request = partial(request_as_bot, self._client, method, path, values, raise_for_status=_fail_fast, **content)
        try:
            return await self.in_turn(request, urgency=urgency)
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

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
from cogs.transport.errors import FAILURES, Limited
from cogs.transport.internals import (
    Json,
    post_unqueued,
    proxy_of,
    request_anonymously,
    request_as_bot,
    request_by_token,
    user_agent,
)
from cogs.transport.parts import Screen
from cogs.transport.rate_limits import LimitedChannels, raise_if_used_up, raise_instead_of_waiting
from cogs.transport.sessions import PATIENCE, Sessions

T = TypeVar("T")

EPHEMERAL = 1 << 6
SILENT = 1 << 12
COMPONENTS_V2 = 1 << 15
WARM_EVERY = 30  # seconds, well within the time for which an unused connection is kept
# discord.py's own session would wait five minutes on a dead connection.
_BOT_TIMEOUT = aiohttp.ClientTimeout(sock_connect=PATIENCE, sock_read=PATIENCE)
_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = _MESSAGES + "/{message_id}"
_THREADS = "/channels/{channel_id}/threads"
_MEMBER = "/guilds/{guild_id}/members/{user}"


def message(screen: Screen, flags: int = 0) -> Json:
    """The body of a request that shows this screen."""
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


class Rest:
    """A request as the bot waits for its turn in the budget, by its `urgency`. One by a token goes at once."""

    def __init__(self, client: discord.Client, clock: SteadyClock, ban: Ban, budget: Budget) -> None:
        self.ban = ban
        self.under_way = 0  # requests by a token
        self._client = client
        self._now = clock.steady
        self._budget = budget
        self._sessions = Sessions(user_agent(client), self._check)
        self._last_reply_at = float("-inf")
        self._tokens_limited = LimitedChannels(self._now)
        self._threads_limited = LimitedChannels(self._now)

    async def close(self) -> None:
        await self._sessions.close()

    async def keep_warm(self) -> None:
        """Keeps a connection open through a quiet spell, since a new one would cost an answer two round trips."""
        while True:
            if self._now() - self._last_reply_at >= WARM_EVERY and not self.ban.seconds_left:
                with suppress(*FAILURES):
                    await request_anonymously(self._client, self._sessions.pooled, "/gateway")
            await asyncio.sleep(WARM_EVERY / 3)

    def tokens_limited_for(self, channel_id: int) -> float:
        """The seconds until a token may be used in this channel again."""
        return self._tokens_limited.seconds_left(channel_id)

    async def callback(self, interaction: discord.Interaction, body: Json, screen: Screen | None = None) -> Any:
        """Sends an interaction's first answer. Discord takes only one, so it is safe to repeat."""
        path, channel_id = "/interactions/{}/{}/callback", interaction.channel_id or 0
        creates_message = body["type"] == discord.InteractionResponseType.channel_message.value
        params = {"with_response": "1"} if creates_message else None

        async def send(session: aiohttp.ClientSession) -> Any:
            content = request_content(body, screen) | {"params": params}
            return await self._exempt(session, "POST", path, interaction.id, interaction.token, channel_id, content)

        return await self._sessions.with_one_repeat(send)

    async def by_token(
        self, method: str, token: str, channel_id: int, path: str, body: Json | None, screen: Screen | None = None
    ) -> Any:
        """Posts a follow-up or changes a message, once the interaction has been answered."""
        while seconds := self.tokens_limited_for(channel_id):
            await asyncio.sleep(seconds)
        session, owner = self._sessions.pooled, self._client.application_id
        content = request_content(body, screen)
        return await self._exempt(session, method, "/webhooks/{}/{}" + path, owner, token, channel_id, content)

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

        async def request() -> Any:
            if seconds := self._threads_limited.seconds_left(channel_id):
                raise Limited(seconds)
            await self.ban.wait()
            note_answer = await self._budget.last_second.enter()
            try:
                opening = post_unqueued(self._client, self._sessions.pooled, _THREADS, channel_id, body)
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

    async def create_role(self, guild_id: int, name: str, *, urgency: Urgency) -> int:
        """Unless it is told otherwise, Discord gives a new role the permissions of @everyone."""
        body = {"name": name, "permissions": 0}
        role = await self._as_bot(urgency, "POST", "/guilds/{guild_id}/roles", {"guild_id": guild_id}, body)
        return int(role["id"])

    async def set_role(self, guild_id: int, user_id: int, role_id: int, *, held: bool, urgency: Urgency | Turn) -> None:
        values = {"guild_id": guild_id, "user": user_id, "role": role_id}
        await self._as_bot(urgency, "PUT" if held else "DELETE", _MEMBER + "/roles/{role}", values)

    async def fetch_channel(self, channel_id: int, *, urgency: Urgency) -> Any:
        return await self.in_turn(lambda: self._client.fetch_channel(channel_id), urgency=urgency)

    async def fetch_member(self, guild: discord.Guild, user_id: int, *, urgency: Urgency) -> discord.Member:
        """For a caller that needs the member's permissions, which discord.py works out."""
        return await self.in_turn(lambda: guild.fetch_member(user_id), urgency=urgency)

    async def _check(self, response: aiohttp.ClientResponse) -> None:
        self._last_reply_at = self._now()
        self.ban.notice(response)
        await raise_instead_of_waiting(response)
        await raise_if_used_up(response)

    async def _exempt(
        self,
        session: aiohttp.ClientSession,
        method: str,
        path: str,
        owner: int | None,
        token: str,
        channel_id: int,
        content: Json,
    ) -> Any:
        """Makes a request by a token, which is exempt from the global limit."""
        await self.ban.wait()
        self.under_way += 1
        try:
            request = request_by_token(session, method, path, owner, token, **content, **proxy_of(self._client))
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
        content |= {"raise_for_status": raise_instead_of_waiting, "timeout": _BOT_TIMEOUT}
        request = partial(request_as_bot, self._client, method, path, values, **content)
        try:
            return await self.in_turn(request, urgency=urgency)
        except discord.HTTPException as error:
            if error.status == 401:
                self._client.dispatch("token_rejected")
            raise


def request_content(body: Json | None, screen: Screen | None) -> Json:
    """The arguments for discord.py's webhook adapter: JSON alone, or a form with the screen's files."""
    if not (screen and screen.files):
        return {"payload": body}
    files = [discord.File(BytesIO(content), name) for name, content in screen.files]
    form = [
        {"name": f"files[{index}]", "value": file.fp, "filename": file.filename} for index, file in enumerate(files)
    ]
    return {"multipart": [{"name": "payload_json", "value": msgspec.json.encode(body).decode()}, *form], "files": files}

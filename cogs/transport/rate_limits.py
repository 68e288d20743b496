"""Reading rate limits from Discord's replies, before discord.py can sleep on them.

It would sleep past an answer's deadline, and then send a screen that has become outdated.
"""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

import msgspec
from aiohttp import ClientResponse

from cogs.transport.errors import ErrorCode, Limited, ServerFault

LONG_LIMIT = 2  # seconds; a shorter rate limit is waited out
UNSTATED_LIMIT = 1  # seconds


class _Limit(msgspec.Struct):
    """The body of a 429."""

    retry_after: float
    code: int = 0
    is_global: bool = msgspec.field(default=False, name="global")


class _LastAllowed(Limited):
    """The request succeeded, and the next would be limited."""

    def __init__(self, seconds: float, reply: Any) -> None:
        super().__init__(seconds)
        self.reply = reply


async def raise_instead_of_waiting(response: ClientResponse) -> None:
    """Raises `ServerFault` for a 5xx, and `Limited` for a limit that discord.py should not or cannot wait out."""
    if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        response.release()
        raise ServerFault(response.status)
    if response.status != HTTPStatus.TOO_MANY_REQUESTS or is_ban(response):
        return
    try:
        limit = msgspec.json.decode(await response.read(), type=_Limit)
    except msgspec.DecodeError:
        raise Limited(stated_wait(response) or UNSTATED_LIMIT) from None
    is_long = limit.retry_after > LONG_LIMIT and not limit.is_global
    if is_long or limit.code == ErrorCode.TOO_OLD_TO_EDIT:
        raise Limited(limit.retry_after, limit.code)


async def raise_if_used_up(response: ClientResponse) -> None:
    """discord.py's webhook adapter also sleeps after the last request that a limit allows.

    Make the request through `LimitedChannels.reply_to`, which catches this and returns the reply.
    """
    if response.ok and response.headers.get("X-RateLimit-Remaining") == "0":
        seconds = float(response.headers.get("X-RateLimit-Reset-After", 0))
        if seconds > LONG_LIMIT:
            raise _LastAllowed(seconds, await response.json(content_type=None))


def is_ban(response: ClientResponse) -> bool:
    """A rate limit comes from behind Discord's proxy, and a ban from the proxy itself."""
    return response.status == HTTPStatus.TOO_MANY_REQUESTS and "Via" not in response.headers


def stated_wait(response: ClientResponse) -> int | None:
    """In seconds."""
    stated = response.headers.get("Retry-After", "")
    return int(stated) if stated.isdecimal() else None


class LimitedChannels:
    """The channels in which Discord has told the bot to wait before another request of one kind."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._until: dict[int, float] = {}

    def seconds_left(self, channel_id: int) -> float:
        return max(self._until.get(channel_id, 0) - self._now(), 0)

    async def reply_to(self, request: Awaitable[Any], channel_id: int) -> Any:
        """Awaits the request, and notes the limit that it meets or uses up."""
        try:
            return await request
        except _LastAllowed as last:
            self._note(channel_id, last.seconds)
            return last.reply
        except Limited as limit:
            if limit.code != ErrorCode.TOO_OLD_TO_EDIT:  # that one holds only for old messages
                self._note(channel_id, limit.seconds)
            raise

    def _note(self, channel_id: int, seconds: float) -> None:
        now = self._now()
        self._until = {channel: until for channel, until in self._until.items() if until > now}
        self._until[channel_id] = now + seconds

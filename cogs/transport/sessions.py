"""The aiohttp sessions that carry requests by a token, and how an answer gets past a dead connection."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import aiohttp

T = TypeVar("T")

PATIENCE = 20  # seconds for a request
KEPT_OPEN = 45  # seconds; a router forgets a silent connection after a few minutes, and tells nobody
ADDRESSES_KEPT = 600  # seconds, so that a new connection seldom waits for the resolver
REPEAT_AFTER = 1.0  # seconds without a reply, of the 3 that an answer has
PATIENCE_AFTER_REPEAT = 7  # seconds; it is short, since a message gets no other edit while its answer is under way
# A process may usually have 1,024 files open, and the database and discord.py need some too.
MOST_POOLED, MOST_FRESH = 500, 64
CONNECTION_FAILURES = (aiohttp.ClientConnectionError, OSError)


class Sessions:
    """`pooled` keeps its connections open. `fresh` opens one for each request, so it never meets a dead one."""

    def __init__(self, user_agent: str, check: Callable[[aiohttp.ClientResponse], Awaitable[None]]) -> None:
        """`check` sees each reply first, and may raise."""

        def session(**settings: Any) -> aiohttp.ClientSession:
            return aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(ttl_dns_cache=ADDRESSES_KEPT, **settings),
                headers={"User-Agent": user_agent},
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=PATIENCE),
                raise_for_status=check,
            )

        self.pooled = session(limit=MOST_POOLED, keepalive_timeout=KEPT_OPEN)
        self.fresh = session(limit=MOST_FRESH, force_close=True)

    async def close(self) -> None:
        await self.pooled.close()
        await self.fresh.close()

    async def with_one_repeat(self, send: Callable[[aiohttp.ClientSession], Coroutine[Any, Any, T]]) -> T:
        """Sends over the pool, and once more over a fresh connection if that one breaks or stays silent.

        It is only for a request that Discord carries out at most once. The first attempt to succeed is returned.
        """
        first = asyncio.create_task(send(self.pooled))
        attempts = [first]
        try:
            await asyncio.wait(attempts, timeout=REPEAT_AFTER)
            if first.done() and not isinstance(first.exception(), CONNECTION_FAILURES):
                return first.result()
            attempts.append(asyncio.create_task(send(self.fresh)))
            return await _first_success(attempts)
        finally:
            for attempt in attempts:
                attempt.cancel()


async def _first_success(attempts: list[asyncio.Task[T]]) -> T:
    """If all fail, it raises what Discord itself said, in preference to a broken connection.

    Running out of time counts as a broken connection, since `TimeoutError` is an `OSError`.
    """
    failures: list[Exception] = []
    for attempt in asyncio.as_completed(attempts, timeout=PATIENCE_AFTER_REPEAT):
        try:
            return await attempt
        except Exception as error:
            failures.append(error)
    replies = [error for error in failures if not isinstance(error, CONNECTION_FAILURES)]
    raise (replies or failures)[-1]

"""Discord's ban of a host that has sent too many bad requests. One more request would only prolong it."""

import asyncio
import logging
from collections.abc import Callable

import aiohttp

from cogs.transport.clock import SteadyClock
from cogs.transport.rate_limits import is_ban, stated_wait

log = logging.getLogger(__name__)

UNSTATED_SECONDS = 600


class Ban:
    """Notices a ban in any reply, and holds each request back until it is over."""

    def __init__(self, clock: SteadyClock) -> None:
        self._clock = clock
        self._until = float("-inf")
        self.on_change: Callable[[], None] = lambda: None  # when it begins, and when it ends

    def watch(self, trace: aiohttp.TraceConfig) -> None:
        """Watches discord.py's own session. `Rest` reports the replies of its sessions, since tracing is slow."""

        async def notice(_: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
            self.notice(ended.response)

        trace.on_request_start.append(self.wait)
        trace.on_request_end.append(notice)

    @property
    def seconds_left(self) -> float:
        return max(self._until - self._clock.steady(), 0)

    async def wait(self, *_: object) -> None:
        while seconds := self.seconds_left:
            await asyncio.sleep(seconds)

    def notice(self, response: aiohttp.ClientResponse) -> None:
        if not is_ban(response) or self.seconds_left:
            return
        seconds = stated_wait(response) or UNSTATED_SECONDS
        self._until = self._clock.steady() + seconds
        log.warning(
            "Discord has banned this IP address for too many requests, perhaps another program's on a shared host. "
            "Waiting %d s as it asks, with all games at rest; a restart will not help.",
            seconds,
        )
        self.on_change()
        self._clock.call_later(seconds + 0.01, self.on_change)

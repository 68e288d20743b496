"""The running bot's clock."""

import asyncio
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime

import aiohttp

TOLERANCE = 10  # seconds; setting the clock redraws every table, so it is not done for less


class SteadyClock:
    """Unix time that runs steadily, whatever is done to the system's clock, and is set by Discord's."""

    def __init__(self, steady: Callable[[], float] = time.monotonic, offset: float | None = None) -> None:
        """`offset` makes Unix time of the steady one. By default the system's clock says what it is."""
        self.steady = steady
        self._offset = self.discords_offset = time.time() - steady() if offset is None else offset

    def watch(self, trace: aiohttp.TraceConfig) -> None:
        """The date on the login's reply sets it, or a wrong system clock would make a restart look like an outage."""
        is_set = False

        async def notice(_session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
            nonlocal is_set
            if not is_set and (date := date_of(end.response)):
                is_set = True
                self.discords_offset = date - self.steady()
                self.correct()

        trace.on_request_end.append(notice)

    def now(self) -> float:
        return self.steady() + self._offset

    def call_later(self, seconds: float, callback: Callable[[], object]) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, callback)

    def correct(self) -> float:
        """Set it by Discord's clock if it is far off. Returns how many seconds it has jumped forward."""
        jump = self.discords_offset - self._offset
        if abs(jump) <= TOLERANCE:
            return 0
        self._offset = self.discords_offset
        return jump


def date_of(response: aiohttp.ClientResponse) -> float | None:
    """Discord's time in whole seconds, if the reply gives it."""
    try:
        return parsedate_to_datetime(response.headers["Date"]).timestamp()
    except (KeyError, ValueError):
        return None

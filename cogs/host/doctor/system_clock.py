"""This machine's clock against the date on Discord's answers."""

import time

import aiohttp

from cogs.host.doctor.findings import Finding, ok, problem, unknown
from cogs.transport.clock import TOLERANCE, date_of


class SystemClock:
    def __init__(self, trace: aiohttp.TraceConfig) -> None:
        """`trace` must belong to a client that has not logged in yet."""
        self._ahead: list[float] = []  # by how many seconds, going by each answer
        trace.on_request_end.append(self._compare)

    async def _compare(self, _session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        # A login makes two requests, and those are enough.
        if len(self._ahead) < 2 and (date := date_of(end.response)):
            self._ahead.append(time.time() - date)

    def check(self) -> Finding:
        if not self._ahead:
            return unknown("Discord's answers had no date to compare it with.")
        ahead = min(self._ahead)  # a slow answer only ever makes this clock seem ahead
        if abs(ahead) <= TOLERANCE:
            return ok(f"within {TOLERANCE} s of Discord's.")
        return problem(
            f"{abs(ahead):.0f} s {'ahead of' if ahead > 0 else 'behind'} Discord's, "
            "so the times in the log are wrong. Games go by Discord's clock.",
            "Turn on the system's time synchronisation (on Linux: timedatectl set-ntp true).",
        )

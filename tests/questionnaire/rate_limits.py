"""The rate-limit headers on edits through an interaction's token, which discord.py obeys without showing."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import aiohttp

WINDOW = 60  # seconds, of the hidden limit that is being looked for


class EditResponses:
    """Collects Discord's responses to a series of edits, and sums them up for the report."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._taken: list[Mapping[str, str]] = []
        self.refused = ""  # describes the first 429, once there is one

    def add(self, status: int, headers: Mapping[str, str]) -> None:
        if status == 429 and not self.refused:
            shown = ("Retry-After", "X-RateLimit-Scope", "X-RateLimit-Limit", "X-RateLimit-Remaining")
            details = ", ".join(f"{name} {headers[name]}" for name in shown if name in headers)
            self.refused = f"number {len(self._taken) + 1} was refused after {self._seconds():.0f} s ({details})."
        elif status == 200:
            self._taken.append(headers)

    def summary(self) -> str:
        outcome = self.refused or f"all {len(self._taken)} were taken in {self._seconds():.0f} s."
        if not self.refused and self._seconds() > WINDOW:
            outcome += " That is too slow to show a limit by the minute."
        limits, buckets = (", ".join(sorted(set(self._header(name)))) for name in ("Limit", "Bucket"))
        remaining, resets = (" ".join(self._header(name)) for name in ("Remaining", "Reset-After"))
        headers = [f"Limit {limits}; Bucket {buckets}", f"Remaining {remaining}", f"Reset-After {resets}"]
        return "\n       X-RateLimit-".join([outcome, *headers])

    def _header(self, name: str) -> list[str]:
        return [headers.get(f"X-RateLimit-{name}", "-") for headers in self._taken]

    def _seconds(self) -> float:
        return time.monotonic() - self._start


class TokenEdits:
    def __init__(self, trace: aiohttp.TraceConfig) -> None:
        """`trace` is that of a session that has yet to be opened."""
        self._answers: EditResponses | None = None
        trace.on_request_end.append(self._note)

    @contextmanager
    def watching(self) -> Iterator[EditResponses]:
        self._answers = EditResponses()
        try:
            yield self._answers
        finally:
            self._answers = None

    async def _note(self, _session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        if self._answers and end.method == "PATCH" and "webhooks" in end.url.parts:
            self._answers.add(end.response.status, end.response.headers)

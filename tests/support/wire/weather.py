"""What goes wrong between the bot and Discord. Every field may be changed while the wire runs."""

import random
import re
from dataclasses import dataclass
from typing import NamedTuple

from tests.support.wire.errors import ApiError, Blocked, RateLimited


class Fate(NamedTuple):
    """What the weather does to one request."""

    round_trip: float
    error: ApiError | None = None
    takes_effect: bool = True


@dataclass
class Injection:
    method: str
    pattern: str
    fate: Fate
    times: float  # how many more requests it will hit


class Weather:
    def __init__(self, seed, latency, clock):
        self.random = random.Random(seed)
        self.latency = latency  # the round trip in seconds, or a (least, most) range
        self.failure_share = 0.0
        self.failure_statuses = (500, 502, 503, 429)
        self.late_failure_share = 0.3  # of the 5xx answers: those whose request took effect all the same
        self.repeat_share = 0.0  # of gateway events
        self.refuses_uploads = False  # whatever their size
        self.injections = []
        self._clock = clock
        self._blocked_until = 0.0

    def clear(self):
        self.latency = self.failure_share = self.repeat_share = self._blocked_until = 0.0
        self.refuses_uploads = False
        self.injections.clear()

    def fail(self, method, pattern, status=500, *, code=0, times=1, after_effect=False, retry_after=0.1):
        """Fail the next requests whose path holds the regular expression `pattern`."""
        error = _error(status, code, retry_after)
        return self._inject(method, pattern, Fate(self.round_trip(), error, after_effect), times)

    def delay(self, method, pattern, round_trip, *, times=1):
        """Slow the next matching requests, so that later ones overtake them."""
        return self._inject(method, pattern, Fate(round_trip), times)

    def block(self, seconds):
        """Ban the bot's address as Cloudflare does: from every route, and from opening a gateway connection."""
        self._blocked_until = self._clock.monotonic() + seconds

    def blocked(self):
        """The ban's answer, for as long as it lasts."""
        left = self._blocked_until and self._blocked_until - self._clock.monotonic()
        return Blocked(left) if left > 0 else None

    def round_trip(self):
        return self.random.uniform(*self.latency) if isinstance(self.latency, tuple) else self.latency

    def repeats_event(self):
        return self.random.random() < self.repeat_share

    def fate(self, method, path):
        if ban := self.blocked():
            return Fate(self.round_trip(), ban, takes_effect=False)
        for injection in self.injections:
            if injection.times > 0 and injection.method == method and re.search(injection.pattern, path):
                injection.times -= 1
                return injection.fate
        if self.random.random() >= self.failure_share:
            return Fate(self.round_trip())
        status = self.random.choice(self.failure_statuses)
        late = status >= 500 and self.random.random() < self.late_failure_share
        return Fate(self.round_trip(), _error(status, 0, self.random.uniform(0.05, 1)), late)

    def _inject(self, method, pattern, fate, times):
        self.injections.append(Injection(method, pattern, fate, times))
        return self.injections[-1]


def _error(status, code, retry_after):
    return RateLimited(retry_after, "shared", code) if status == 429 else ApiError(status, code, "Bad weather")

"""Rate limits, as fixed windows that open with their first request."""

from typing import NamedTuple

from tests.support.wire.errors import RateLimited


class Rule(NamedTuple):
    requests: int
    seconds: float


# Discord publishes only the global figure. Every other one is an assumption.
RULES = {
    "global": Rule(50, 1),
    "send": Rule(5, 5),  # this and the next four: for each channel
    "edit": Rule(5, 5),
    "delete": Rule(5, 1),
    "react": Rule(1, 0.25),
    "old edit": Rule(3, 10),
    "thread": Rule(50, 300),  # new threads, for each parent
    "token": Rule(5, 2),  # for each interaction token, all of its routes together
    "webhook": Rule(30, 60),  # for each channel, and only if `Assumptions.webhook_limit` is set
    "other": Rule(50, 1),  # for each remaining route
}
# Switched off, routes still announce a limit: without one, discord.py sends their requests one at a time.
NO_LIMIT = Rule(1_000_000, 1)


class Limits:
    def __init__(self, enabled, clock):
        self.enabled = enabled
        self.rules = dict(RULES)
        self.old_message_age = 3600
        self._clock = clock
        self._windows = {}

    def spend_global(self, of="bot"):
        """Requests without authorisation count against their address, and not against the bot."""
        if self.enabled:
            remaining, reset_after = self._spend(self.rules["global"], of)
            if remaining < 0:
                raise RateLimited(reset_after, "global")

    def spend_route(self, bucket, resource, headers):
        """Count a request, and describe its bucket in `headers`."""
        rule = self.rules.get(bucket, self.rules["other"]) if self.enabled else NO_LIMIT
        remaining, reset_after = self._spend(rule, (bucket, resource))
        headers["X-RateLimit-Limit"] = str(rule.requests)
        headers["X-RateLimit-Remaining"] = str(max(remaining, 0))
        headers["X-RateLimit-Reset"] = f"{self._clock.now() + reset_after:.3f}"
        headers["X-RateLimit-Reset-After"] = f"{reset_after + 0.001:.3f}"
        headers["X-RateLimit-Bucket"] = bucket
        if remaining < 0:
            raise RateLimited(reset_after, "user")

    def spend_edit(self, message):
        """The cap on editing old messages, which no header announces and `enabled` does not lift."""
        if message.age > self.old_message_age:
            remaining, reset_after = self._spend(self.rules["old edit"], ("old edit", message.channel.id))
            if remaining < 0:
                raise RateLimited(reset_after, "shared", code=30046)

    def spend_webhook(self, channel):
        """No header announces this one either."""
        remaining, reset_after = self._spend(self.rules["webhook"], ("webhook", channel.id))
        if remaining < 0:
            raise RateLimited(reset_after, "shared")

    def prune(self):
        now = self._clock.monotonic()
        self._windows = {key: window for key, window in self._windows.items() if window[0] > now}

    def _spend(self, rule, key):
        now = self._clock.monotonic()
        closes, used = self._windows.get(key, (0, 0))
        if closes <= now:
            closes, used = now + rule.seconds, 0
        self._windows[key] = closes, used + 1
        return rule.requests - used - 1, closes - now

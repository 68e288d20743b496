"""What a REST route is, and the record of one request to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.support.wire.message import NOBODY


@dataclass(slots=True)
class Request:
    at: float  # `time.monotonic()` when it left the bot, before any latency
    method: str
    route: str  # such as "/channels/{channel}/messages"
    path: str
    params: Mapping = field(repr=False)  # from the path and the query
    under_global_limit: bool
    body: dict | list = field(default_factory=dict)
    files: dict = field(default_factory=dict, repr=False)  # name to bytes
    channel_id: int | None = None
    audience: int | None = NOBODY  # who sees the body if the request succeeds
    connection: int = 0  # the number of the TCP connection that carried it
    status: int = 0
    error: dict | None = None  # the answer's JSON, if it failed
    took_effect: bool = False  # may be true of a 5xx


class Route(NamedTuple):
    method: str
    template: str
    handle: Callable  # (world, request) to the answer's JSON, or to None for a 204
    bucket: str | None  # a name in `limits.RULES`, or any other for the default rule
    address: Callable | None  # (world, request) to (channel, audience), or to None if it goes nowhere
    by_token: bool  # authorised by an interaction token, and so outside the global limit
    anonymous: bool = False  # needs no authorisation


class Routes(list):
    def __init__(self, *, by_token):
        self._by_token = by_token

    def add(self, method, template, *, bucket, address=None, anonymous=False):
        def register(handle):
            self.append(Route(method, template, handle, bucket, address, self._by_token, anonymous))
            return handle

        return register

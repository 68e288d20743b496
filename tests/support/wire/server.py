"""The HTTP server: it takes each request through the weather and the limits to its route."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from email.utils import formatdate
from functools import lru_cache, partial
from urllib.parse import parse_qsl, unquote

import orjson
from aiohttp import web

from tests.support.wire import application_routes, bot_routes, token_routes
from tests.support.wire.errors import ApiError, Code
from tests.support.wire.http_connection import HttpConnection
from tests.support.wire.recording import record
from tests.support.wire.routing import Request, Route

API = "/api/v10"
LARGEST_REQUEST = 25 * 1024 * 1024


def _not_found(world, request):
    raise ApiError(404, 0, "The wire has no such route")


UNKNOWN_ROUTE = Route("*", "/{unknown:.*}", _not_found, None, None, by_token=False)
_PATTERNS = defaultdict(list)  # by method
for _route in (*token_routes.routes, *bot_routes.routes, *application_routes.routes):
    _PATTERNS[_route.method].append((re.compile(API + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", _route.template)), _route))


class Counts:
    def __init__(self):
        self.connections = 0  # over TCP, the gateway's included
        self.requests = 0
        self.under_global_limit = 0
        self.by_route = Counter()  # by (method, route)
        self.by_status = Counter()
        self.by_error_code = Counter()
        self.limited_routes = Counter()  # by method and route
        self.rate_limited = Counter()  # by scope: "global", "user" (a route's bucket), "shared" or "cloudflare"

    def add(self, request, headers):
        self.requests += 1
        self.under_global_limit += request.under_global_limit
        self.by_route[request.method, request.route] += 1
        self.by_status[request.status] += 1
        if request.error:
            self.by_error_code[request.error["code"]] += 1
        if request.status == 429:
            self.rate_limited[headers.get("X-RateLimit-Scope", "cloudflare")] += 1
            self.limited_routes[f"{request.method} {request.route}"] += 1


class Server:
    """A request is three callbacks, half a round trip apart: it is received, it takes effect, and it is answered."""

    def __init__(self, wire):
        self.in_flight = 0
        self.last_active = 0.0
        self.connections = set()
        self._wire = wire
        self._first_crash = None
        self._listener = self._loop = None
        app = web.Application()
        app.router.add_get("/", wire.gateway.serve)
        self._gateway = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    async def start(self, tls=None):
        """Listen on a free port, and return it."""
        await self._gateway.setup()
        self._loop = asyncio.get_running_loop()
        accept = partial(HttpConnection, self)
        self._listener = await self._loop.create_server(accept, "127.0.0.1", 0, backlog=1024, ssl=tls)
        return self._listener.sockets[0].getsockname()[1]

    async def stop(self):
        self._listener.close()
        self._listener = None
        for connection in list(self.connections):
            connection.transport.close()
        await self._gateway.cleanup()
        if self._first_crash:
            raise self._first_crash

    def admit(self, connection):
        """Returns its number."""
        self.connections.add(connection)
        self._wire.counts.connections += 1
        return self._wire.counts.connections

    def websocket_protocol(self):
        return self._gateway.server()

    def close_idle(self, seconds):
        since = time.monotonic() - seconds
        for connection in [each for each in self.connections if each.idle_since and each.idle_since < since]:
            connection.transport.close()

    def receive(self, connection, received):
        self.in_flight += 1
        self._run(self._depart, connection, received)

    def _run(self, step, connection, *arguments):
        if not self._listener:
            return
        try:
            step(connection, *arguments)
        except Exception as crash:
            # A failed assertion in a hook, or a bug here, must fail the test and not pass for weather.
            self._first_crash = self._first_crash or crash
            self._loop.call_exception_handler({"message": "The wire failed on a request", "exception": crash})
            self._answer(connection, 500, {}, b"")

    def _travel(self, fate, step, *arguments):
        if fate.round_trip:
            self._loop.call_later(fate.round_trip / 2, self._run, step, *arguments)
        else:
            step(*arguments)

    def _depart(self, connection, received):
        at, path = time.monotonic(), received.target.partition("?")[0]
        fate = self._wire.weather.fate(received.method, unquote(path.removeprefix(API)))
        self._travel(fate, self._arrive, connection, received, at, fate)

    def _read(self, connection, received, at):
        """Only on arrival, since a parsed body that lives for a moment costs far less than one that waits."""
        path, _, query = received.target.partition("?")
        route, params = _route_for(received.method, path)
        path, query = unquote(path.removeprefix(API)), _read_query(query)
        anonymous = route.anonymous and b"authorization" not in received.headers
        request = Request(at, received.method, route.template, path, query | params, not (route.by_token or anonymous))
        request.body, files = received.body()
        request.connection = connection.number
        if files:
            request.files = {name: content for _, name, content in files}
        if self._wire.record:
            record(self._wire.record, received, request, query, files)
        return route, request

    def _arrive(self, connection, received, at, fate):
        wire, (route, request) = self._wire, self._read(connection, received, at)
        if address := route.address and route.address(wire, request):
            channel, request.audience = address
            request.channel_id = channel.id
        headers = {"Date": _date(int(wire.clock.now()))}
        error = fate.error
        if fate.takes_effect:
            try:
                answer = self._handle(route, request, received, headers)
                request.took_effect = True
            except ApiError as refusal:
                error = error or refusal
        if error:
            answer = request.error = error.body
            headers |= error.headers
        request.status = error.status if error else 204 if answer is None else 200
        content = b""
        if error and error.page:
            content = error.page
        elif answer is not None:
            content, headers["Content-Type"] = orjson.dumps(answer), "application/json"
        wire.counts.add(request, headers)
        for observer in wire.on_request:
            observer(request)
        self._travel(fate, self._answer, connection, request.status, headers, content)

    def _answer(self, connection, status, headers, content):
        connection.respond(status, headers, content)
        self.in_flight -= 1
        self.last_active = time.monotonic()

    def _handle(self, route, request, received, headers):
        wire, assumed = self._wire, self._wire.assumed
        needs_agent = assumed.user_agent_with_interaction_token if route.by_token else assumed.user_agent_with_bot_token
        if needs_agent and not received.header(b"user-agent").startswith("DiscordBot ("):
            raise Code.BAD_USER_AGENT.error()
        if request.under_global_limit:
            if received.header(b"authorization") != f"Bot {wire.token}":
                raise ApiError(401, 0, "401: Unauthorized")
            wire.limits.spend_global()
        elif route.anonymous:
            wire.limits.spend_global(of="address")
        if route.bucket:
            resource = request.params.get("token") or request.params.get("channel") or request.params.get("guild")
            wire.limits.spend_route(route.bucket, resource, headers)
        if len(received.content) > LARGEST_REQUEST:
            raise Code.TOO_LARGE.error()
        for content in request.files.values():
            if wire.weather.refuses_uploads or len(content) > wire.upload_limit:
                raise Code.TOO_LARGE.error()
        return route.handle(wire, request)


def _route_for(method, path):
    for pattern, route in _PATTERNS[method]:
        if match := pattern.fullmatch(path):
            params = match.groupdict()
            return route, {name: unquote(value) for name, value in params.items()} if "%" in path else params
    return UNKNOWN_ROUTE, {}


@lru_cache(64)
def _read_query(query):
    return dict(parse_qsl(query, keep_blank_values=True))


@lru_cache(1)
def _date(second):
    return formatdate(second, usegmt=True)

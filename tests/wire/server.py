"""The HTTP server: it takes each request through the weather and the limits to its route."""

import asyncio
import time
from collections import Counter
from email.utils import formatdate
from functools import partial

import orjson
from aiohttp import web

from tests.wire import application_routes, bot_routes, token_routes
from tests.wire.errors import ApiError, Code
from tests.wire.recording import record
from tests.wire.routing import Request, Route

API = "/api/v10"
LARGEST_REQUEST = 25 * 1024 * 1024


def _not_found(world, request):
    raise ApiError(404, 0, "The wire has no such route")


UNKNOWN_ROUTE = Route("*", "/{unknown:.*}", _not_found, None, None, by_token=False)


class Counts:
    def __init__(self):
        self.requests = 0
        self.under_global_limit = 0
        self.by_route = Counter()  # by (method, route)
        self.by_status = Counter()
        self.by_error_code = Counter()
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


class Server:
    def __init__(self, wire):
        self.in_flight = 0
        self.last_active = 0.0
        self._wire = wire
        self._first_crash = None
        app = web.Application(client_max_size=LARGEST_REQUEST)
        app.router.add_get("/", wire.gateway.serve)
        for route in [*token_routes.routes, *bot_routes.routes, *application_routes.routes, UNKNOWN_ROUTE]:
            app.router.add_route(route.method, API + route.template, partial(self._serve, route))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    async def start(self):
        """Listen on a free port, and return it."""
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        return self._runner.addresses[0][1]

    async def stop(self):
        await self._runner.cleanup()
        if self._first_crash:
            raise self._first_crash

    async def _serve(self, route, http):
        self.in_flight += 1
        try:
            return await self._respond(route, http)
        except ConnectionError:
            return web.Response(status=400)  # the bot died before it had sent the whole request
        except Exception as crash:
            # A failed assertion in a hook, or a bug here, must fail the test and not pass for weather.
            self._first_crash = self._first_crash or crash
            raise
        finally:
            self.in_flight -= 1
            self.last_active = time.monotonic()

    async def _respond(self, route, http):
        wire = self._wire
        path = http.path.removeprefix(API)
        params = {**http.query, **http.match_info}
        request = Request(time.monotonic(), http.method, route.template, path, params, not route.by_token)
        request.body, request.files = await _read_body(http)
        if wire.record:
            await record(wire.record, http, request)
        fate = wire.weather.fate(http.method, path)
        await _travel(fate)
        if address := route.address and route.address(wire, request):
            channel, request.audience = address
            request.channel_id = channel.id
        # aiohttp supplies the machine's own date.
        headers = {"Date": formatdate(wire.clock.now(), usegmt=True)} if wire.clock.ahead else {}
        error = fate.error
        if fate.takes_effect:
            try:
                answer = self._handle(route, request, http.headers, headers)
                request.took_effect = True
            except ApiError as refusal:
                error = error or refusal
        if error:
            answer = request.error = error.body
            headers |= error.headers
        request.status = error.status if error else 204 if answer is None else 200
        body = None
        if error and error.page:
            body = error.page
        elif answer is not None:
            body, headers["Content-Type"] = orjson.dumps(answer), "application/json"
        wire.counts.add(request, headers)
        for observer in wire.on_request:
            observer(request)
        await _travel(fate)
        return web.Response(status=request.status, body=body, headers=headers)

    def _handle(self, route, request, received_headers, headers):
        wire, assumed = self._wire, self._wire.assumed
        needs_agent = assumed.user_agent_with_interaction_token if route.by_token else assumed.user_agent_with_bot_token
        if needs_agent and not received_headers.get("User-Agent", "").startswith("DiscordBot ("):
            raise Code.BAD_USER_AGENT.error()
        if not route.by_token:
            if received_headers.get("Authorization") != f"Bot {wire.token}":
                raise ApiError(401, 0, "401: Unauthorized")
            wire.limits.spend_global()
        if route.bucket:
            resource = request.params.get("token") or request.params.get("channel") or request.params.get("guild")
            wire.limits.spend_route(route.bucket, resource, headers)
        for content in request.files.values():
            if wire.weather.refuses_uploads or len(content) > wire.upload_limit:
                raise Code.TOO_LARGE.error()
        return route.handle(wire, request)


async def _travel(fate):
    if fate.round_trip:
        await asyncio.sleep(fate.round_trip / 2)


async def _read_body(http):
    if not http.content_type.startswith(("multipart/", "application/x-www-form")):
        return orjson.loads(await http.read() or b"{}"), {}
    form = await http.post()
    files = {}
    for part in form.values():
        if isinstance(part, web.FileField):
            with part.file:
                files[part.filename] = part.file.read()
    return orjson.loads(form.get("payload_json", "{}")), files

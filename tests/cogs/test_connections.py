"""Answers over a network that misbehaves, and a whole game over TLS."""

import asyncio
import re
import resource
import socket
from contextlib import ExitStack
from itertools import count
from types import SimpleNamespace

import aiohttp
import discord
import pytest
import trustme

from cogs.transport import rate_limits, sessions
from cogs.transport.answers import Answers
from cogs.transport.ban import Ban
from cogs.transport.budget import Budget, Urgency
from cogs.transport.clock import SteadyClock
from cogs.transport.errors import Limited
from cogs.transport.parts import note
from cogs.transport.rest import Rest
from tests.support.crowd import trials

NEVER = 3600  # seconds
HELLO = note("Hello")


def reply(body, status="200 OK", *, kind="application/json", more=""):
    return f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n{more}\r\n{body}".encode()


def message(message_id):
    return reply(f'{{"id": "{message_id}"}}')


class Server:
    """It gives each request to `handle`, which a test replaces, with the connection that it came by."""

    def __init__(self):
        self.requests = []  # each as the connection that it came by
        self.open = set()
        self.most_open = 0
        self.last_method = None

    async def handle(self, connection):
        connection.write(message(1))

    def script(self, *replies, then_close=False):
        left = list(replies)

        async def handle(connection):
            connection.write(left.pop(0))
            if then_close:
                connection.close()

        self.handle = handle

    async def serve(self, reader, connection):
        self.open.add(connection)
        self.most_open = max(self.most_open, len(self.open))
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"Content-Length: (\d+)", head)
                await reader.readexactly(int(length[1]) if length else 0)
                self.requests.append(connection)
                self.last_method = head.split()[0].decode()
                await self.handle(connection)
        except (asyncio.IncompleteReadError, ConnectionError):
            connection.close()
            self.open.discard(connection)

    async def open_connections(self, answers, how_many):
        """Leaves that many in the pool, by holding every reply until all of the requests are there."""
        all_there = asyncio.Barrier(how_many)

        async def handle(connection):
            await all_there.wait()
            connection.write(message(1))

        self.handle = handle
        await asyncio.gather(*(answers.tell(press(), HELLO) for _ in range(how_many)))
        self.requests.clear()
        return set(self.open)


_interaction_ids = count(1)


def press(*, answered=False):
    response = discord.InteractionResponse(None)
    response._response_type = discord.InteractionResponseType.deferred_message_update if answered else None
    number = next(_interaction_ids)
    return SimpleNamespace(id=number, token=f"token{number}", channel_id=1, response=response)


@pytest.fixture
async def server(monkeypatch):
    server = Server()
    listener = await asyncio.start_server(server.serve, "127.0.0.1", 0, backlog=1024)
    server.port = listener.sockets[0].getsockname()[1]
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://localhost:{server.port}/api/v10")
    resolve_to(monkeypatch, server.port)
    # A busy machine must not bring on a repeat or a time-out that a test does not expect.
    monkeypatch.setattr(sessions, "REPEAT_AFTER", 20)
    yield server
    listener.close()
    for connection in list(server.open):
        connection.close()
        await connection.wait_closed()


@pytest.fixture
async def rest(server):
    clock = SteadyClock()
    async with discord.Client(intents=discord.Intents.none()) as client:
        server.script(reply('{"id": "1"}'))
        await client.http.static_login("token")
        server.requests.clear()
        del server.handle
        rest = Rest(client, clock, Ban(clock), Budget(clock))
        yield rest
        await rest.close()


@pytest.fixture
def answers(rest):
    return Answers(rest)


def resolve_to(monkeypatch, *ports, stalls=False):
    """Discord's name leads to these ports on loopback, in this order."""

    async def resolve(_, host, *__, **___):
        if stalls:
            await asyncio.Future()
        address = {"hostname": host, "host": "127.0.0.1", "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [address | {"port": port} for port in ports]

    monkeypatch.setattr(aiohttp.DefaultResolver, "resolve", resolve)


async def test_an_answer_gets_past_a_first_address_that_drops_packets(server, answers, monkeypatch):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as silent, ExitStack() as stack:
        for _ in range(3):  # once its backlog is full, the system drops further packets for it
            filler = stack.enter_context(socket.socket())
            filler.setblocking(False)
            filler.connect_ex(silent.getsockname())
        resolve_to(monkeypatch, silent.getsockname()[1], server.port)
        monkeypatch.setattr(sessions, "REPEAT_AFTER", NEVER)
        assert await answers.tell(press(), HELLO) == 1


async def test_new_connections_do_not_wait_for_a_resolver_that_has_stalled(server, answers, monkeypatch):
    server.script(*[reply('{"id": "1"}', more="Connection: close\r\n")] * 4, then_close=True)
    await answers.tell(press(), HELLO)
    resolve_to(monkeypatch, stalls=True)
    assert [await answers.tell(press(), HELLO) for _ in range(3)] == [1, 1, 1]
    assert len(set(server.requests)) == 4


@pytest.mark.parametrize(
    ("sent", "message_id"),
    [(b'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{"id": "7"}', 7), (message(7)[:-3], None)],
    ids=["whole", "cut short"],
)
async def test_a_follow_up_whose_reply_ends_with_the_connection_is_posted_once(server, answers, sent, message_id):
    server.script(*[sent] * 5, then_close=True)
    assert await answers.tell(press(answered=True), HELLO) == message_id
    assert len(server.requests) == 1


async def test_an_interim_reply_is_skipped_and_each_request_gets_its_own(server, answers):
    server.script(b"HTTP/1.1 103 Early Hints\r\n\r\n" + message(7), message(8))
    assert [await answers.tell(press(), HELLO) for _ in range(2)] == [7, 8]


@pytest.mark.parametrize(("body", "kind"), [("<html>Slow down</html>", "text/html"), ("{}", "application/json")])
async def test_a_rate_limit_that_does_not_say_how_long_is_still_one(server, rest, answers, monkeypatch, body, kind):
    monkeypatch.setattr(rate_limits, "UNSTATED_LIMIT", 0.01)
    limited = reply(body, "429 Too Many Requests", kind=kind, more="Via: 1.1 google\r\n")
    server.script(limited, message(7), limited)
    assert await answers.tell(press(), HELLO) == 7
    with pytest.raises(Limited):
        await rest.post(1, {"content": "Hello"}, urgency=Urgency.NORMAL)
    assert not rest.ban.seconds_left


@pytest.mark.parametrize("death", ["silent", "reset"])
async def test_an_answer_on_a_dead_connection_is_repeated_once_on_a_new_one(server, answers, monkeypatch, death):
    dead = await server.open_connections(answers, 12)

    async def handle(connection):
        if connection not in dead:
            connection.write(message(7))
        elif death == "reset":
            connection.transport.abort()

    server.handle = handle
    monkeypatch.setattr(sessions, "REPEAT_AFTER", 0.05 if death == "silent" else NEVER)
    assert await answers.tell(press(), HELLO) == 7
    assert sorted(connection in dead for connection in server.requests) == [False, True]


def test_a_repeat_leaves_time_for_a_new_connection():
    assert sessions.REPEAT_AFTER <= 3 / 2


@pytest.mark.parametrize("first_reply", ["late", "lost"])
async def test_a_repeat_of_an_answer_that_did_arrive_is_no_failure(server, answers, monkeypatch, first_reply):
    async def handle(connection):
        if len(server.requests) == 2:
            connection.write(reply('{"code": 40060, "message": "Acknowledged"}', "400 Bad Request"))
            if first_reply == "late":
                server.requests[0].write(message(7))
            else:
                server.requests[0].transport.abort()

    server.handle = handle
    monkeypatch.setattr(sessions, "REPEAT_AFTER", 0.05)
    assert await answers.tell(press(), HELLO) == (7 if first_reply == "late" else 0)


async def test_a_message_whose_replies_all_time_out_is_looked_for(server, answers, monkeypatch):
    async def handle(connection):
        if server.last_method == "GET":
            connection.write(message(7))

    server.handle = handle
    monkeypatch.setattr(sessions, "REPEAT_AFTER", 0.01)
    monkeypatch.setattr(sessions, "PATIENCE_AFTER_REPEAT", 0.01)
    assert await answers.tell(press(), HELLO) == 7


async def test_a_crowd_of_answers_leaves_files_for_the_database(server, answers):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))  # the server's ends are in this process too
    assert await asyncio.gather(*(answers.tell(press(), HELLO) for _ in range(1200))) == [1] * 1200
    assert server.most_open <= sessions.MOST_POOLED + 1  # one is left from the login
    assert sessions.MOST_POOLED + sessions.MOST_FRESH < 1024 * 2 / 3


async def test_a_whole_game_over_tls(tmp_path):
    async with trials.running(tmp_path, authority=trustme.CA()) as trial:
        await trial.play(trial.party(2, deals="1"))
        report = trial.report()
        assert (report["deals"], report["faults"]) == (1, {})

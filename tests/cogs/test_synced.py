"""The synced message by itself, with no game, on the wire."""

import asyncio

import aiohttp
import discord
import pytest

from cogs.transport.answers import Answers
from cogs.transport.ban import Ban
from cogs.transport.budget import Budget, Urgency
from cogs.transport.channel import Channel, Place, Token
from cogs.transport.clock import SteadyClock
from cogs.transport.parts import note
from cogs.transport.rest import Rest
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from engine.live.background import Background
from tests.support.wire import Permission, Wire


class Counter:
    """Owns one message, which shows a number."""

    name = "counter"

    def __init__(self, wire, transport):
        self.wire, self.transport, self.channel = wire, transport, wire.add_channel()
        self.number, self.refusals = None, []
        self.synced = SyncedMessage("only", self, Channel(self.channel.id), transport, temporary=True, restored=False)

    async def show(self, *numbers):
        for number in numbers:
            self.number = number
            self.synced.touch()
            await asyncio.sleep(0.001)
        await self.transport.drain(20)
        return [message.text for message in self.channel.messages]

    def wanted(self, _):
        return None if self.number is None else Wanted(note(str(self.number)), self.number)

    def moved(self, _):
        pass

    settled = moved

    def gives_up(self, _, code, *, reacting):
        self.refusals.append(code)
        return True


@pytest.fixture
async def counter(monkeypatch):
    clock, trace = SteadyClock(), aiohttp.TraceConfig()
    budget = Budget(clock)
    budget.last_second.watch(trace)
    async with Wire(latency=0.1) as wire, discord.Client(intents=discord.Intents.none(), http_trace=trace) as client:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{wire.port}/api/v10")
        await client.login(wire.token)
        rest = Rest(client, clock, Ban(clock), budget)
        yield Counter(wire, Transport(rest, Answers(rest), budget, clock, Background()))
        await rest.close()


async def test_only_the_newest_screen_is_sent_and_an_unchanged_one_is_not(counter):
    sent = counter.wire.counts.requests
    assert await counter.show(*range(10)) == ["9"]
    assert await counter.show(9) == ["9"]
    assert counter.wire.counts.requests - sent < 5
    assert counter.synced.version_shown == 9


async def test_a_post_that_arrived_though_it_failed_is_not_doubled(counter):
    counter.wire.weather.fail("POST", "/messages", 503, after_effect=True)
    assert await counter.show(1, 2) == ["2"]


async def test_it_is_posted_again_when_deleted_moved_down_on_request_and_deleted_when_unwanted(counter):
    await counter.show(1)
    counter.wire.delete(counter.channel.messages[0])
    assert await counter.show(2) == ["2"]
    first, counter.synced.moving = counter.channel.messages[0].id, True
    assert await counter.show(2) == ["2"]
    assert counter.channel.messages[0].id > first
    assert await counter.show(None) == []


async def test_its_owner_hears_of_a_refusal_and_can_give_up(counter):
    counter.wire.deny(counter.channel, Permission.SEND_MESSAGES)
    assert await counter.show(1) == []
    assert counter.refusals == [50013]


async def test_a_private_message_whose_token_ran_out_is_taken_up_again_by_a_click(counter):
    synced, counter.wanted = counter.synced, lambda _: Wanted(note("1"), 1, may_post=False)
    synced.place = Place(counter.channel.id, 7, Token("expired", 0), ephemeral=True)
    await counter.show(1)
    assert synced.place is None
    assert synced._settle_at(Place(counter.channel.id, 7, Token("fresh", 2e10), ephemeral=True), clicked=True)


async def test_requests_that_bunch_up_behind_the_budget_meet_no_global_limit(counter):
    channels = [counter.wire.add_channel(counter.channel.guild) for _ in range(80)]
    rest, counter.transport.budget.per_second = counter.transport.rest, 10_000
    await asyncio.gather(*(rest.post(channel.id, {"content": "x"}, urgency=Urgency.NORMAL) for channel in channels))
    assert not counter.wire.counts.rate_limited

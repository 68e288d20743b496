"""The synced message by itself, with no game, on the wire."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

import aiohttp
import discord
import pytest
import yarl

from cogs.transport import answers, recovery
from cogs.transport.answers import Answers
from cogs.transport.ban import Ban
from cogs.transport.budget import Budget, Urgency
from cogs.transport.channel import Channel, Place, Token
from cogs.transport.clock import SteadyClock
from cogs.transport.parts import button, note, row, screen, text
from cogs.transport.rest import Rest
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from engine.live.background import Background
from tests.support.wire import Permission, Wire, until


class Counter:
    """Owns one message, which shows a number."""

    def __init__(self, wire, transport):
        self.wire, self.transport, self.channel = wire, transport, wire.add_channel()
        self.name = f"counter {self.channel.id}"
        self.number, self.refusals = None, []
        self.synced = SyncedMessage("only", self, Channel(self.channel.id), transport, temporary=True, restored=False)

    async def show(self, *numbers):
        for number in numbers:
            self.number = number
            self.synced.touch()
            await asyncio.sleep(0)  # The message's task gets a turn.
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


@asynccontextmanager
async def connected(wire, monkeypatch):
    clock, trace = SteadyClock(), aiohttp.TraceConfig()
    budget = Budget(clock)
    if wire.limits.enabled:
        budget.last_second.watch(trace)
    async with wire, discord.Client(intents=discord.Intents.none(), http_trace=trace) as client:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{wire.port}/api/v10")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(wire.gateway.url))
        await client.login(wire.token)
        rest = Rest(client, clock, Ban(clock), budget)
        yield client, Transport(rest, Answers(rest), budget, clock, Background())
        await rest.close()


@pytest.fixture
async def counter(monkeypatch):
    wire = Wire(latency=0.1)
    async with connected(wire, monkeypatch) as (_, transport):
        yield Counter(wire, transport)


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


async def test_a_screen_that_is_wanted_while_an_older_one_is_being_refused_is_still_sent(counter):
    await counter.show(1)

    def want_a_newer_one(request):
        counter.number = 3
        counter.synced.touch()

    counter.wire.on_request.append(want_a_newer_one)
    counter.wire.weather.fail("PATCH", "/messages", 400, code=50035)
    assert await counter.show(2) == ["3"]


class Tally(Counter):
    """Its message has a button, whose press adds one."""

    def wanted(self, _):
        shown = screen(text(str(self.number)), row(button("More", "more")))
        return Wanted(shown, self.number, Urgency(self.number % len(Urgency)))

    def gives_up(self, _, code, *, reacting):
        return False


@pytest.mark.parametrize("seed", range(3))
async def test_every_message_ends_on_the_newest_state_whatever_fails_or_overlaps(seed, monkeypatch):
    rng, wire = Random(seed), Wire(seed=seed, rate_limits=False)
    wire.answer_deadline = 60
    monkeypatch.setattr(recovery, "MAX_PAUSE", 0.01)
    async with connected(wire, monkeypatch) as (client, transport):
        transport.budget.per_second = 10_000
        ana = wire.add_user("Ana")
        tallies = {tally.channel.id: tally for tally in (Tally(wire, transport) for _ in range(20))}

        @client.event
        async def on_interaction(interaction):
            transport.background.adopt(asyncio.current_task())
            tally = tallies[interaction.channel_id]
            tally.number += 1
            await tally.synced.answer(interaction, tally.wanted(None), new=False)

        async def meddle(tally):
            clicks = []
            for _ in range(12):
                if rng.random() < 0.4 and tally.channel.messages:
                    clicks.append(ana.click(rng.choice(tally.channel.messages), "More"))
                else:
                    tally.number += 1
                    tally.synced.touch(rng.choice(list(Urgency)))
                due = wire.counts.requests + rng.randrange(8)
                await until(lambda due=due: wire.counts.requests >= due or tally.synced.idle)
            await asyncio.gather(*clicks)

        connection = asyncio.create_task(client.connect())
        await until(wire.gateway.all_connected)
        await asyncio.gather(*(tally.show(0) for tally in tallies.values()))
        wire.weather.latency, wire.weather.failure_statuses = (0, 0.05), (500, 503)
        wire.weather.failure_share = 0.1
        await asyncio.gather(*map(meddle, tallies.values()))
        await transport.drain(60)
        connection.cancel()
        for tally in tallies.values():
            assert [message.text for message in tally.channel.messages] == [str(tally.number)]
            assert (tally.synced.idle, tally.synced.version_shown) == (True, tally.number)


@pytest.mark.parametrize(
    ("arrives", "can_ask", "left"),
    [(True, True, ["2"]), (True, False, []), (False, True, [])],
    ids=["found", "deleted", "lost"],
)
async def test_a_private_answer_that_seemed_to_fail_is_never_left_stale(monkeypatch, arrives, can_ask, left):
    wire = Wire(rate_limits=False)
    wire.answer_deadline = 60
    monkeypatch.setattr(answers, "RETRY_PAUSES", ())
    async with connected(wire, monkeypatch) as (client, transport):
        ana, public, private = wire.add_user("Ana"), Tally(wire, transport), Counter(wire, transport)
        private.synced = SyncedMessage(
            "own", private, Channel(public.channel.id), transport, temporary=False, restored=False
        )
        private.wanted = lambda _: Wanted(note(str(private.number)), private.number, may_post=False)
        private.number, answered = 1, asyncio.Event()

        @client.event
        async def on_interaction(interaction):
            await private.synced.answer(interaction, private.wanted(None), new=True, ephemeral=True)
            answered.set()

        connection = asyncio.create_task(client.connect())
        await until(wire.gateway.all_connected)
        await public.show(0)
        wire.weather.fail("POST", "/callback", 503, after_effect=arrives)
        wire.weather.fail("GET", "@original", 503, times=0 if can_ask else 1)
        ana.click(public.channel.messages[0], "More")
        await answered.wait()
        await private.show(2)
        connection.cancel()
        assert [message.text for message in ana.ephemerals(public.channel)] == left

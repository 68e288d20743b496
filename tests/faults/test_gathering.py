"""Presses that overlap while Discord is slow."""

import asyncio

import pytest

from tests.support.crowd import trials
from tests.support.wire import until


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path) as trial:
        yield trial


async def test_a_split_meets_a_late_comer_and_then_a_double_tap(trial):
    wire, party = trial.wire, trial.party(8)
    channel, (host, *guests, late) = party.channel, party.people
    await host.command(channel, "dimnjak new")
    for guest in guests:
        await guest.click(party.board(), "Join")
    await wire.settle()
    board = party.board()

    wire.weather.delay("POST", "/threads", 0.5)
    await host.click(board, "Split and start")
    await late.click(board, "Join")
    await until(lambda: [thread.archived for thread in wire.threads_of(channel)] == [True])
    assert "just come or gone" in host.ephemerals(channel)[-1].text

    wire.weather.delay("POST", "/threads", 0.5)
    await asyncio.gather(host.click(board, "Split and start"), host.click(board, "Split and start"))
    await until(lambda: len(trial.audit.query("SELECT 1 FROM live_tables")) == 2)
    await wire.settle()
    _, thread = wire.threads_of(channel)
    moved = {person.id for person in party.people} - trial.audit.table(party).people
    assert [message.pings for message in thread.messages if message.pings] == [moved]
    assert len(moved) == 4

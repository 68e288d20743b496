"""Faults that need the bot as its own process, on a wire with latency, deadlines and rate limits."""

import asyncio

import psutil
import pytest

from engine.actions import Dalje, Give
from tests.support import strategy
from tests.support.crowd import trials
from tests.support.crowd.matches import actions, on_turn, started
from tests.support.wire import Permission, until


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, latency=0.02) as trial:
        yield trial
        assert not trial.report()["faults"]


async def test_simultaneous_repeated_and_late_clicks(trial):
    party, mover = await started(trial, odzacar="limited")
    panel = party.panel(mover)
    taps = [mover.click(panel, "Dalje") for _ in range(2)]
    taps[0].dispatch()
    assert [tap.missed for tap in await asyncio.gather(*taps)] == [False, False]
    assert len(actions(trial, party)) == 1

    await mover.click(party.panel(mover), "Odžačar")
    await trial.wire.settle()
    await asyncio.gather(
        *(p.click(party.panel(p), strategy.enabled(party.panel(p).buttons, "card")[0]) for p in party.people)
    )
    await asyncio.gather(*(p.click(party.panel(p), "Give") for p in party.people))
    assert sum(isinstance(action, Give) for action in actions(trial, party)) == 3

    await trial.wire.settle()
    mover, before = on_turn(trial, party), actions(trial, party)
    await trial.wire.drop_gateway(3.5)
    assert (await mover.click(party.panel(mover), "Dalje")).missed
    await until(lambda: "did not get through" in trial.bot.output, 30)
    assert actions(trial, party) == before
    await mover.click(party.panel(mover), "Dalje")
    assert len(actions(trial, party)) == len(before) + 1


async def test_a_move_and_its_timeout_count_once(tmp_path):
    async with trials.running(tmp_path, movable_time=True) as trial:
        wire, process = trial.wire, psutil.Process(trial.bot.pid)
        party, mover = await started(trial)
        table, panel = trial.audit.table(party), party.panel(mover)
        await wire.pass_time(table.clock.deadline - wire.clock.now() - 1)

        # The bot wakes to find both the press waiting and the timer due.
        process.suspend()
        tap = mover.click(panel, "Dalje")
        await until(lambda: tap.dispatched_at)
        wire.clock.ahead += 1
        trial.bot.write_clock()
        process.resume()
        assert not (await tap).missed
        await wire.settle()
        assert [action.seat for action in actions(trial, party)] == [table.deal.turn]
        assert not trial.report()["faults"]


async def test_failing_slow_and_reordered_requests_end_on_the_newest_state(trial):
    party, mover = await started(trial, odzacar="limited")
    weather = trial.wire.weather
    weather.fail("POST", "/callback", 500, times=2)
    weather.fail("PATCH", "/channels/", 503)
    weather.fail("PATCH", "/channels/", 429)
    assert "says Dalje" in (await mover.click(party.panel(mover), "Dalje")).message.text
    second = on_turn(trial, party)
    await until(lambda: "Your turn" in party.panel(second).text)

    slow = weather.delay("PATCH", "/webhooks/", 1.0, times=2)
    await second.click(party.panel(second), "Dalje")
    await until(lambda: slow.times == 0)
    await mover.click(party.panel(mover), "Odžačar")  # its answer overtakes the slow edit of the same panel
    await trial.wire.settle(0.6)
    assert all("Odžačar!" in shown.text for shown in (party.board(), *map(party.panel, party.people)))


async def test_a_click_on_a_message_that_has_just_been_deleted_is_still_answered(trial):
    party, mover = await started(trial)
    panel = party.panel(mover)
    click = mover.click(panel, "Dalje")
    mover.delete(panel)
    assert not (await click).missed
    await until(lambda: party.panel(mover) and "says Dalje" in party.panel(mover).text)


async def test_dead_tokens_old_messages_and_an_archived_thread(trial):
    wire = trial.wire
    party, mover = await started(trial, channel=wire.add_thread(wire.add_channel(trial.guild)))
    wire.token_lifetime = 0.5
    wire.age(0.6)
    wire.set_archived(party.channel, True)
    await mover.click(party.panel(mover), "Dalje")
    await until(lambda: "says Dalje" in party.board().text)
    await wire.settle()
    assert len(party.channel.messages) == 1
    assert wire.counts.by_error_code[50027] == 1  # a dead token is not tried again


async def test_losing_a_permission_the_channel_or_the_server_closes_the_table(trial):
    wire = trial.wire
    (muted, mover), (deleted, _), (kicked, _) = [await started(trial, 2) for _ in range(3)]
    wire.token_lifetime = 0.5
    wire.age(0.6)
    wire.deny(muted.channel, Permission.VIEW_CHANNEL)
    await mover.click(muted.panel(mover), "Dalje")
    await until(lambda: "View Channel" in muted.panel(mover).text)
    wire.delete_channel(deleted.channel)
    await until(lambda: "closed" in deleted.panel(deleted.people[0]).text)
    wire.remove_bot(trial.guild)
    await until(lambda: "closed" in kicked.panel(kicked.people[0]).text)
    assert trial.audit.query("SELECT count(*) FROM live_tables") == [(0,)]


async def test_a_token_that_is_reset_stops_the_bot_and_keeps_the_games(trial):
    party, mover = await started(trial)
    trial.wire.token += "-reset"
    await mover.click(party.panel(mover), "Dalje")
    assert await trial.bot.wait_exit() == 2
    assert "Discord rejected DISCORD_TOKEN" in trial.bot.output
    assert trial.audit.query("SELECT count(*) FROM live_tables") == [(1,)]


async def test_two_shards(tmp_path):
    async with trials.running(tmp_path, shards=2, movable_time=True) as trial:
        first, _ = await started(trial, 2)
        trial.guild = trial.wire.add_guild()
        second, mover = await started(trial, 2)
        assert {(party.channel.guild.id >> 22) % 2 for party in (first, second)} == {0, 1}
        await mover.click(second.panel(mover), "Dalje")  # a DM arrives on shard 0
        await until(lambda: "says Dalje" in second.board().text)
        assert isinstance(actions(trial, second)[0], Dalje)

"""A wrong system clock and a shard that is down cost nobody a turn, and freeze nothing."""

import asyncio

import pytest

from tests.support.crowd import trials
from tests.support.crowd.matches import actions, on_turn
from tests.support.crowd.passing_time import moment_of, pass_until, reached, shown_deadline
from tests.support.screens import is_paused, verbs
from tests.support.wire import until

TURN, COUNTDOWN, HOUR = 15, 3, 3600
ROUNDING = 2  # screens show whole seconds, and so does the date by which a login sets the clock


def fast(tmp_path, **settings):
    return trials.running(tmp_path, movable_time=True, rate_limits=False, **settings)


async def in_lobby(trial, size=2, **options):
    party = trial.party(size, turn_time=f"{TURN}s", **options)
    while not (party.board() and all(person.name in party.board().text for person in party.people)):
        await party.step()
    return party


async def start(party):
    await party.people[0].click(party.board(), "Start")


def timeout_of(party):
    return moment_of(party.wire, lambda: "Dalje" in party.board().text or "Sulundar" in party.board().text)


async def at_the_call(trial):
    party = trial.party(11)
    while not (party.board() and "ready" in verbs(party.board())):
        await party.step_or_wait()
    return party


def shows_a_whole_turn(party, since):
    return since + TURN - ROUNDING <= shown_deadline(party.board()) <= party.wire.clock.now() + TURN + ROUNDING


@pytest.mark.parametrize("jump", [-HOUR, HOUR])
async def test_the_system_clock_jumps_in_a_turn_and_in_a_countdown(tmp_path, jump):
    async with fast(tmp_path, clock_skew=0) as trial:
        wire, now = trial.wire, trial.wire.clock.now
        racers, duel = await at_the_call(trial), await in_lobby(trial)
        turn_began = now()
        await start(duel)
        for person in racers.people:
            countdown_began = now()
            await person.click(racers.board(), "Ready")
        timeout, reveal = timeout_of(duel), moment_of(wire, racers.pool)
        assert "Cards turn over" in racers.board().text

        trial.bot.jump_clock(jump)
        assert await reached(wire, reveal, now() + COUNTDOWN) >= countdown_began + COUNTDOWN
        await until(lambda: shown_deadline(racers.board()))
        assert countdown_began + 30 <= shown_deadline(racers.board()) <= now() + 30 + ROUNDING
        mover = on_turn(trial, duel)
        assert "refresh" in verbs((await mover.click(duel.panel(mover), "Refresh")).message)
        assert await reached(wire, timeout, now() + TURN) >= turn_began + TURN
        assert shows_a_whole_turn(duel, since=turn_began + TURN)
        assert not trial.report()["faults"]


@pytest.mark.parametrize("skew", [-HOUR, HOUR])
async def test_the_system_clock_is_wrong_from_the_start(tmp_path, skew):
    async with fast(tmp_path, clock_skew=skew) as trial:
        wire, now = trial.wire, trial.wire.clock.now
        duel = await in_lobby(trial)
        began = now()
        await start(duel)
        assert shows_a_whole_turn(duel, since=began)
        assert await reached(wire, timeout_of(duel), now() + TURN) >= began + TURN

        # And the other way after a restart, with a turn under way.
        await trial.bot.kill()
        trial.bot.jump_clock(-2 * skew)
        turn_began, before = began + TURN, actions(trial, duel)
        await trial.bot.start()
        await pass_until(wire, now() + 3)
        mover = on_turn(trial, duel)
        assert not is_paused(duel.board())
        await mover.click(duel.panel(mover), "Refresh")
        timeout = moment_of(wire, lambda: actions(trial, duel) != before)
        assert await reached(wire, timeout, now() + TURN) >= turn_began + TURN
        assert not trial.report()["faults"]


@pytest.mark.parametrize(("down", "is_ready"), [(0, True), (1, False)])  # a drop can come before `shard_ready`
async def test_one_shard_is_down(tmp_path, down, is_ready):
    """DMs arrive on shard 0, so without it nobody can press their panel, whichever shard their table is on."""
    async with fast(tmp_path, shards=2, until_ready=is_ready) as trial:
        wire, now = trial.wire, trial.wire.clock.now
        guilds = trial.guild, wire.add_guild()
        duels = []
        for trial.guild in guilds:
            duels.append(await in_lobby(trial))
        trial.guild = guilds[1 - down]
        solo = trial.party(1, computers=["easy"] * 2, odzacar="off", turn_time="5min")
        while not solo.board() or solo.board().text.count("🤖") < 2:
            await solo.step()
        await asyncio.gather(*map(start, duels))
        timeouts = list(map(timeout_of, duels))

        await wire.drop_gateway(HOUR, shard=down)
        await start(solo)
        person, ends = solo.people[0], now() + 2.5 * TURN
        while now() < ends or {action.seat for action in actions(trial, solo)} != {0, 1, 2}:
            assert now() < ends + 60, "the computers have stopped"
            if f"👉 **{person.name}" in solo.board().text:
                await person.command(solo.channel, "dalje")
            await pass_until(wire, now() + 2)
        spared = [0, 1] if down == 0 else [1]
        assert [actions(trial, duels[shard]) for shard in spared] == [()] * len(spared)
        if down == 1:
            await until(lambda: timeouts[0])

        back = now()
        await wire.drop_gateway(0, shard=down)
        await trial.bot.wait_connected()
        await pass_until(wire, now() + 1)
        latest = now() + 2 * TURN + 2
        for shard in spared:
            assert await reached(wire, timeouts[shard], latest) >= back + TURN
        assert not trial.report()["faults"]

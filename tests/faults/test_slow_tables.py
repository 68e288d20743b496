"""Whole games on slow tables, whose Grabac is raced in each player's own time."""

import asyncio
import os
import signal
from copy import copy
from itertools import cycle
from math import inf

import pytest

from engine.combinations import kind_of
from tests.support import strategy
from tests.support.crowd import trials
from tests.support.crowd.own_time import runs_of
from tests.support.crowd.passing_time import pass_until
from tests.support.screens import button_under_pool, pool_on, verbs
from tests.support.wire import PUBLIC, until

DOWNTIME = 20


@pytest.fixture
async def trial(tmp_path):
    async with trials.running(tmp_path, movable_time=True, rate_limits=False) as trial:
        yield trial


async def to_the_call(trial, *tables):
    """Each table is a size and a turn time."""
    parties = [trial.party(size, turn_time=clock) for size, clock in tables]

    async def play_a_while(party):
        for _ in range(12):  # moves, which is within the flood limit
            if not (party.board() and "alone" in verbs(party.board())):
                await party.step_or_wait()

    while not all(party.board() and "alone" in verbs(party.board()) for party in parties):
        await asyncio.gather(*map(play_a_while, parties))
        await trial.wire.pass_time(3, quiet=0.01)
        # Once in a long while a pool holds no combination, and there is no race.
        parties = [trial.party(len(p.people), **p.options) if p.over else p for p in parties]
    return parties


def run_of(trial, party, person):
    table = trial.audit.table(party)
    return runs_of(table).get(table.seat_of(person.id))


async def open_pool(party, person, way="board"):
    await until(lambda: way in party.ways_to_race(person))
    await person.click(party.ways_to_race(person)[way], "Race alone")
    await until(lambda: len(pool_on(party.own_sheets(person))) == 4 * len(party.people) + 4)


async def race_to_the_end(trial, party, person):
    while (run := run_of(trial, party, person)) and not run.is_over:
        await party.race_alone(person) or await trial.wire.settle(0.02)


async def restart(trial, downtime=0):
    await trial.bot.kill()
    await trial.wire.pass_time(downtime)
    trial.wire.weather.injections.clear()
    await trial.bot.start()


async def test_a_race_alone_survives_a_kill_in_each_step(trial):
    wire, audit, now = trial.wire, trial.audit, trial.wire.clock.now
    parties = await to_the_call(trial, (2, "5min"), (4, "24h"), (8, "off"))
    firsts = list(zip(parties, (party.people[0] for party in parties), ("board", "ping", "panel"), strict=True))
    await restart(trial)

    # Pressed, but the cards never arrived: no time is counted.
    for party, person, way in firsts:
        await until(lambda: way in party.ways_to_race(person))  # noqa: B023
        press = person.click(party.ways_to_race(person)[way], "Race alone")
        wire.weather.fail("POST", f"/interactions/{press.id}/", times=inf)
    await until(lambda: all(run_of(trial, party, person) for party, person, _ in firsts))
    await restart(trial, DOWNTIME)
    assert not any(party.own_sheets(person) for party, person, _ in firsts)
    shown_from = now()
    await asyncio.gather(*(open_pool(*each) for each in firsts))
    assert [len(party.own_sheets(person)) for party, person, _ in firsts] == [1, 1, 2]

    # In the middle of a four, and on the bigger tables after a grab. The old buttons go on working.
    for party, person, _ in firsts:
        assert len(party.people) == 2 or await party.race_alone(person)
        pool = pool_on(party.own_sheets(person))
        for card in strategy.next_grab(pool)[:2]:
            await person.click(*pool[card])
    await restart(trial, DOWNTIME)
    for party, person, _ in firsts:
        assert len(run_of(trial, party, person).grabs) == (len(party.people) > 2)
    await asyncio.gather(*(race_to_the_end(trial, party, person) for party, person, _ in firsts))
    for party, person, _ in firsts:
        assert 0 <= run_of(trial, party, person).grabs[-1][0] <= now() - shown_from - DOWNTIME

    # One has finished, and gets no second try.
    await restart(trial)
    for party, person, _ in firsts:
        assert "had your try" in (await person.click(party.board(), "Race alone")).message.text
        await until(lambda: not pool_on(party.own_sheets(person)))  # noqa: B023  # a second sheet follows the answer

    async def others_race(party):
        ways = cycle(("panel", "ping", "board"))
        for person in party.people[1:-1]:
            await open_pool(party, person, next(ways))
        pools = {tuple(pool_on(party.own_sheets(person))) for person in party.people[1:-1]}
        await asyncio.gather(*(race_to_the_end(trial, party, person) for person in party.people[1:-1]))
        return party, pools, next(ways)

    # The last of each table begins only now, so that their time cannot run out while others race.
    for party, pools, way in await asyncio.gather(*map(others_race, parties)):
        await open_pool(party, party.people[-1], way)
        assert len(pools | {tuple(pool_on(party.own_sheets(party.people[-1])))}) == len(party.people) - 1

    # Resolved, but nobody has been told.
    wire.weather.fail("POST", "/messages$|/webhooks/", times=inf)
    await asyncio.gather(*(race_to_the_end(trial, party, party.people[-1]) for party in parties))
    assert [list(audit.result_pings(party).values()) for party in parties] == [[0] * 2, [0] * 4, [0] * 8]
    await restart(trial)
    await until(lambda: all(all(audit.result_pings(party).values()) for party in parties))
    await wire.settle()
    await restart(trial)
    await pass_until(wire, now() + 3)
    await until(lambda: not any(map(audit.stale_screens, parties)))
    assert [list(audit.result_pings(party).values()) for party in parties] == [[1] * 2, [1] * 4, [1] * 8]
    for party in parties:
        # The last grab of all is answered with the result, and may be that person's only one.
        assert {name for _, name, _ in party.grabbed_alone} >= {person.name for person in party.people[:-1]}
        assert len(audit.records(party)) == 1
    assert not trial.report()["faults"]


async def test_the_audit_notices_each_leak_of_a_race_alone(trial):
    (party,), audit, requests = await to_the_call(trial, (11, "24h")), trial.audit, []
    racer, rival, latecomer, *_ = party.people
    trial.wire.on_request.append(requests.append)
    await open_pool(party, racer)
    fresh = next(request for request in requests if request.audience == racer.id and ":pool:" in str(request.body))
    await open_pool(party, rival)
    assert await party.race_alone(racer)
    await trial.wire.settle()
    (_, _, cards), name = *party.grabbed_alone, racer.name
    assert not trial.report()["faults"]

    def leaks(audience, body):
        planted = copy(fresh)
        planted.audience, planted.body = audience, body
        audit.leaks.clear()
        audit.scan(planted)
        return {secret for _, _, secrets, _ in audit.leaks for secret in secrets}

    assert "the pool" in leaks(PUBLIC, fresh.body) & leaks(latecomer.id, fresh.body)
    written_out = {"content": " ".join(pool_on(party.own_sheets(rival)))}
    assert leaks(PUBLIC, written_out)
    assert leaks(latecomer.id, written_out)
    grab = {"content": "Someone grabs " + " ".join(cards)}
    assert leaks(racer.id, grab) == set()
    assert leaks(rival.id, grab) == {f"the race of {name}"}
    assert leaks(PUBLIC, {"content": f"Grabac\n**{name}** 2 · ❌"}) == {f"the race of {name}"}
    sheets = {"components": [part for sheet in party.own_sheets(racer) for part in sheet.components[1:]]}
    assert leaks(rival.id, sheets) == {"which cards others have taken"}


async def all_but_one_fumble(trial, party):
    """Returns the taps with which the last would, and so end the race."""

    async def wrong_four(person):
        await open_pool(party, person)
        pool = pool_on(party.own_sheets(person))
        cards = list(pool)
        fours = (tuple(cards[start : start + 4]) for start in range(len(cards) - 3))
        places = [pool[card] for card in next(four for four in fours if not kind_of(four, "both"))]
        sheet, _ = places[-1]
        return [*places, (sheet, button_under_pool(sheet))]

    for person in party.people[1:]:
        for place in await wrong_four(person):
            await person.click(*place)
    return await wrong_four(party.people[0])


@pytest.mark.parametrize("fault", ["kill", "lost answer"])
async def test_the_result_pings_once_though_the_bot_never_learns_that_it_was_posted(trial, fault):
    (party,), wire = await to_the_call(trial, (11, "24h")), trial.wire
    places = await all_but_one_fumble(trial, party)
    await wire.settle()

    def kill_at_the_ping(change, message):
        if "Grabac is over" in message.content:
            wire.on_message.remove(kill_at_the_ping)
            os.kill(trial.bot.pid, signal.SIGKILL)

    if fault == "kill":
        wire.on_message.append(kill_at_the_ping)
    else:
        wire.weather.fail("POST", f"/channels/{party.channel.id}/messages$|/webhooks/", after_effect=True)
    for place in places[:-1]:
        await party.people[0].click(*place)
    party.people[0].click(*places[-1])
    await until(lambda: any(trial.audit.result_pings(party).values()))
    if fault == "kill":
        await restart(trial)
    await pass_until(wire, wire.clock.now() + 5)
    await wire.settle()
    assert list(trial.audit.result_pings(party).values()) == [1] * 11

"""A restart with many stored tables: how soon it answers, how many requests it makes, and when each table goes on."""

import asyncio
import sqlite3
import time
from collections import Counter
from contextlib import closing
from random import Random

import msgspec

from engine.table.state import Table
from tests.bench.load.measure import DATABASE, bench, megabytes
from tests.bench.load.stored import Store

COMPUTER_EVERY = 10  # tables
POLL_SECONDS = 2


async def restart(tables=10_000, seconds=15, wake_seconds=150):
    """The tokens have run out, which is the worst case: every screen costs a request under the global limit.

    Nobody plays after the first move, so each clock shows that it ran by running out. That takes a turn's 60 s of the
    `wake_seconds`.
    """
    async with bench() as (wire, bot):
        await bot.kill()
        await wire.settle()
        store, path, movers = Store(wire, Random(1), turns_only=True), bot.cwd / DATABASE, []
        for number in range(tables):
            guild = wire.add_guild() if number % 10 == 0 else wire.guilds[-1]
            channel, people = wire.add_channel(guild), [wire.add_user(f"P{number}s{seat}") for seat in range(4)]
            movers.append((store.add(channel, people, computer_to_move=number % COMPUTER_EVERY == 1), channel))
        await store.write(path)
        (person, channel), before, times = movers[0], _snapshots(path), []
        del before[channel.id]
        wire.on_request.append(lambda request: times.append(request.at))
        started = time.monotonic()
        await bot.start()
        answer = await person.command(channel, "dalje")
        assert "says Dalje" in answer.message.text or "keeps the hand" in answer.message.text
        changes = asyncio.create_task(asyncio.to_thread(_first_changes, path, before, started, wake_seconds))
        await asyncio.sleep(seconds)

        def burden():
            return {
                "most_requests_in_a_second": max(Counter(int(at - started) for at in times).values()),
                "429s": dict(wire.counts.rate_limited),
                "megabytes": megabytes(bot),
            }

        yield "restart", {"tables": tables, "seconds_to_first_move": round(answer.callback_at - started, 2)} | burden()
        yield "waking", _waking(before, await changes) | {"requests": len(times)} | burden()


def _snapshots(path):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
        return dict(db.execute("SELECT channel_id, snapshot FROM live_tables"))


def _first_changes(path, before, started, seconds):
    """By channel: how long after the start its table was first seen changed, and what to."""
    changes = {}
    while len(changes) < len(before) and time.monotonic() < started + seconds:
        time.sleep(POLL_SECONDS)
        snapshots, after = _snapshots(path), time.monotonic() - started
        for key in before.keys() - changes.keys():
            if snapshots[key] != before[key]:
                changes[key] = after, snapshots[key]
    return changes


def _waking(before, changes):
    """Each time is an upper bound. A clock that ran out had started a turn's length earlier."""
    waits, never, afresh = {"computer": [], "clock": []}, Counter(), 0
    for key, snapshot in before.items():
        table = msgspec.json.decode(snapshot, type=Table)
        kind = "computer" if table.seats[table.deal.turn].level else "clock"
        if key not in changes:
            never[kind] += 1
            continue
        seconds, changed = changes[key]
        has_moved = msgspec.json.decode(changed, type=Table).deal != table.deal
        if kind == "computer" and not has_moved:
            never[kind] += 1
        elif kind == "clock" and (has_moved or seconds >= table.options.turn_time):
            waits[kind].append(max(seconds - table.options.turn_time, 0))
            afresh += not has_moved
        else:
            waits[kind].append(seconds)
    return {
        kind: {"n": len(seen), "longest_seconds": round(max(seen), 1) if seen else None, "not_seen": never[kind]}
        for kind, seen in waits.items()
    } | {"clocks_that_ran_out_and_began_again_without_a_move": afresh}

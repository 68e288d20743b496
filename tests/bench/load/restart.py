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

    Nobody plays after the first move. A table has woken when its clock has made up for the outage, or its computer
    has moved.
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
        changes = asyncio.create_task(asyncio.to_thread(_wake_times, path, before, started, wake_seconds))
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


def _wake_times(path, before, started, seconds):
    """By channel: how long after the start its table was first seen awake. That is an upper bound."""
    woken = {}
    while len(woken) < len(before) and time.monotonic() < started + seconds:
        time.sleep(POLL_SECONDS)
        snapshots, after = _snapshots(path), time.monotonic() - started
        for key in before.keys() - woken.keys():
            if snapshots[key] != before[key] and _is_awake(_decoded(before[key]), _decoded(snapshots[key])):
                woken[key] = after
    return woken


def _decoded(snapshot):
    return msgspec.json.decode(snapshot, type=Table)


def _waits_for(table):
    return "computer" if table.seats[table.deal.turn].is_computer else "clock"


def _is_awake(stored, table):
    return _waits_for(stored) == "clock" or table.deal != stored.deal


def _waking(before, woken):
    report = {}
    kinds = {key: _waits_for(_decoded(snapshot)) for key, snapshot in before.items()}
    for kind in ("computer", "clock"):
        keys = [key for key in before if kinds[key] == kind]
        seen = [woken[key] for key in keys if key in woken]
        longest = round(max(seen), 1) if seen else None
        report[kind] = {"n": len(seen), "longest_seconds": longest, "not_seen": len(keys) - len(seen)}
    return report

"""A thousand tables in their steady state, then fifty more with hard computer players."""

import asyncio
import time
from random import Random

from tests.bench.load.measure import Stopwatch, bench, cpu_seconds, megabytes
from tests.crowd.party import Party

PACE = 10
TABLES_A_SERVER = 10


async def crowd(tables=1000, ramp=1080, seconds=600, hard_seconds=240, pace=PACE):
    """The ramp-up is as long as a match, so that matches start and end all through what is measured."""
    async with bench() as (wire, bot):
        watch, rng = Stopwatch(wire), Random(1)
        guilds = [wire.add_guild() for _ in range(tables // TABLES_A_SERVER + 1)]
        matches = {"started": 0, "finished": 0}

        async def keep_playing(delay, size, computers=()):
            await asyncio.sleep(delay)
            channel = wire.add_channel(rng.choice(guilds))
            while True:
                # New people each time, so that every match pays for its whole set-up.
                party = watch.watch(Party(wire, rng, size, pace=pace, computers=computers, channel=channel, deals="4"))
                matches["started"] += 1
                await party.play()
                matches["finished"] += 1

        async def measure(duration):
            watch.reset()
            before, memory = dict(matches), [megabytes(bot)]
            cpu, own_cpu, started = cpu_seconds(bot), time.process_time(), time.monotonic()
            for _ in range(5):
                await asyncio.sleep(duration / 5)
                memory.append(megabytes(bot))
            elapsed = time.monotonic() - started
            return watch.report() | {
                "matches": {name: matches[name] - before[name] for name in matches},
                "megabytes": memory,
                "bot_cores": round((cpu_seconds(bot) - cpu) / elapsed, 2),
                "wire_cores": round((time.process_time() - own_cpu) / elapsed, 2),
            }

        playing = [asyncio.create_task(keep_playing(ramp * n / tables, 4)) for n in range(tables)]
        yield "ramp-up", await measure(ramp)
        yield "crowd", await measure(seconds)
        playing += [asyncio.create_task(keep_playing(n / 2, 1, ["hard"] * 3)) for n in range(50)]
        yield "crowd and hard players", await measure(hard_seconds)
        for task in playing:
            if not task.cancel():
                task.result()

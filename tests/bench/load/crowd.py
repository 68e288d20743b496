"""Many tables in their steady state, then fifty more with hard computer players, then more than the bot can carry."""

import asyncio
import time
from array import array
from collections import Counter
from random import Random

from tests.bench.load.measure import DATABASE, bench, cpu_seconds, own_megabytes, pin, search_megabytes
from tests.bench.load.stored import Store
from tests.support import strategy
from tests.support.crowd.party import Party
from tests.support.stopwatch import Stopwatch, milliseconds

PACE = 10
TABLES_A_SERVER = 10
MATCH_SECONDS = 1080
RESUME_SECONDS = 30  # well within a turn, whose clock may be running
SURGE_RAMP = 60
LAG_TICK = 0.02
MEMORY_EVERY, LEVEL_SECONDS = 30, 1800


async def crowd(
    tables=1000,
    ramp=None,
    seconds=600,
    hard_seconds=240,
    pace=PACE,
    by="buttons",
    autocomplete=False,
    stored=False,
    idle_seconds=0,
    surge=1,
    surge_seconds=240,
    pinned=False,
):
    """The ramp-up is as long as a match, so that matches start and end all through what is measured.

    With `stored` the tables begin at random points of their matches instead, and the ramp-up only brings their players
    back. `idle_seconds` are measured after the people at the hard tables have gone. `surge` multiplies the tables.
    `pinned` holds all the bot's threads to one core and the wire to another, on Linux.
    """
    if by not in ("buttons", "commands"):
        raise ValueError(f"by={by} is neither buttons nor commands")
    ramp = ramp or (RESUME_SECONDS if stored else MATCH_SECONDS)
    strategy.warm_up()
    async with bench() as (wire, bot), asyncio.TaskGroup() as group:
        players = Crowd(wire, bot, tables, pace=pace, by=by, autocomplete=autocomplete)
        first = await players.store(tables) if stored else [None] * tables
        if pinned:
            pin(bot)
        playing = [group.create_task(players.keep_playing(ramp * n / tables, first=first[n])) for n in range(tables)]
        del first
        yield "ramp-up", await players.measure(ramp + (pace if stored else 0))
        yield "crowd", await players.measure(seconds)
        if hard_seconds:
            hard = [group.create_task(players.keep_playing(n / 2, ["hard"] * 3)) for n in range(50)]
            yield "crowd and hard players", await players.measure(hard_seconds)
            for task in hard:
                task.cancel()
        if idle_seconds:
            yield "crowd after the hard players", await players.measure(idle_seconds)
        if more := round(tables * (surge - 1)):
            players.newcomers = Stopwatch(wire)
            playing += [group.create_task(players.keep_playing(SURGE_RAMP * n / more)) for n in range(more)]
            yield "surge", await players.measure(surge_seconds)
        for task in playing:
            task.cancel()


class Crowd:
    def __init__(self, wire, bot, tables, *, pace, by, autocomplete):
        self._wire, self._bot, self._pace, self._by, self._autocomplete = wire, bot, pace, by, autocomplete
        self._rng, self._watch = Random(1), Stopwatch(wire)
        self._guilds = [wire.add_guild() for _ in range(tables // TABLES_A_SERVER + 1)]
        self._matches = Counter()
        self.newcomers = None  # the stopwatch of the parties that come during a surge

    async def store(self, tables):
        """Restart the bot with these in its database. Returns each party, and whose turn it is."""
        await self._bot.kill()
        store = Store(self._wire, self._rng, by=self._by, pace=self._pace)
        parties = [self._party(self._new_channel()) for _ in range(tables)]
        first = [(party, store.add(party.channel, party.people)) for party in parties]
        await store.write(self._bot.cwd / DATABASE)
        await self._bot.start()
        await self._wire.add_user("Early").command(parties[0].channel, "dimnjak rules")
        return first

    async def keep_playing(self, delay, computers=(), first=None):
        await asyncio.sleep(delay)
        if first:
            party, mover = first
            channel, first = party.channel, None
            await self._play(party, mover)
        else:
            channel = self._new_channel()
        while True:
            # New people each time, so that every match pays for its whole set-up.
            self._matches["started"] += 1
            await self._play(self._party(channel, computers))

    async def measure(self, duration):
        bot, watch, lags, own_lags, memory = self._bot, self._watch, array("d"), array("d"), []
        watch.reset()
        self._matches.clear()
        cpu, own_cpu, started = cpu_seconds(bot), time.process_time(), time.monotonic()
        samples = max(5, round(duration / MEMORY_EVERY))
        for sample in range(samples + 1):
            while (now := time.monotonic()) < started + duration * sample / samples:
                used = time.process_time()
                await asyncio.sleep(LAG_TICK)
                lags.append(max(time.monotonic() - now - LAG_TICK, 0))
                own_lags.append(min(lags[-1], time.process_time() - used))  # the rest was a wait for a core
            memory.append((own_megabytes(bot), search_megabytes(bot)))
        cpu, own_cpu, elapsed = cpu_seconds(bot) - cpu, time.process_time() - own_cpu, time.monotonic() - started
        report, (own, search) = watch.report(), zip(*memory, strict=True)
        actions = report["actions"]
        if self.newcomers:
            report["newcomers"] = self.newcomers.players_report()
            actions += report["newcomers"]["actions"]
            del report["requests_per_action"], report["under_global_limit_per_action"]
        if duration >= LEVEL_SECONDS:
            last = own[-round(samples * LEVEL_SECONDS / duration) - 1 :]
            report["memory_spread_percent_in_last_30_minutes"] = round(100 * (max(last) / min(last) - 1), 1)
        return report | {
            "actions_a_second": round(actions / elapsed, 1),
            "matches": {name: self._matches[name] for name in ("started", "finished")},
            "megabytes": {"bot": own, "search": search},
            "bot_cores": round(cpu / elapsed, 2),
            "wire_cores": round(own_cpu / elapsed, 2),
            "cpu_ms_per_action": {
                name: round(1000 * used / max(actions, 1), 2) for name, used in (("bot", cpu), ("wire", own_cpu))
            },
            "wire_lag_ms": milliseconds(lags),
            "wire_lag_from_its_own_work_ms": milliseconds(own_lags),
        }

    def _new_channel(self):
        return self._wire.add_channel(self._rng.choice(self._guilds))

    def _party(self, channel, computers=()):
        size, by = 4 - len(computers), "buttons" if computers else self._by
        party = Party(
            self._wire, self._rng, size, by=by, pace=self._pace, computers=computers, channel=channel, deals="4"
        )
        party.autocompletes = self._autocomplete
        return party

    async def _play(self, party, mover=None):
        watch = self.newcomers or self._watch
        watch.watch(party)
        if mover:
            await party.resume(mover)
        await party.play()
        watch.forget(party)
        self._matches["finished"] += 1

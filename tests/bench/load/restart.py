"""A restart with many stored tables: how soon it answers, and how many requests it makes."""

import asyncio
import time
from collections import Counter
from random import Random

import msgspec

from cogs.table.kinds import BOARD, Panel, Stored
from cogs.transport.channel import Place
from data.store.database import Database
from engine.computer import decide
from engine.options import Options
from engine.table import match, seating
from engine.table.state import Player
from engine.view import view_of
from tests.bench.load.measure import bench, megabytes

STAND_IN = {"flags": 1 << 15, "components": [{"type": 10, "content": "As it was before the restart"}]}


async def restart(tables=10_000, seconds=15):
    """The tokens have run out, which is the worst case: every screen costs a request under the global limit."""
    movers = []

    async def prepare(wire, path):
        rng, rows = Random(1), []
        for number in range(tables):
            guild = wire.add_guild() if number % 10 == 0 else wire.guilds[-1]
            channel, people = wire.add_channel(guild), [wire.add_user(f"P{number}s{seat}") for seat in range(4)]
            table = _half_played(guild, channel, people, rng)
            homes = {BOARD: channel} | {Panel(person.id, True): person.dm for person in people}
            places = {key: Place(home.id, wire.post(home, STAND_IN, {}).id) for key, home in homes.items()}
            rows.append((channel.id, msgspec.json.encode(table), msgspec.json.encode(Stored(list(places.items())))))
            movers.append((people[table.deal.turn], channel))
        database = await Database.open(path)
        await database.transact(lambda db: db.executemany("INSERT INTO live_tables VALUES (?, ?, ?)", rows).rowcount)
        await database.close()

    async with bench(prepare=prepare) as (wire, bot):
        await bot.kill()
        await wire.settle()
        times = []
        wire.on_request.append(lambda request: times.append(request.at))
        started = time.monotonic()
        await bot.start()
        person, channel = movers[0]
        answer = await person.command(channel, "dalje")
        assert "says Dalje" in answer.message.text or "keeps the hand" in answer.message.text
        await asyncio.sleep(seconds)
        yield (
            "restart",
            {
                "tables": tables,
                "seconds_to_first_move": round(answer.callback_at - started, 2),
                "most_requests_in_a_second": max(Counter(int(at - started) for at in times).values()),
                "429s": dict(wire.counts.rate_limited),
                "megabytes": megabytes(bot),
            },
        )


def _half_played(guild, channel, people, rng):
    now = time.time()
    host, *others = [Player(person.id, person.name) for person in people]
    table = seating.open_table(f"{guild.id}/{channel.id}", host, "en", Options(deals=4), now, rng)
    for player in others:
        table = seating.join(table, player, now)
    table = match.start(table, host.id, now, rng)
    for _ in range(10):
        after = match.play(table, decide(view_of(table.deal, table.deal.turn), "normal", 0), now)
        if after.deal.phase != "turn":
            break
        table = after
    return table

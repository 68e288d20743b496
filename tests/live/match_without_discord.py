"""A match of three deals, with computers, clocks and a restart. It is run as a program, so that its imports show."""

import asyncio
import json
import sys
from pathlib import Path
from random import Random

from engine.live.registry import Registry

from data.store.core.database import Database
from data.store.games.tables import TableStore
from engine.computer import decide, plan_grab
from engine.live.clock import SteppedClock
from engine.live.services import Services
from engine.options import Options
from engine.table import live_race, match, seating
from engine.table.state import Player

ANA, BORIS = 1, 2  # she plays, and he never does


async def start(path, now, heard):
    database = await Database.open(path)
    store = TableStore(database)
    tables = Registry(Services(store, SteppedClock(now), Random(now)))
    tables.subscribers.append(lambda live, before: heard.append(live.table.stage))
    for table, _ in await store.load():
        tables.restore(table)
    tables.wake_gradually()
    return database, tables


async def step(live):
    table, view = live.table, live.view(0).deal
    if table.stage == "play" and 0 in table.awaited:
        await live.change(lambda table, now: match.move(table, [decide(view, "normal", 0)], now))
    elif table.stage == "call" and 0 in table.awaited:
        await live.act(ANA, live_race.ready)
    elif table.stage == "reveal":
        await live.change(lambda table, now: live_race.confirm_shown(table, table.clock.wait, now))
    elif table.stage == "race" and len(view.pool) > 12 and (plan := plan_grab(view, "normal", 0)):
        await live.change(lambda table, now: match.move(table, [plan[1]], now))
    else:
        await live.services.clock.step(live.services.background)


async def main(path):
    heard, rng = [], Random(1)
    database, tables = await start(path, 0, heard)
    table = seating.open_table("1/2", Player(ANA, "Ana"), "en", Options(deals=3), 0, rng)
    table = seating.join(table, Player(BORIS, "Boris"), 0)
    for level in ("easy", "normal"):
        table = seating.add_computer(table, ANA, level, 0)
    live = await tables.open(match.start(table, ANA, 0, rng))
    while live.table.match.deal_number < 2 or len(live.table.deal.actions) < 5:
        await step(live)
    before = live.table
    await database.close()

    database, tables = await start(path, before.since + 3600, heard)
    live = tables.by_venue["1/2"]
    restored = live.table == before
    while live.table.stage != "result":
        await step(live)
    outcome = live.table.outcome
    stored = await database.read("SELECT (SELECT count(*) FROM deals), (SELECT count(*) FROM matches)")
    await database.close()
    report = {"restored": restored, "stored": stored[0], "forfeited": list(outcome.forfeited), "points": outcome.points}
    print(json.dumps(report | {"heard": sorted(set(heard)), "modules": sorted(sys.modules)}))


asyncio.run(main(Path(sys.argv[1])))

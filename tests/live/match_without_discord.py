"""A match of three deals, with computers, clocks and a restart. It is run as a program, so that its imports show."""

import asyncio
import json
import sys
from pathlib import Path
from random import Random

from data.store.core.database import Database
from data.store.games.tables import TableStore
from engine.computer import decide, plan_grab
from engine.live.clock import SteppedClock
from engine.live.services import Services
from engine.live.tables import Tables
from engine.table.events import SaidReady, Shown
from tests.support.bare_tables import as_press, dealt_to

ANA, BORIS = 1, 2  # She plays, and he only ever looks at his first hand.


async def start(path, stopped_at, now, heard):
    database = await Database.open(path)
    store = TableStore(database)
    tables = Tables(Services(SteppedClock(now), Random(now)), store)
    tables.subscribers.append(lambda live, before: heard.append(live.table.stage))
    for table, _ in await store.load():
        tables.set_online(tables.restore(table, stopped_at), True)
    return database, tables


async def step(live):
    table, view = live.table, live.view(0).deal
    if table.stage == "play" and 0 in table.awaited:
        await live.send(as_press(table, decide(view, "normal", 0)))
    elif table.stage == "call" and 0 in table.awaited:
        await live.send(SaidReady(ANA))
    elif table.clock.is_standing:
        await live.send(Shown(table.clock.wait))
    elif table.stage == "race" and len(view.pool) > 12 and (plan := plan_grab(view, "normal", 0)):
        await live.send(as_press(table, plan[1]))
    else:
        await live.services.clock.step(live.services.background)


async def main(path):
    heard, rng = [], Random(1)
    database, tables = await start(path, 0, 0, heard)
    live = await tables.open(dealt_to([ANA, BORIS], rng, ["easy", "normal"], deals=3, turn_seconds=15))
    await live.note_press(BORIS)
    while live.table.match.deal_number < 2 or len(live.table.deal.actions) < 5:
        await step(live)
    before, stopped_at = live.table, tables.services.clock.now()
    await database.close()

    database, tables = await start(path, stopped_at, stopped_at + 300, heard)
    live = tables.by_venue[before.venue]
    restored = live.table == before
    while live.table.stage != "result":
        await step(live)
    resigned, points = live.table.seats_where(lambda seat: seat.has_resigned), live.table.match.points
    stored = await database.read("SELECT (SELECT count(*) FROM deals), (SELECT count(*) FROM matches)")
    await database.close()
    report = {"restored": restored, "stored": stored[0], "forfeited": resigned, "points": points}
    print(json.dumps(report | {"heard": sorted(set(heard)), "modules": sorted(sys.modules)}))


asyncio.run(main(Path(sys.argv[1])))

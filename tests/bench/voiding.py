"""Voids the oldest match of a large server on the loopback Discord, while tables there play on.

uv run python -m tests.bench.voiding [--matches 100000] [--players 300] [--seats 4] [--deals 1] [--tables 20]
"""

import argparse
import asyncio
import os
import sqlite3
import time
import zlib
from contextlib import closing
from random import Random

import psutil

from data.store.core.migrating import migrate, migrations
from data.store.league.periods import period_keys
from data.store.league.totals import TABLES, rebuild
from engine.record import record_of, write_record
from tests.bench.load.measure import bench, megabytes
from tests.bench.standings import user_id
from tests.support.crowd.party import Party
from tests.support.history import CHANNEL, DAY, GUILD, finished_deal
from tests.support.stopwatch import LATENCY, Stopwatch
from tests.support.wire import Permission, until

PACE = 0.5
QUIET_SECONDS = 20


def store_results(path, matches, players, seats, deals):
    """A year of matches up to now, between random players, without their totals. Every deal has the same record."""
    rng, now = Random(1), time.time()
    record = zlib.compress(write_record(record_of(finished_deal(seats), [""] * seats)))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO servers (guild_id) VALUES (?)", (GUILD,))
        people = [(player, GUILD, user_id(player), f"Igrač {player}") for player in range(1, players + 1)]
        db.executemany("INSERT INTO players (id, guild_id, user_id, name) VALUES (?, ?, ?, ?)", people)
        for match in range(1, matches + 1):
            at = now - 365 * DAY * (1 - match / matches)
            shared = f"m{match}", GUILD, CHANNEL, at, *period_keys(db, GUILD, at).values()
            columns, slots = (
                "match_id, guild_id, channel_id, finished_at, periods",
                "?, ?, ?, ?, json_array(?, ?, ?, ?)",
            )
            db.execute(f"INSERT INTO matches ({columns}) VALUES ({slots})", shared)
            seated = list(enumerate(rng.sample(range(1, players + 1), seats)))
            seats_of = "match_seats (match, seat, player, points, place, forfeited)"
            db.executemany(f"INSERT INTO {seats_of} VALUES ({match}, ?1, ?2, 20 - ?1, 1 + ?1, FALSE)", seated)
            for number in range(1, deals + 1):
                adding = f"INSERT INTO deals ({columns}, number, record) VALUES ({slots}, {number}, ?)"
                deal = db.execute(adding, (*shared, record)).lastrowid
                db.executemany(f"INSERT INTO deal_seats VALUES ({deal}, ?1, ?2, NULL, 20 - ?1, 1, 0, 2, 1, 0)", seated)


def build(path, *sizes):
    migrate(path, migrations())
    store_results(path, *sizes)
    with closing(sqlite3.connect(path)) as db, db:
        rebuild(db)
    with path.open("rb+") as file:
        os.fsync(file)  # or the first move's commit would pay for writing all this out


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def equals_rebuild(path, without=None):
    """On a copy, from which the log and the match `without` are deleted."""
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(":memory:")) as copy:
        db.backup(copy)
        queries = [f"SELECT * FROM {table} ORDER BY 1, 2" for table in TABLES]
        stored = [copy.execute(query).fetchall() for query in queries]
        copy.execute("DELETE FROM admin_actions")
        for table in "deals", "matches":
            copy.execute(f"DELETE FROM {table} WHERE match_id = ?", (without,))
        rebuild(copy)
        return stored == [copy.execute(query).fetchall() for query in queries]


async def measure(sizes):
    paths = []

    async def prepare(wire, path):
        wire.add_guild().id = GUILD
        paths.append(path)
        await asyncio.to_thread(build, path, sizes.matches, sizes.players, sizes.seats, sizes.deals)

    async with bench(prepare=prepare) as (wire, bot):
        (path,), (guild,), watch, rng = paths, wire.guilds, Stopwatch(wire), Random(2)
        admin, office = wire.add_user("Admin"), wire.add_channel(guild)
        admin.permissions |= Permission.MANAGE_GUILD

        async def keep_playing(table):
            await asyncio.sleep(table * QUIET_SECONDS / sizes.tables)
            # Stored players, so that the matches which end meanwhile touch the rows that are being rewritten.
            regulars = [wire.add_user(f"R{table}x{seat}x", id=user_id(4 * table + seat + 1)) for seat in range(4)]
            while True:
                party = Party(wire, rng, 0, pace=PACE, guild=guild, deals="1")
                party.people, party.active = regulars, list(regulars)
                await watch.watch(party).play()

        def report(what, seconds, matches):
            figures = watch.report()
            answers = " | ".join(str(figures["answer_ms"][name]) for name in ("n", "p50", "p99", "max"))
            print(
                f"| {what} | {seconds:.1f} | {matches} | {answers} | {figures['missed_deadlines']} | {megabytes(bot)} |"
            )

        async def timed(what, work):
            watch.reset()
            counting = "SELECT max(id) FROM matches"
            started, [(before,)] = time.monotonic(), rows(path, counting)
            await work
            report(what, time.monotonic() - started, rows(path, counting)[0][0] - before)

        async def confirm(command, label, **options):
            question = (await admin.command(office, f"dimnjak-admin {command}", **options)).message
            await admin.click(question, label)
            return question

        async def finish(*asked, **options):
            question = await confirm(*asked, **options)
            await until(lambda: "up to date" in question.latest.text, 600)
            return question.latest

        async def reset_and_undo():
            done = await finish("reset", "Reset everyone")
            await admin.click((await admin.click(done, "Undo…")).message, "Undo for everyone")
            await until(lambda: "up to date" in done.latest.text, 600)

        playing = [asyncio.create_task(keep_playing(table)) for table in range(sizes.tables)]
        await asyncio.sleep(QUIET_SECONDS + 10)
        print("| During | Seconds | Matches ended | Answers | Median ms | p99 ms | Worst ms | Missed | MB after |")
        await timed("Play alone", asyncio.sleep(QUIET_SECONDS))
        await timed("Voiding the oldest match", finish("void", "Void", match="m1"))
        await timed("A reset of the server, and its undoing", reset_and_undo())
        for task in playing:
            if not task.cancel():
                task.result()
        print("Equal to a rebuild without the match:", await asyncio.to_thread(equals_rebuild, path, "m1"))

        first_rows = "SELECT * FROM careers WHERE player <= 100"
        before = rows(path, first_rows)
        await confirm("restore", "Restore")
        await until(lambda: rows(path, first_rows) != before, 600)
        await bot.kill()
        print("Killed between two writes of the restore:", bool(rows(path, "SELECT 1 FROM recomputations")))
        await bot.start()
        await until(lambda: not rows(path, "SELECT 1 FROM recomputations"), 600)
        print("Equal to a rebuild after the restart:", await asyncio.to_thread(equals_rebuild, path))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"matches": 100_000, "players": 300, "seats": 4, "deals": 1, "tables": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    sizes = parser.parse_args()
    print(f"{vars(sizes)}, {LATENCY * 1000:.0f} ms of latency")
    asyncio.run(measure(sizes))
    print(f"Load average: {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()

"""Leaderboards and stats on a huge server, and whether moves wait for them.

uv run python -m tests.bench.standings [--matches 1000000] [--players 50000]
"""

import argparse
import asyncio
import json
import os
import sqlite3
import tempfile
import zlib
from collections import defaultdict
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial
from itertools import count, product
from pathlib import Path
from random import Random
from time import perf_counter

import psutil

from data.store.core.database import Database
from data.store.core.migrating import migrate, migrations
from data.store.games.archive import find_deal, latest_deals
from data.store.games.results import record_deal, record_match
from data.store.league.leaderboard import PAGE_SIZE, LeaderboardQuery, page
from data.store.league.leaderboard_csv import as_csv
from data.store.league.periods import period_keys
from data.store.league.seasons import close_season
from data.store.league.stats import stats
from data.store.league.totals import UNRANKED_HANDICAP
from data.store.privacy.departures import note_membership, purge_overdue
from data.store.privacy.erasure import erase_person
from data.store.privacy.personal_data import personal_data
from engine.record import record_of, write_record
from engine.results import Participant
from tests.support.history import CHANNEL, DAY, GUILD, NOON, finished_deal, results

FIRST_ID, ID_STRIDE = 10**17, 7_919_000_000_003
WEEKS = 10

# Duels of one deal. Players 1 and 2 are each in a tenth of them, and everyone has played in the last week,
# so each board is as long as it can be. Ratings are random; the other totals follow from the results.
FILL = """
PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-1000000;
INSERT INTO servers (guild_id) VALUES ({guild});
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {players})
    INSERT INTO players (id, guild_id, user_id, name) SELECT i, {guild}, user_id(i), 'Igrač broj ' || i FROM n;
INSERT INTO dm_channels SELECT user_id, user_id + 1 FROM players;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {matches})
    INSERT INTO matches (id, match_id, guild_id, finished_at, periods, channel_id)
    SELECT i, 'm' || i, {guild}, at, periods, {channel}
    FROM n JOIN weeks ON week = (i - 1) * {weeks} / {matches};
INSERT INTO deals SELECT id, match_id, 1, guild_id, {channel}, finished_at, periods, x'{record}', '[]', 'en', FALSE
    FROM matches;
INSERT INTO match_seats SELECT id, seat,
    CASE WHEN seat THEN 3 + id % ({players} - 2) WHEN id % 10 < 2 THEN 1 + id % 10
        ELSE 3 + (id + 1 + abs(random()) % ({players} - 3)) % ({players} - 2) END,
    abs(random()) % 16, 1 + (id / 7 + seat) % 2, 0, TRUE
    FROM matches CROSS JOIN (SELECT 0 AS seat UNION ALL SELECT 1);
INSERT INTO deal_seats SELECT match, seat, player, NULL, points, 1, 0, 3, points / 5, 0 FROM match_seats;
INSERT INTO rating_changes SELECT player, match, 1500, 1200 + abs(random()) % 600, 0, 0
    FROM match_seats ORDER BY player, match;
INSERT INTO careers SELECT player, count(*), sum(place = 1), 0, 3, count(*), sum(points), count(*), 0,
    3 * count(*), sum(points / 5), 0, count(*), 1500, 60 FROM match_seats GROUP BY player;
INSERT INTO rivalries SELECT a.player, b.player, sum(a.place < b.place), 0, sum(a.place > b.place)
    FROM match_seats AS a JOIN match_seats AS b USING (match) WHERE a.player < b.player GROUP BY 1, 2;
INSERT INTO winnings SELECT player, rival, ahead - behind FROM rivalries
    UNION ALL SELECT rival, player, behind - ahead FROM rivalries;
INSERT INTO standings SELECT player, value, {guild}, count(*), sum(place = 1), sum(points), sum(points / 5),
    1200 + player * 7919 % 600, count(*) < 5, 0, 1200 + player * 7919 % 600 - {handicap} * (count(*) < 5), count(*)
    FROM matches JOIN match_seats ON match = matches.id, json_each(periods) GROUP BY 1, 2;
"""


def user_id(player):
    return FIRST_ID + player * 48_271 % 100_003 * ID_STRIDE + player


def build(path, matches, players):
    migrate(path, migrations())
    record = zlib.compress(write_record(record_of(finished_deal(2), ["", ""]))).hex()
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.create_function("user_id", 1, user_id)
        db.execute("CREATE TEMP TABLE weeks (week INTEGER PRIMARY KEY, at, periods)")
        for week in range(WEEKS):
            at = NOON - (WEEKS - 1 - week) * 7 * DAY
            db.execute(
                "INSERT INTO weeks VALUES (?, ?, ?)",
                (week, at, json.dumps([*period_keys(db, GUILD, at).values()])),
            )
        sizes = {"matches": matches, "players": players, "weeks": WEEKS, "handicap": UNRANKED_HANDICAP}
        db.executescript(FILL.format(guild=GUILD, channel=CHANNEL, record=record, **sizes))
    with path.open("rb+") as file:
        os.fsync(file)  # or the first move's commit would pay for writing all this out


class Bench:
    def __init__(self, database, players):
        self.database, self.players, self.rng = database, players, Random(1)
        self.times = defaultdict(list)

    @contextmanager
    def timed(self, name):
        start = perf_counter()
        yield
        self.times[name].append((perf_counter() - start) * 1000)

    @asynccontextmanager
    async def moves(self, during):
        """A table that commits a 4 kB snapshot every few milliseconds meanwhile."""

        async def play():
            for number in count():
                with self.timed(f"a move's commit, {during}"):
                    await self.database.write(
                        "INSERT OR REPLACE INTO live_tables VALUES (?, randomblob(4000), '')", (number % 100,)
                    )
                if done.is_set():
                    return
                await asyncio.sleep(0.005)

        done = asyncio.Event()
        table = asyncio.create_task(play())
        yield
        done.set()
        await table

    def anyone(self):
        return user_id(self.rng.randint(3, self.players))

    async def boards(self):
        last = self.players // PAGE_SIZE - 1
        for by, period in product(("rating", "wins", "points", "grabs"), ("week", "month", "season", "all")):
            board = LeaderboardQuery(GUILD, by, period)
            bottom = (await page(self.database, board, last, 0, NOON)).rows[-1].user_id
            for _ in range(40):
                for name, number, caller in (
                    ("first page", 0, self.anyone()),
                    ("any page", self.rng.randint(0, last), self.anyone()),
                    ("last page, for the last player", last, bottom),
                ):
                    with self.timed(f"leaderboard, {name}"), self.timed(f"leaderboard by {by}, {period}"):
                        shown = await page(self.database, board, number, caller, NOON)
                    assert (shown.players, len(shown.rows), shown.own.user_id) == (
                        self.players,
                        PAGE_SIZE,
                        caller,
                    )

    async def boards_with_departed(self):
        await self.database.write("UPDATE players SET departed = id % 50 = 0")
        for by, _ in product(("rating", "wins", "points", "grabs"), range(40)):
            for name, number in (("first page", 0), ("last page", self.players)):
                with self.timed(f"leaderboard with 2% departed, {name}"):
                    await page(self.database, LeaderboardQuery(GUILD, by), number, self.anyone(), NOON)

    async def records(self):
        for _ in range(500):
            for name, player, rival in (
                ("anyone", self.anyone(), user_id(1)),
                ("heaviest", user_id(1), user_id(2)),
            ):
                with self.timed(f"stats with versus, {name}"):
                    assert (await stats(self.database, GUILD, player, rival)).ratings
            with self.timed("replay, the list and a deal"):
                latest, *_ = await latest_deals(self.database, GUILD, CHANNEL, 0, 25)
                assert await find_deal(self.database, latest.match_id, 1)

    async def recording(self):
        for seats, number in product((4, 11), range(300)):
            players = [Participant(user_id(p), "Ime") for p in self.rng.sample(range(1, self.players), seats)]
            (deal,), match = results(f"new-{seats}-{number}", players, seeds=(number % 10,))
            with self.timed(f"a match's last transaction, {seats} players"):
                await self.database.transact(partial(self.record, deal, match))

    def record(self, deal, match, db):
        with self.timed(f"record_deal, {len(deal.players)} players"):
            record_deal(db, deal)
        with self.timed(f"record_match, {len(deal.players)} players"):
            record_match(db, match)

    async def run(self):
        database = self.database
        async with self.moves("nothing else running"):
            await asyncio.sleep(8)
        async with self.moves("during queries"):
            await self.boards()
            await self.boards_with_departed()
            await self.records()
        await self.recording()
        async with self.moves("during exports"):
            with self.timed("CSV of everyone"):
                await as_csv(database, LeaderboardQuery(GUILD), NOON)
            with self.timed("the heaviest player's own data"):
                await personal_data(database, user_id(1))
        async with self.moves("during erasures"):
            with self.timed("closing a season"):
                await close_season(database, GUILD, 1, NOON)
            for name, who in [("anyone", self.anyone()) for _ in range(5)] + [("heaviest", user_id(1))]:
                with self.timed(f"erasure, {name}"):
                    await erase_person(database, who, NOON)
        await note_membership(database, set(), NOON)
        async with self.moves("during a purge"):
            purge = asyncio.create_task(purge_overdue(database, NOON + 31 * DAY))
            await asyncio.sleep(8)
            purge.cancel()


async def measure(path, players):
    database = await Database.open(path)
    try:
        bench = Bench(database, players)
        await bench.run()
    finally:
        await database.close()
    print("| What | Samples | Median ms | p99 ms | Worst ms |\n|---|---|---|---|---|")
    for name, times in sorted(bench.times.items()):
        times.sort()
        figures = " | ".join(f"{times[int(share * len(times))]:.1f}" for share in (0.5, 0.99))
        print(f"| {name} | {len(times)} | {figures} | {times[-1]:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, help="a twentieth of the matches, unless given")
    sizes = parser.parse_args()
    sizes.players = sizes.players or sizes.matches // (2 * WEEKS)
    if not 2 * PAGE_SIZE <= sizes.players <= sizes.matches // (2 * WEEKS):
        parser.error(f"it takes {2 * PAGE_SIZE} players and {2 * WEEKS} matches each, so that all play every week")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bench.db"
        build(path, sizes.matches, sizes.players)
        megabytes = path.stat().st_size / 1e6
        print(f"{sizes.matches:,} matches and deals, {sizes.players:,} players, {megabytes:.0f} MB")
        asyncio.run(measure(path, sizes.players))
    print(f"Load average: {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()

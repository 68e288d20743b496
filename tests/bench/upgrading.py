"""How long a database of release 2.0.0 takes to upgrade: `uv run python -m tests.bench.upgrading [--matches N]`."""

import argparse
import asyncio
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from data.store.core.database import Database
from data.store.core.migrating import migrate, migrations
from data.store.league.recomputation import Recomputations
from engine.live.background import Background
from tests.bench.voiding import store_results

RELEASED_FORMAT = 11


@contextmanager
def timed(what):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.1f} s, of which {time.process_time() - cpu:.1f} s CPU", flush=True)


async def upgrade(path):
    with timed("The backup and the migrations, before the bot can start"):
        database = await Database.open(path)
    background = Background()
    with timed("Rating every match afresh, while it plays"):
        await Recomputations(database, background).resume()
        await background.drain(None)
    print("Rating changes:", *(await database.read("SELECT count(*) FROM rating_changes"))[0])
    await database.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "dimnjak.db"
        migrate(path, migrations()[:RELEASED_FORMAT])
        store_results(path, parser.parse_args().matches, players=300, seats=4, deals=1)
        asyncio.run(upgrade(path))


if __name__ == "__main__":
    main()

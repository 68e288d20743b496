"""The long ordeals of docs/figures.md: uv run python -m tests.bench.soak kills|storm|races|taps|night"""

import argparse
import asyncio
import json
import sys
import time

from tests.support.crowd import trials
from tests.support.crowd.evidence import run_folder
from tests.support.crowd.night import night
from tests.support.wire import allow_only_loopback

SIZES = {
    "kills": ("times", 200, 20),
    "storm": ("deals", 1000, 170),
    "races": ("times", 1000, 10),
    "taps": ("times", 1000, 55),
    "night": ("players", 200, None),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=SIZES)
    parser.add_argument("--count", type=int, help="how many kills, deals, races or players")
    parser.add_argument("--tables", type=int, help="how many play at once")
    parser.add_argument("--deals", help="in each game of a night, in place of the default format")
    parser.add_argument("--rounds", type=int, default=3, help="before the final of a night")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    allow_only_loopback()
    unit, count, tables = SIZES[arguments.trial]
    size = {unit: arguments.count or count} | (
        {"tables": arguments.tables or tables}
        if tables
        else {"latency": 0.05, "deals": arguments.deals, "rounds": arguments.rounds, "pace": 1.0}
    )
    ordeal = night if arguments.trial == "night" else getattr(trials, arguments.trial)
    started = time.monotonic()
    with run_folder() as folder:
        report = asyncio.run(ordeal(folder, seed=arguments.seed, **size))
        for name, found in report["faults"].items():
            print(f"{name}:", *found[:10], sep="\n  ", file=sys.stderr)
    report["faults"] = {name: len(found) for name, found in report["faults"].items()}
    print(json.dumps(report | {"seconds": round(time.monotonic() - started)}))
    sys.exit(bool(report["faults"]))


if __name__ == "__main__":
    main()

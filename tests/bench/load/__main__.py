"""Runs the real bot against the loopback Discord, and prints a line of JSON for each measure.

uv run python -m tests.bench.load                                   # everything, about 50 minutes
uv run python -m tests.bench.load crowd tables=200 ramp=60 seconds=60 hard_seconds=60
uv run python -m tests.bench.load crowd tables=1000 stored=true by=commands
"""

import json
import sys

import uvloop

from tests.bench.load.cpu import cpu
from tests.bench.load.crowd import crowd
from tests.bench.load.features import features
from tests.bench.load.quiet import quiet
from tests.bench.load.requests import grabac, requests
from tests.bench.load.restart import restart
from tests.bench.load.terminal import terminal
from tests.support.wire import allow_only_loopback

SCENARIOS = {
    scenario.__name__: scenario for scenario in (requests, grabac, cpu, quiet, restart, features, terminal, crowd)
}


def read(value):
    """As JSON, or else as a bare word."""
    try:
        return json.loads(value)
    except ValueError:
        return value


async def main(arguments):
    sizes = {name: read(value) for name, _, value in (word.partition("=") for word in arguments) if value}
    for scenario in [word for word in arguments if "=" not in word] or SCENARIOS:
        async for name, figures in SCENARIOS[scenario](**sizes):
            print(json.dumps({"measure": name} | figures), flush=True)


allow_only_loopback()
uvloop.run(main(sys.argv[1:]))

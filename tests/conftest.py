import gc
import logging
import os

import pytest
from simcord.components import walk_components

from tests.support.club import open_club
from tests.support.wire import allow_only_loopback

allow_only_loopback()
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads would spin on the other workers' cores

ON_THE_WIRE = ("faults", "hosts", "doctor")  # folders
EVERY = 5  # tests, of which one is on the wire
LONGEST = ("test_trials.py", "test_night.py", "test_slow_tables.py")


def pytest_collection_modifyitems(items):
    """Tests on the wire mostly wait. They are spread among the rest, the longest first, so that no core stands idle."""
    waiting, working = [], []
    for item in items:
        (waiting if item.path.parent.name in ON_THE_WIRE and "club" not in item.fixturenames else working).append(item)
    waiting.sort(key=lambda item: item.path.name not in LONGEST)
    for number, item in enumerate(waiting):
        working.insert(number * EVERY, item)
    items[:] = working


def pytest_collection():
    """Left to itself, the garbage collector took a tenth of the time, walking what outlives every test."""
    gc.set_threshold(500_000)


def pytest_runtest_setup():
    """What the last test has left is collected once, and what survives is never walked again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
async def club(tmp_path, caplog):
    """The bot under simcord. A test that provokes a logged error asserts on it, then calls `caplog.clear()`."""
    async with open_club(tmp_path) as club:
        yield club
    bodies = [
        request.json.get("data", request.json) for request in club.env.http_requests if type(request.json) is dict
    ]
    for body in bodies:  # labels may count towards the limit on a message's text
        parts = walk_components(body.get("components") or [])
        assert sum(len(part.get("content", "")) + len(part.get("label", "")) for part in parts) <= 4000
    faults = [
        record.getMessage()
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR or "(code 50035)" in record.getMessage()
    ]
    assert not faults

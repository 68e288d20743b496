import gc
import logging
import os

import pytest

from tests.support.club import open_club
from tests.support.scheduling import FromBothEnds, in_queue_order
from tests.support.wire import allow_only_loopback
from tests.support.wire.message import walk

allow_only_loopback()
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads would spin on the other workers' cores


def pytest_xdist_make_scheduler(config, log):
    return FromBothEnds(config, log)


def pytest_collection_modifyitems(items):
    items[:] = in_queue_order(items)


def pytest_collection():
    """What is imported and collected outlives every test, so the garbage collector would walk it in vain."""
    gc.set_threshold(500_000)


def pytest_collection_finish():
    """Within a test only young objects are walked, which is where simcord leaves its many cycles."""
    gc.set_threshold(3000, 1000)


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
        parts = walk(body.get("components") or [])
        assert sum(len(part.get("content", "")) + len(part.get("label", "")) for part in parts) <= 4000
    faults = [
        record.getMessage()
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR or "(code 50035)" in record.getMessage()
    ]
    assert not faults

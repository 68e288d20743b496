import gc
import logging
import os
from collections import defaultdict
from itertools import zip_longest
from pathlib import PurePosixPath

import pytest
from simcord.components import walk_components
from xdist.scheduler import LoadScopeScheduling

from tests.support.club import open_club
from tests.support.wire import allow_only_loopback

allow_only_loopback()
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads would spin on the other workers' cores

ON_THE_WIRE = ("faults", "hosts", "doctor")  # folders
LONGEST = ("test_trials.py", "test_night.py", "test_slow_tables.py", "test_without_the_bot.py")


def share_of_work(nodeid):
    """A file's tests go to one worker, where they share fixtures and caches. Those on the wire go one by one."""
    file = nodeid.partition("::")[0]
    return nodeid if PurePosixPath(file).parent.name in ON_THE_WIRE else file


class Scheduling(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        return share_of_work(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return Scheduling(config, log)


def pytest_collection_modifyitems(items):
    """Tests on the wire mostly wait. They alternate with the rest, the longest first, so that no core stands idle."""
    waiting, working = defaultdict(list), defaultdict(list)
    for item in sorted(items, key=lambda item: item.path.name not in LONGEST):
        is_waiting = item.path.parent.name in ON_THE_WIRE and "club" not in item.fixturenames
        (waiting if is_waiting else working)[share_of_work(item.nodeid)].append(item)
    pairs = zip_longest(waiting.values(), working.values(), fillvalue=[])
    items[:] = [item for first, second in pairs for item in first + second]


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
        parts = walk_components(body.get("components") or [])
        assert sum(len(part.get("content", "")) + len(part.get("label", "")) for part in parts) <= 4000
    faults = [
        record.getMessage()
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR or "(code 50035)" in record.getMessage()
    ]
    assert not faults

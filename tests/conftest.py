import logging

import pytest
from simcord.components import walk_components

from tests.support.club import open_club
from tests.support.wire import allow_only_loopback

allow_only_loopback()

LONGEST = ("test_trials.py", "test_night.py", "test_slow_tables.py")


def pytest_collection_modifyitems(items):
    """Those that mostly wait go first, so that the rest run meanwhile."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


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

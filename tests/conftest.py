import logging

import pytest

from tests.cogs.club import open_club
from tests.wire import allow_only_loopback

allow_only_loopback()


@pytest.fixture
async def club(tmp_path, caplog):
    """The bot under simcord. A test that provokes a logged error asserts on it, then calls `caplog.clear()`."""
    async with open_club(tmp_path) as club:
        yield club
    faults = [
        record.getMessage()
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR or "(code 50035)" in record.getMessage()
    ]
    assert not faults

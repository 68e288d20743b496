import pytest

from tests.support.wire import Wire


@pytest.fixture
async def wire():
    async with Wire(rate_limits=False) as wire:
        yield wire

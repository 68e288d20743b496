from typing import NamedTuple

import aiohttp
import pytest

from tests.support.wire import Wire
from tests.support.wire.recording import RECORD_VARIABLE


class Reply(NamedTuple):
    status: int
    json: dict
    headers: dict

    @property
    def code(self):
        return self.json.get("code")


@pytest.fixture(autouse=True)
def unrecorded(monkeypatch):
    """These tests send bad requests on purpose, which have no place in a recording of the bot's."""
    monkeypatch.delenv(RECORD_VARIABLE, raising=False)


@pytest.fixture
async def wire(unrecorded):
    async with Wire(rate_limits=False) as wire:
        yield wire


@pytest.fixture
async def api(wire):
    async with aiohttp.ClientSession(headers={"User-Agent": "DiscordBot (tests, 1)"}) as session:

        async def call(method, path, body=None, headers=(), data=None):
            url, headers = (
                f"http://127.0.0.1:{wire.port}/api/v10{path}",
                {"Authorization": f"Bot {wire.token}", **dict(headers)},
            )
            async with session.request(method, url, json=body, data=data, headers=headers) as got:
                return Reply(
                    got.status, await got.json() if got.content_type == "application/json" else {}, got.headers
                )

        yield call

"""Waiting on another process."""

import asyncio
import time
from contextlib import suppress

POLL_SECONDS = 0.005


async def until(condition, timeout=30):
    """Poll `condition` and return its first true result."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {timeout} s")
        await asyncio.sleep(POLL_SECONDS)
    return result


async def happens(condition, within):
    """Whether `condition` comes true in so many seconds."""
    with suppress(TimeoutError):
        return bool(await until(condition, within))
    return False

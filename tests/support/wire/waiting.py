"""Waiting on another process."""

import asyncio
import time
from contextlib import suppress

POLL_SECONDS = 0.005
LONGEST_POLL_SECONDS = 0.03


async def until(condition, timeout=60, *, every=None):
    """Poll `condition` and return its first true result. Unless told how often, it looks less often in a long wait."""
    began_at = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began_at
        if waited > timeout:
            raise TimeoutError(f"{condition} was still false after {timeout} s")
        await asyncio.sleep(every or min(POLL_SECONDS + waited / 10, LONGEST_POLL_SECONDS))
    return result


async def happens(condition, within):
    """Whether `condition` comes true in so many seconds."""
    with suppress(TimeoutError):
        return bool(await until(condition, within))
    return False

"""Waiting on another process."""

import asyncio
import time


async def until(condition, timeout=10):
    """Poll `condition` and return its first true result."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {timeout} s")
        await asyncio.sleep(0.005)
    return result

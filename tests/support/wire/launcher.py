"""Runs a bot's script, unmodified, against the wire: `python -P launcher.py PORT SCRIPT [ARGS]`.

It imports nothing else from this package, so that the bot's measured memory is the bot's own.
"""

import ipaddress
import mmap
import os
import random
import runpy
import selectors
import sys
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from types import SimpleNamespace

CLOCK_VARIABLE = "WIRE_CLOCK"  # names the file that holds the offsets of the system and monotonic clocks
MOVABLE_TIME_VARIABLE = "WIRE_MOVABLE_TIME"
SEED_VARIABLE = "WIRE_SEED"
TLS_VARIABLE = "WIRE_TLS"
LONGEST_SLEEP = 0.02  # seconds before an idle event loop notices that time has been moved
SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode(errors="replace")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def leaves_machine(event, args):
    """Whether an audit event connects to, or looks up, anything but loopback."""
    if event in SENDS:
        address = args[1]  # a path for a Unix socket, and None on one that is already connected
        return isinstance(address, tuple) and not is_loopback(address[0])
    if event in LOOKUPS:
        return args[0] is not None and not is_loopback(args[0])
    return event == "socket.getnameinfo" and not is_loopback(args[0][0])


def allow_only_loopback():
    """Guard this process for the rest of its life."""

    def guard(event, args):
        if event.startswith("socket.") and leaves_machine(event, args):
            # Not an OSError, which network code would swallow and retry.
            raise RuntimeError(f"Tests may reach only loopback, but tried {event}{args}")

    sys.addaudithook(guard)


def shared_offsets(path):
    """The seconds in a file, which the test may change at any moment."""
    with Path(path).open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)).cast("d")


def offset_system_clock(offsets):
    """`datetime.now()` and the bot's workers keep the true time."""
    import discord

    true_time, true_time_ns = time.time, time.time_ns
    time.time = lambda: true_time() + offsets[0]
    time.time_ns = lambda: true_time_ns() + int(offsets[0] * 1e9)
    discord.utils.utcnow = lambda: datetime.fromtimestamp(time.time(), UTC)


def offset_monotonic_clock(offsets):
    """Threads and `perf_counter` keep the true time, and with them discord.py's heartbeat."""
    import asyncio

    import aiohttp

    true_monotonic = time.monotonic
    time.monotonic = lambda: true_monotonic() + offsets[1]
    # uvloop's clock is out of reach, so whoever asks for it gets asyncio's loop.
    sys.modules["uvloop"] = SimpleNamespace(run=asyncio.run, new_event_loop=asyncio.new_event_loop)

    class WakefulSelector(selectors.DefaultSelector):
        def select(self, timeout=None):
            return super().select(LONGEST_SLEEP if timeout is None else min(timeout, LONGEST_SLEEP))

    selectors.DefaultSelector = WakefulSelector
    # No heartbeats pass in skipped time, and discord.py would take the silence for a dead connection.
    receive = aiohttp.ClientWebSocketResponse.receive
    aiohttp.ClientWebSocketResponse.receive = lambda socket, timeout=None: receive(socket)


def main():
    allow_only_loopback()
    random.SystemRandom = partial(random.Random, os.environ.get(SEED_VARIABLE))  # the same cards in every run
    import discord
    import yarl

    if path := os.environ.get(CLOCK_VARIABLE):
        offsets = shared_offsets(path)
        offset_system_clock(offsets)
        if os.environ.get(MOVABLE_TIME_VARIABLE):
            offset_monotonic_clock(offsets)
    port, script, *args = sys.argv[1:]
    http, ws = ("https", "wss") if os.environ.get(TLS_VARIABLE) else ("http", "ws")
    discord.http.Route.BASE = f"{http}://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{ws}://127.0.0.1:{port}/")
    sys.argv = [script, *args]
    sys.path.insert(0, str(Path(script).parent))
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main()

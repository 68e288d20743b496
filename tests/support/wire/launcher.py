"""Runs a bot's script, unmodified, against the wire: `python -P launcher.py PORT SCRIPT [ARGS]`.

A test's bot is forked into `main_in_fork` instead.
This file imports nothing else from this package, so that the bot's measured memory is the bot's own.
"""

import gc
import ipaddress
import mmap
import os
import random
import runpy
import selectors
import signal
import sys
import threading
import time
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

CLOCK_VARIABLE = "WIRE_CLOCK"  # names the file that holds the offsets of the system and monotonic clocks
MOVABLE_TIME_VARIABLE = "WIRE_MOVABLE_TIME"
SEED_VARIABLE = "WIRE_SEED"
TLS_VARIABLE = "WIRE_TLS"
LONGEST_SLEEP = 0.02  # seconds before an idle event loop notices that time has been moved
SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}

_offsets = (0.0, 0.0)  # the seconds by which the system's clock and the monotonic clock are ahead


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


@cache
def follow_offsets():
    """`datetime.now()`, `perf_counter` and with it discord.py's heartbeat, threads and workers keep the true time."""
    import discord

    true_time, true_time_ns, true_monotonic = time.time, time.time_ns, time.monotonic
    time.time = lambda: true_time() + _offsets[0]
    time.time_ns = lambda: true_time_ns() + int(_offsets[0] * 1e9)
    time.monotonic = lambda: true_monotonic() + _offsets[1]
    discord.utils.utcnow = lambda: datetime.fromtimestamp(time.time(), UTC)


def notice_moved_time():
    import asyncio

    import aiohttp

    # uvloop's clock is out of reach, so whoever asks for it gets asyncio's loop.
    sys.modules["uvloop"] = SimpleNamespace(run=asyncio.run, new_event_loop=asyncio.new_event_loop)

    class WakefulSelector(selectors.DefaultSelector):
        def select(self, timeout=None):
            return super().select(LONGEST_SLEEP if timeout is None else min(timeout, LONGEST_SLEEP))

    selectors.DefaultSelector = WakefulSelector

    def run_timer(timer):
        due = time.monotonic() + timer.interval
        while not timer.finished.wait(LONGEST_SLEEP):
            if time.monotonic() >= due:
                timer.function(*timer.args, **timer.kwargs)
                timer.finished.set()

    threading.Timer.run = run_timer
    # No heartbeats pass in skipped time, and discord.py would take the silence for a dead connection.
    receive = aiohttp.ClientWebSocketResponse.receive
    aiohttp.ClientWebSocketResponse.receive = lambda socket, timeout=None: receive(socket)


def main():
    global _offsets
    allow_only_loopback()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job is started deaf to Ctrl-C.
    random.SystemRandom = partial(random.Random, os.environ.get(SEED_VARIABLE))  # the same cards in every run
    import discord
    import yarl

    if path := os.environ.get(CLOCK_VARIABLE):
        _offsets = shared_offsets(path)
        follow_offsets()
        if os.environ.get(MOVABLE_TIME_VARIABLE):
            notice_moved_time()
    port, script, *args = sys.argv[1:]
    http, ws = ("https", "wss") if os.environ.get(TLS_VARIABLE) else ("http", "ws")
    discord.http.Route.BASE = f"{http}://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{ws}://127.0.0.1:{port}/")
    sys.argv = [script, *args]
    sys.path.insert(0, str(Path(script).parent))
    runpy.run_path(script, run_name="__main__")


def main_in_fork(arguments, cwd, environment, output_path):
    """Take on what a new process would have been started with."""
    os.setsid()
    with Path(output_path).open("ab") as output:
        os.dup2(output.fileno(), sys.stdout.fileno())
        os.dup2(output.fileno(), sys.stderr.fileno())
    sys.stdout.reconfigure(write_through=True)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = arguments
    try:
        main()
    finally:
        gc.collect()  # a fork ends without Python's clean-up, which is when an unclosed session is reported


if __name__ == "__main__":
    main()

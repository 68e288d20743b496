"""What the scenarios share: the bot on a wire with 50 ms of latency, and its figures."""

import gc
import os
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.stopwatch import LATENCY
from tests.support.wire import BotProcess, Wire, until

DATABASE = "dimnjak.db"


@asynccontextmanager
async def bench(shards=1, prepare=None):
    """`prepare` may fill the database before the bot starts."""
    gc.collect()  # of the last scenario
    with TemporaryDirectory() as folder:
        async with Wire(latency=LATENCY, shards=shards) as wire:
            if prepare:
                await prepare(wire, Path(folder) / DATABASE)
            async with BotProcess(wire, folder, python=sys.executable) as bot:
                await until(lambda: wire.commands and len(wire.emojis) == 52, 60)
                gc.disable()  # the wire leaves few cycles, and its pauses would be charged to the bot
                yield wire, bot
                assert "Traceback" not in bot.output, bot.output[-5000:]


def family(bot):
    process = psutil.Process(bot.pid)
    return [process, *process.children(recursive=True)]


def pin(bot):
    bots, wires, *_ = os.sched_getaffinity(0)
    for thread in psutil.Process(bot.pid).threads():
        os.sched_setaffinity(thread.id, {bots})
    os.sched_setaffinity(0, {wires})


def cpu_seconds(bot):
    """Of the bot's own process, all threads."""
    return sum(psutil.Process(bot.pid).cpu_times()[:2])


def megabytes(bot):
    """Resident memory of the bot and its search process together."""
    return _resident(family(bot))


def search_megabytes(bot):
    """Of all the bot's children."""
    return _resident(family(bot)[1:])


def own_megabytes(bot):
    return _resident([psutil.Process(bot.pid)])


def _resident(processes):
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return round(total / 1e6, 1)

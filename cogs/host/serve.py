"""Running the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from random import SystemRandom
from typing import Any

import discord

from cogs.host import logs
from cogs.host.client import Client
from cogs.host.connecting import FAILURES, REJECTED, diagnose
from cogs.host.doctor.start import StartChecks
from cogs.host.wiring import Bot
from cogs.transport.clock import SteadyClock
from data.settings import BadSetting, Settings, proxy_url
from data.store.core.backups import last_good_backup
from data.store.core.daily_backups import keep_backing_up
from data.store.core.database import Database
from data.store.core.servers import Servers
from engine.live.background import Background

try:
    from uvloop import run
except ImportError:  # it has no build for Windows, and only saves some CPU
    from asyncio import run  # type: ignore[assignment]

log = logging.getLogger(__name__)

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGBREAK")]


def serve(settings: Settings) -> None:
    logs.start(settings.token)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no use for voice
    # A full collection pauses every table. Spare it the libraries' objects, and have it come seldom: interactions
    # and closed tables are freed without it.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    run(_serve(settings, proxy_url(settings)))
    print("Dimnjak has stopped. Running games go on at the next start.")


async def _serve(settings: Settings, proxy: str | None) -> None:
    stop, loop, chores = asyncio.Event(), asyncio.get_running_loop(), Background()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
    database = await Database.open(settings.database)
    try:
        if database.is_new:
            _announce_new_database(settings)
        if settings.backups:
            chores.spawn(keep_backing_up(settings.database, settings.backups, at_once=not database.is_new), "backups")
        servers = await Servers.load(database, settings.language)
        while not stop.is_set():
            # discord.py's client cannot log in twice, so each attempt has its own.
            bot = Bot(database, servers, SteadyClock(), SystemRandom(), proxy)
            try:
                await _run(bot, settings, stop)
                return
            except FAILURES as error:
                if not bot.ban.seconds_left:
                    raise diagnose(error) from None
                # Exiting would have a service manager start the bot again, and each request can prolong a ban.
                waiting = chores.spawn(bot.ban.wait(), "a ban")
                await asyncio.wait([waiting, chores.spawn(stop.wait(), "a stop")], return_when=asyncio.FIRST_COMPLETED)
    finally:
        await chores.drain(0)
        await database.close()


def _announce_new_database(settings: Settings) -> None:
    log.warning(
        "Created a new, empty database: %s. Unless this is the first start, DIMNJAK_DB or the working folder has "
        "changed, or this host wipes its disk.",
        settings.database,
    )
    if found := last_good_backup(settings.database, settings.backups):
        log.warning("There is a backup of an earlier database: %s", found)


async def _run(bot: Bot, settings: Settings, stop: asyncio.Event) -> None:
    async with bot.client as client, _after_first(_connect(bot, settings), _watch_token(client), stop.wait()):
        await bot.close()  # first, since discord.py ignores a cancellation while it reconnects


async def _connect(bot: Bot, settings: Settings) -> None:
    client, checks = bot.client, StartChecks(bot.client, settings)
    await client.login(settings.token)
    print(f"Dimnjak is running as {client.user}. Invite it to a server:\n{client.invite_url}", flush=True)
    checks.log_problems()
    watching = asyncio.create_task(bot.keep_watch())
    try:
        await client.connect()
    finally:
        watching.cancel()


async def _watch_token(client: Client) -> None:
    await client.wait_for("token_rejected")
    raise BadSetting(REJECTED)


@asynccontextmanager
async def _after_first(*jobs: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """The block runs once a job has ended. Then the rest are cancelled, and that job's error is raised."""
    tasks = [asyncio.create_task(job) for job in jobs]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    yield
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()

"""Running the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
from random import SystemRandom

import discord

from cogs.host import logs
from cogs.host.client import Client
from cogs.host.connecting import FAILURES, REJECTED, diagnose
from cogs.host.doctor.start import log_problems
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
    # `log_problems` names this problem too, and with its remedy.
    logging.getLogger("discord.client").addFilter(lambda record: "interaction endpoint" not in str(record.msg))
    # A garbage collection pauses every table, and finds little, since interactions and closed tables are freed without
    # it. So it skips the libraries' objects, and waits for more new ones than the busiest moment keeps in flight.
    gc.freeze()
    gc.set_threshold(100_000)
    run(_serve(settings, proxy_url(settings)))
    print("Dimnjak has stopped. Running games go on at the next start.")


async def _serve(settings: Settings, proxy: str | None) -> None:
    stop = _event_set_by_signals()
    background = Background()
    database = await Database.open(settings.database)
    try:
        if database.is_new:
            _announce_new_database(settings)
        if settings.backups:
            backing_up = keep_backing_up(settings.database, settings.backups, at_once=not database.is_new)
            background.spawn(backing_up, "backups")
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
                waits = [background.spawn(bot.ban.wait(), "a ban"), background.spawn(stop.wait(), "a stop")]
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await background.drain(0)
        await database.close()


def _event_set_by_signals() -> asyncio.Event:
    """Uses `signal.signal`, since the event loop's own handlers do not exist on Windows."""
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    def handle(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    for number in STOP_SIGNALS:
        signal.signal(number, handle)
    return stop


def _announce_new_database(settings: Settings) -> None:
    log.warning(
        "Created a new, empty database: %s. Unless this is the first start, DIMNJAK_DB or the working folder has "
        "changed, or this host wipes its disk.",
        settings.database,
    )
    if found := last_good_backup(settings.database, settings.backups):
        log.warning("There is a backup of an earlier database: %s", found)


async def _run(bot: Bot, settings: Settings, stop: asyncio.Event) -> None:
    """Serves until it is told to stop. Raises if the connection fails for good, or the token is rejected."""
    async with bot.client as client:
        tasks = [asyncio.create_task(job) for job in (_connect(bot, settings), _watch_token(client), stop.wait())]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        await bot.close()  # before cancelling, since discord.py ignores a cancellation while it reconnects
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()


async def _connect(bot: Bot, settings: Settings) -> None:
    client = bot.client
    await client.login(settings.token)
    print(f"Dimnjak is running as {client.user}. Invite it to a server:\n{client.invite_url}", flush=True)
    log_problems(client, bot.transport.clock, settings)
    watching = asyncio.create_task(bot.keep_watch())
    try:
        await client.connect()
    finally:
        watching.cancel()


async def _watch_token(client: Client) -> None:
    await client.wait_for("token_rejected")
    raise BadSetting(REJECTED)

"""`bot.py doctor` from beginning to end."""

import asyncio
import logging
import platform
import signal
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib import import_module, metadata
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp
import discord

from cogs.host.connecting import FAILURES, diagnose
from cogs.host.doctor import channel, portal, registered, storage
from cogs.host.doctor.findings import NEEDS_ATTENTION, Finding, Report, Verdict, explain, ok, problem, unknown
from cogs.host.doctor.system_clock import check_clock
from cogs.host.doctor.trial import try_channel
from cogs.host.registration import wanted_commands
from cogs.host.wiring import Bot, build_transport
from cogs.transport.ban import Ban
from cogs.transport.clock import SteadyClock
from cogs.transport.internals import Json
from data.language.voice import ENGLISH
from data.settings import BadSetting, Settings, proxy_url
from data.store.core.database import Database
from data.store.core.servers import Servers

UNREACHABLE = 1  # an exit code
LOGIN_PATIENCE = 30  # seconds


def doctor(settings: Settings, pasted_channel: str | None) -> int:
    """Print the report, and return the exit code."""
    channel_id = None if pasted_channel is None else channel.read_channel_id(pasted_channel)
    return run_until_stopped(_examine(settings, channel_id))


def run_until_stopped(examination: Coroutine[Any, Any, int]) -> int:
    """At the first Ctrl-C, asyncio cancels the examination and lets it clean up. SIGTERM does the same."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    logging.disable()  # the libraries' lines hold ids, and would be pasted along with the report
    return asyncio.run(examination)


async def _examine(settings: Settings, channel_id: int | None) -> int:
    print(_versions())
    report = Report(settings.token)
    report.start_section("This machine")
    report.check("Libraries", _libraries)
    for subject, check in storage.CHECKS.items():
        report.check(subject, partial(check, settings))
    report.start_section("Application (the portal is https://discord.com/developers/applications)")
    trace = aiohttp.TraceConfig()
    # The bot's own client will not do, since it would register commands and answer players.
    client = discord.AutoShardedClient(
        intents=discord.Intents(guilds=True),
        proxy=proxy_url(settings),
        http_trace=trace,
        guild_ready_timeout=0.1,  # discord.py would otherwise wait 2 s for more servers to arrive.
    )
    clock = SteadyClock()
    transport = build_transport(client, trace, clock, Ban(clock))
    async with client, AsyncExitStack() as closing:
        closing.push_async_callback(transport.rest.close)
        login = await log_in(client, settings.token)
        report.add("Login", login)
        if login.verdict is not Verdict.OK:
            exit_code = report.conclude()
            return exit_code if exit_code == NEEDS_ATTENTION else UNREACHABLE
        report.add("Clock", check_clock(clock))
        await _check_application(client, report)
        if channel_id:
            report.start_section("Channel")
            with report.attempt("Trial"):
                await channel.examine(client, channel_id, report, partial(try_channel, client, transport, report))
    return report.conclude()


async def log_in(client: discord.Client, token: str) -> Finding:
    if not token:
        return problem(
            "there is no token.", "In the portal, under Bot, press Reset Token. Put DISCORD_TOKEN=<it> in .env."
        )
    try:
        await asyncio.wait_for(client.login(token), LOGIN_PATIENCE)
    except FAILURES as error:
        host_can_fix = isinstance(diagnose(error), BadSetting)
        return problem(explain(error)) if host_can_fix else unknown(explain(error))
    return ok("Discord takes the token.")


async def _check_application(client: discord.AutoShardedClient, report: Report) -> None:
    assert client.application
    for subject, check in portal.CHECKS.items():
        report.check(subject, partial(check, client.application))
    with report.attempt("Commands"):
        report.add("Commands", await registered.commands(client, await _this_releases_commands()))
    with report.attempt("Emojis"):
        report.add("Emojis", await registered.emojis(client))
    with report.attempt("Gateway"):
        report.add("Gateway", await registered.gateway(client))
    with report.attempt("Logins"):  # This is about how many of the day's gateway logins are left.
        report.add("Logins", await registered.logins(client))


async def _this_releases_commands() -> list[Json]:
    """Only a whole bot knows all the commands, so this builds one that has a scratch database and never logs in."""
    with TemporaryDirectory() as folder:
        database = await Database.open(Path(folder, "scratch.db"))
        try:
            bot = Bot(database, await Servers.load(database, ENGLISH), SteadyClock(), Random())
            async with bot.client as client:
                await bot.add_cogs()
                commands = await wanted_commands(client.tree)
                await bot.close()
                return commands
        finally:
            await database.close()


def _libraries() -> Finding:
    """The bot loads these only when it needs them, so it starts without them and then fails in a game."""
    try:
        import_module("numpy")
        import_module("data.pictures.canvas")
    except (ImportError, RuntimeError) as error:  # The second is how numpy refuses an old processor.
        cause = " ".join(str(error).strip().split("\n\n")[-1].split())
        return problem(f"numpy or Pillow does not load: {cause}", "Install any library that it names, or use Docker.")
    return ok("numpy and Pillow load.")


def _versions() -> str:
    name = "Dimnjak"
    with suppress(metadata.PackageNotFoundError):  # a clone that is run with pip's requirements is not installed
        name += f" {metadata.version('dimnjak')}"
    return f"{name}, discord.py {discord.__version__}, Python {platform.python_version()} on {platform.system()}"

"""Running the bot until it is told to stop."""

import asyncio
import gc
import signal
import sys
from random import SystemRandom

import aiohttp
import discord

from cogs import logs
from cogs.client import Client
from cogs.transport.clock import SteadyClock
from cogs.wiring import Bot
from data.settings import BadSetting, Settings
from data.store.database import Database
from data.store.servers import Servers

REJECTED = (
    "Discord rejected DISCORD_TOKEN: press Reset Token on the Bot page of the developer portal, "
    "and put the new one in .env."
)


class Unreachable(Exception):
    """Discord did not let the bot in, for a reason that may pass."""


def serve(settings: Settings) -> None:
    if sys.platform == "win32":
        asyncio.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    logs.start(settings.token)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no use for voice
    # A full collection pauses every table. Spare it the libraries' objects, and have it come every minute or two
    # under load instead of every few seconds.
    gc.freeze()
    gc.set_threshold(3000, 10, 50)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    database = await Database.open(settings.database)
    try:
        bot = Bot(database, await Servers.load(database, settings.language), SteadyClock(), SystemRandom())
        async with bot.client as client:
            await bot.prepare()
            running = asyncio.create_task(_run(client, settings.token))
            rejected = asyncio.create_task(client.wait_for("token_rejected"))
            ends = running, rejected, asyncio.create_task(stop.wait())
            done, _ = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            await bot.close()
            for task in ends:
                task.cancel()
            await asyncio.wait(ends)
            if running in done:
                running.result()
            if rejected in done:
                raise BadSetting(REJECTED)
    finally:
        await database.close()
    print("Dimnjak has stopped. Running games go on at the next start.")


async def _run(bot: Client, token: str) -> None:
    try:
        await bot.login(token)
        print(f"Dimnjak is running as {bot.user}. Invite it to a server:\n{bot.invite_url}", flush=True)
        await bot.connect()
    except discord.LoginFailure:
        raise BadSetting(REJECTED) from None
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise Unreachable(f"Cannot reach Discord ({type(error).__name__}). Check the network and try again.") from None

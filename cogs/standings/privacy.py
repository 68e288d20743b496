"""`/dimnjak forget`, and the purge of servers that have removed the bot."""

import asyncio
import logging
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from cogs import answers
from cogs.answers import Interaction
from cogs.commands import UNDER_DIMNJAK, described
from cogs.runtime import now
from cogs.screens.parts import Accent, Screen, Style, box, button, note, route, row, screen, text
from cogs.standings.common import LongJobs, file_screen
from data.language.voice import Voice
from data.store.erasure import erase_person, note_membership, purge_overdue
from data.store.personal_data import personal_data
from engine.refusal import Refused

if TYPE_CHECKING:
    from cogs.client import Dimnjak

log = logging.getLogger(__name__)

CLICK = "forget"
PURGE_EVERY = 3600


class Forgetting(commands.Cog):
    def __init__(self) -> None:
        self._exports, self._erasures = LongJobs(), LongJobs()

    @app_commands.command(description=described("command.forget"), extras=UNDER_DIMNJAK)
    async def forget(self, interaction: Interaction) -> None:
        await answers.tell(interaction, _offer(interaction.client.voice(interaction)))

    async def on_click(self, interaction: Interaction, fields: list[str]) -> None:
        bot, user_id = interaction.client, interaction.user.id
        say = bot.voice(interaction)
        match fields:
            case ["offer"]:
                await answers.update(interaction, _offer(say))
            case ["ask"]:
                await answers.update(interaction, _confirmation(say))
            case ["export"]:
                self._exports.admit(interaction)
                await answers.defer(interaction)
                content = await personal_data(bot.database, user_id)
                await answers.finish(
                    interaction, await file_screen(say("privacy.exported"), "dimnjak-data.json", content)
                )
            case ["erase"]:
                self._erasures.admit(interaction)
                await answers.update(interaction, note(say("privacy.erasing")))
                await bot.hall.erase(user_id)
                await erase_person(bot.database, user_id)
                await answers.finish(interaction, note(say("privacy.erased")))
            case _:
                raise Refused("stale")


def _offer(say: Voice) -> Screen:
    return screen(
        box(text(f"### {say('privacy.title')}", say("privacy.kept")), accent=Accent.GREY),
        row(button(say("privacy.export"), route(CLICK, "export"), Style.PRIMARY)),
        row(button(say("privacy.ask"), route(CLICK, "ask"))),
    )


def _confirmation(say: Voice) -> Screen:
    # Cancel lies where the button that led here was, so a double tap erases nothing.
    return screen(
        box(text(f"### {say('privacy.sure')}", say("privacy.consequences"))),
        row(
            button(say("privacy.cancel"), route(CLICK, "offer")),
            button(say("privacy.erase"), route(CLICK, "erase"), Style.DANGER),
        ),
    )


class Purging(commands.Cog):
    """Compares the stored servers with those the bot is in, which also finds a removal while it was down."""

    def __init__(self, bot: "Dimnjak") -> None:
        self._bot = bot
        self._timer: asyncio.TimerHandle | None = None
        self._purging = asyncio.Lock()

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener("on_guild_remove")
    async def on_servers_changed(self, *_: object) -> None:
        self._sweep_in(1)  # a login brings an event for every server, and one sweep does for them all

    async def cog_unload(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _sweep_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._start_sweep)

    def _start_sweep(self) -> None:
        self._sweep_in(PURGE_EVERY)
        # Otherwise the list of servers may be incomplete.
        if self._bot.is_ready() and self._bot.connections.all_up and not self._bot.stopping:
            self._bot.background.spawn(self._sweep(), "the purge of departed servers")

    async def _sweep(self) -> None:
        bot = self._bot
        async with self._purging:
            await note_membership(bot.database, {guild.id for guild in bot.guilds}, now())
            for guild_id in await purge_overdue(bot.database, now()):
                bot.servers.drop(guild_id)
                log.info("Deleted the data of server %d, which removed the bot", guild_id)

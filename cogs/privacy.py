"""`/dimnjak forget`, and the purge of servers that have removed the bot."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.feature import StoreCog
from cogs.common.privacy_link import privacy_button
from cogs.transport.clicks import Click
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import Accent, Screen, Style, box, button, note, row, screen, text
from data.language.voice import Voice
from data.store.database import Database
from data.store.erasure import erase_person, note_membership, purge_overdue
from data.store.personal_data import personal_data
from data.store.servers import Servers
from engine.live.background import Background
from engine.live.clock import Clock, Timer

log = logging.getLogger(__name__)

PURGE_EVERY = 3600


class PrivacyClick(Click, frozen=True):
    ID = "forget"
    verb: Literal["offer", "ask", "export", "erase"]


@dataclass(eq=False)
class Forgetting(StoreCog):
    leave_tables: Callable[[int], Awaitable[None]]

    @app_commands.command(description=described("command.forget"), extras=UNDER_DIMNJAK)
    async def forget(self, interaction: Interaction) -> None:
        await self.answers.tell(interaction, _offer(self.voice(interaction), interaction))

    async def on_click(self, interaction: Interaction, click: PrivacyClick) -> None:
        answers, user_id, say = self.answers, interaction.user.id, self.voice(interaction)
        if click.verb == "export":
            self.admit_long_job(interaction, click.verb)
            await answers.defer(interaction)
            content = await personal_data(self.database, user_id)
            await self.finish_with_file(interaction, say("privacy.exported"), "dimnjak-data.json", content)
        elif click.verb == "erase":
            self.admit_long_job(interaction, click.verb)
            await answers.update(interaction, note(say("privacy.erasing")))
            await self.leave_tables(user_id)
            await erase_person(self.database, user_id)
            await answers.finish(interaction, note(say("privacy.erased")))
        else:
            await answers.update(interaction, _offer(say, interaction) if click.verb == "offer" else _confirmation(say))


def _offer(say: Voice, interaction: Interaction) -> Screen:
    return screen(
        box(text(f"### {say('privacy.title')}", say("privacy.kept")), accent=Accent.GREY),
        row(button(say("privacy.export"), PrivacyClick("export").id, Style.PRIMARY), privacy_button(say, interaction)),
        row(button(say("privacy.ask"), PrivacyClick("ask").id)),
    )


def _confirmation(say: Voice) -> Screen:
    # Cancel lies where the button that led here was, so a double tap erases nothing.
    return screen(
        box(text(f"### {say('privacy.sure')}", say("privacy.consequences"))),
        row(
            button(say("privacy.cancel"), PrivacyClick("offer").id),
            button(say("privacy.erase"), PrivacyClick("erase").id, Style.DANGER),
        ),
    )


@dataclass(eq=False)
class Purging(commands.Cog):
    """Compares the stored servers with those the bot is in, which also finds a removal while it was down."""

    database: Database
    servers: Servers
    clock: Clock
    background: Background
    joined: Callable[[], set[int] | None]  # None while that list may be incomplete

    def __post_init__(self) -> None:
        self._timer: Timer | None = None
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
        self._timer = self.clock.call_later(seconds, self._start_sweep)

    def _start_sweep(self) -> None:
        self._sweep_in(PURGE_EVERY)
        if (joined := self.joined()) is not None:
            self.background.spawn(self._sweep(joined), "the purge of departed servers")

    async def _sweep(self, joined: set[int]) -> None:
        async with self._purging:
            await note_membership(self.database, joined, self.clock.now())
            for guild_id in await purge_overdue(self.database, self.clock.now()):
                self.servers.drop(guild_id)
                log.info("Deleted the data of server %d, which removed the bot", guild_id)

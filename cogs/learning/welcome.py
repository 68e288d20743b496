"""The welcome: posted once in a server that has added the bot, and the answer to a message in its DM."""

import logging
from dataclasses import dataclass

import discord
from discord import Interaction
from discord.ext import commands

from cogs.common.clicks import Learn, PlayNow
from cogs.common.languages import language_rows
from cogs.common.permissions import TO_POST
from cogs.daily.clicks import OpenDaily
from cogs.transport.budget import Urgency
from cogs.transport.clicks import Click
from cogs.transport.errors import FAILURES, describe
from cogs.transport.installs import is_private
from cogs.transport.parts import Screen, Style, box, button, row, screen, text
from cogs.transport.rest import message
from cogs.transport.transport import Transport
from data.language.voice import Voice, languages
from data.store.core.people import People
from data.store.core.servers import Servers
from engine.live.clock import Allowance

log = logging.getLogger(__name__)

QUIET_SECONDS = 30  # several lines typed in a row get one answer


class WelcomeIn(Click, frozen=True):
    ID = "welcome"
    language: str = ""


@dataclass(eq=False)
class Welcome(commands.Cog):
    transport: Transport
    servers: Servers
    people: People

    def __post_init__(self) -> None:
        self._answered = Allowance(self.transport.clock, 1, QUIET_SECONDS)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel = _first_open_channel(guild)
        if await self.servers.note_joining(guild.id, self.transport.clock.now()) and channel:
            await self._post(channel.id, _screen(Voice(self.servers.language(guild.id)), in_server=True))

    @commands.Cog.listener()
    async def on_message(self, said: discord.Message) -> None:
        is_typed_in_dm = said.guild is None and not said.author.bot and not said.is_system()
        if is_typed_in_dm and self._answered.take(said.author.id):
            say = self.people.voice(said.author.id, self.servers.default_language)
            await self._post(said.channel.id, _screen(say, in_server=False))

    async def on_click(self, interaction: Interaction, click: WelcomeIn) -> None:
        if click.language in languages():
            await self.people.change(interaction.user.id, language=click.language)
        # A welcome that others see keeps its language, and the presser gets a private one.
        answer = self.transport.answers.update if is_private(interaction) else self.transport.answers.tell
        await answer(interaction, _screen(Voice(click.language), in_server=bool(interaction.guild_id)))

    async def _post(self, channel_id: int, shown: Screen) -> None:
        try:
            await self.transport.rest.post(channel_id, message(shown), urgency=Urgency.NORMAL)
        except FAILURES as error:
            log.warning("The welcome did not get through to channel %s: %s", channel_id, describe(error))


def _first_open_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """Prefers a channel where members may talk too, so that the welcome is not among the rules or the moderators."""
    candidates = [channel for channel in (guild.system_channel, *guild.text_channels) if channel]
    usable = [each for each in candidates if not each.is_news() and each.permissions_for(guild.me) >= TO_POST]
    open_to_all = [each for each in usable if each.permissions_for(guild.default_role) >= TO_POST]
    return next(iter(open_to_all or usable), None)


def _screen(say: Voice, *, in_server: bool) -> Screen:
    friends = say("welcome.friends_here" if in_server else "welcome.friends_elsewhere")
    return screen(
        box(text(f"## {say('word.dimnjak')}", say("welcome.pitch"), f"-# {friends}")),
        row(
            button(say("button.play_now"), PlayNow().id, Style.GO),
            button(say("button.daily_puzzle"), OpenDaily().id, Style.PRIMARY),
            button(say("button.learn"), Learn(say.language).id),
        ),
        *language_rows(say.language, lambda language: WelcomeIn(language).id),
    )

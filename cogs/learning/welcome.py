"""The welcome: posted once in a server that has added the bot, and again when someone mentions it."""

from dataclasses import dataclass

import discord
from discord import Interaction
from discord.ext import commands

from cogs.common.clicks import Learn, PlayNow
from cogs.common.languages import language_rows
from cogs.common.permissions import TO_POST, to_enter, to_post_in
from cogs.common.places import server_of
from cogs.common.posting import greet
from cogs.daily.clicks import OpenDaily
from cogs.home.clicks import OpenHome, SetServerLanguage
from cogs.home.visit import may_set_up
from cogs.transport.clicks import Click
from cogs.transport.installs import is_private
from cogs.transport.parts import Part, Screen, Style, box, button, row, screen, text
from cogs.transport.transport import Transport
from data.language.voice import Voice, languages
from data.store.core.people import People
from data.store.core.servers import Servers
from engine.live.clock import Allowance

MENTIONS_AN_HOUR = 3  # So many are answered in each server.


class WelcomeIn(Click, frozen=True):
    ID = "welcome"
    language: str = ""


@dataclass(eq=False)
class Welcome(commands.Cog):
    transport: Transport
    servers: Servers
    people: People

    def __post_init__(self) -> None:
        self._mentions = Allowance(self.transport.clock, MENTIONS_AN_HOUR, 3600)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel = _first_open_channel(guild)
        if await self.servers.note_joining(guild.id, self.transport.clock.now()) and channel:
            await greet(self.transport, channel.id, _screen(Voice(self.servers.language(guild.id))))

    @commands.Cog.listener()
    async def on_message(self, said: discord.Message) -> None:
        guild, channel = said.guild, said.channel
        if guild is None or said.author.bot or not _mentions_bot(said, guild):
            return
        may_post = channel.permissions_for(guild.me) >= to_post_in(channel) | to_enter(channel)
        if may_post and self._mentions.take(guild.id):
            await greet(self.transport, channel.id, _screen(Voice(self.servers.language(guild.id))))

    async def on_click(self, interaction: Interaction, click: WelcomeIn) -> None:
        say = Voice(click.language)
        if click.language in languages():
            await self.people.change(interaction.user.id, language=click.language)
        differs_from_server = interaction.guild_id and say.language != self.servers.language(server_of(interaction))
        remark = _own_language_only(say, is_admin=may_set_up(interaction)) if differs_from_server else None
        # A welcome that others see keeps its language, and the presser gets a private one.
        answer = self.transport.answers.update if is_private(interaction) else self.transport.answers.tell
        await answer(interaction, _screen(say, remark))


def _mentions_bot(said: discord.Message, guild: discord.Guild) -> bool:
    """Only a mention in the text counts, since a reply to the bot pings it too.

    A mention of the bot's role counts as well, because people cannot tell the two apart.
    """
    return guild.me.id in said.raw_mentions or guild.self_role in said.role_mentions


def _first_open_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """Prefers a channel where members may talk too, so that the welcome is not among the rules or the moderators."""
    candidates = [channel for channel in (guild.system_channel, *guild.text_channels) if channel]
    usable = [each for each in candidates if not each.is_news() and each.permissions_for(guild.me) >= TO_POST]
    open_to_all = [each for each in usable if each.permissions_for(guild.default_role) >= TO_POST]
    return next(iter(open_to_all or usable), None)


def _own_language_only(say: Voice, *, is_admin: bool) -> Part:
    offer = button(say("welcome.for_the_server"), SetServerLanguage(say.language).id, Style.PRIMARY)
    return box(text(say("welcome.only_yours")), row(offer if is_admin else None))


def _screen(say: Voice, remark: Part | None = None) -> Screen:
    return screen(
        box(text(f"## {say('word.dimnjak')}", say("welcome.pitch"), f"-# {say('welcome.home')}")),
        row(
            button(say("button.play_now"), PlayNow().id, Style.GO),
            button(say("button.daily_puzzle"), OpenDaily().id),
            button(say("button.learn"), Learn(say.language).id),
        ),
        *language_rows(
            say.language,
            lambda language: WelcomeIn(language).id,
            button(say("button.home"), OpenHome().id, Style.PRIMARY),
        ),
        remark,
    )

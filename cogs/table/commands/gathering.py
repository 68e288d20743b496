"""Getting people to a table: Notify me, and Challenge in a member's menu."""

from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.languages import VoiceFor
from cogs.common.places import server_of
from cogs.table import threads
from cogs.table.clicks import Notify
from cogs.table.commands.opening import Opening
from cogs.table.commands.seating import Seating, person_of
from cogs.table.limits import Limits
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.installs import has_bot, is_on_ephemeral
from cogs.transport.parts import button, row, screen, text
from data.store.core.servers import Servers
from data.store.games.notified import Notified
from engine.live.clock import Clock
from engine.refusal import Refused


@dataclass(eq=False)
class Gathering(commands.Cog):
    opening: Opening
    seating: Seating
    limits: Limits
    notified: Notified
    answers: Answers
    voice: VoiceFor
    servers: Servers
    clock: Clock

    def __post_init__(self) -> None:
        places = app_commands.AppCommandContext(guild=True, dm_channel=False)
        self.context_menus = [
            app_commands.ContextMenu(
                name=described("command.challenge"), callback=self.challenge, allowed_contexts=places
            )
        ]

    async def challenge(self, interaction: Interaction, rival: discord.User) -> None:
        if rival.bot or rival.id == interaction.user.id:
            raise Refused("challenge_whom")
        guild_id, host = server_of(interaction), person_of(interaction.user)
        if not self.limits.may_invite(host.id, rival.id):
            raise Refused("invited_enough")
        lobby = self.opening.lobby_of(host, self.servers.language(guild_id), self.servers.settings(guild_id).options)
        messages, waiting = await self.opening.open(interaction, lobby)
        # The words of a challenge would not fit those who were waiting for a seat here.
        self.seating.invite(messages, host.id, [rival.id, *waiting], "notify" if waiting else "challenge")

    @app_commands.command(description=described("command.notify"), extras=UNDER_DIMNJAK)
    async def notify(self, interaction: Interaction) -> None:
        await self.on_click(interaction, Notify("on"))

    async def on_click(self, interaction: Interaction, click: Notify) -> None:
        guild_id, channel_id, on = server_of(interaction), threads.home(interaction), click.switch == "on"
        if not has_bot(interaction):
            raise Refused("cannot_notify")
        await self.notified.set(guild_id, channel_id, interaction.user.id, self.clock.now(), on=on)
        say = self.voice(interaction)
        undo = button(say("button.notify_off" if on else "button.notify_on"), Notify("off" if on else "on").id)
        words = say("done.notify_on" if on else "done.notify_off", channel=f"<#{channel_id}>")
        in_place = is_on_ephemeral(interaction)
        await (self.answers.update if in_place else self.answers.tell)(interaction, screen(text(words), row(undo)))

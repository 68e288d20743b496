"""`/dimnjak remove`: putting someone out of a table or a tournament."""

from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.markup import literal
from cogs.table import threads
from cogs.table.finder import Finder
from cogs.table.lobby import is_moderator
from cogs.tournament.commands import require_organiser
from cogs.tournament.link import TournamentLink
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import note
from engine.table import seating
from engine.tournament import entry


@dataclass(eq=False)
class Removing(commands.Cog):
    finder: Finder
    tournaments: TournamentLink
    answers: Answers

    @app_commands.command(description=described("command.remove"), extras=UNDER_DIMNJAK)
    @app_commands.describe(player=described("option.removed"))
    async def remove(self, interaction: Interaction, player: discord.User) -> None:
        by, here, say = interaction.user.id, self.finder.link.at(interaction), self.finder.voice(interaction)
        tournament = self.tournaments.by_channel.get(threads.home(interaction))
        if tournament and not (here and not here.live.table.fixture and player.id in here.live.table.people):
            require_organiser(interaction)
            await tournament.live.change(lambda t, _: entry.remove(t, player.id, by))
        else:
            messages = self.finder.open_to_others(interaction)
            moderator = is_moderator(interaction, messages)
            await messages.live.change(lambda t, now: seating.remove(t, player.id, by, now, moderator=moderator))
        await self.answers.tell(interaction, note(say("done.removed", name=literal(player.display_name))))

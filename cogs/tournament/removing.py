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
from engine.tournament.state import Tournament


@dataclass(eq=False)
class Removing(commands.Cog):
    finder: Finder
    tournaments: TournamentLink
    answers: Answers

    @app_commands.command(description=described("command.remove"), extras=UNDER_DIMNJAK)
    @app_commands.describe(player=described("option.removed"))
    async def remove(self, interaction: Interaction, player: discord.User) -> None:
        by, say = interaction.user.id, self.finder.voice(interaction)
        tournament = self.tournaments.by_channel.get(threads.home(interaction))
        if tournament and not self._means_the_table(interaction, player.id, tournament.tournament):
            require_organiser(interaction)
            await tournament.live.change(lambda t, _: entry.remove(t, player.id, by))
        else:
            messages = self.finder.open_to_others(interaction)
            moderator = is_moderator(interaction, messages)
            await messages.live.change(lambda t, now: seating.remove(t, player.id, by, now, moderator=moderator))
        await self.answers.tell(interaction, note(say("done.removed", name=literal(player.display_name))))

    def _means_the_table(self, interaction: Interaction, user_id: int, tournament: Tournament) -> bool:
        """A casual one, where there is a tournament too. From both it takes the command twice."""
        if not (here := self.finder.link.at(interaction)):
            return False
        table, moderator = here.live.table, is_moderator(interaction, here)
        if table.fixture or table.stage == "result" or user_id not in table.people or table.has_removed(user_id):
            return False
        is_entered = tournament.number_of(user_id) is not None
        return not is_entered or seating.may_remove(table, interaction.user.id, moderator=moderator)

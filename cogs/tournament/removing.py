"""`/dimnjak remove`: putting someone out of a table or a tournament."""

from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.markup import literal
from cogs.table import threads
from cogs.table.commands.finder import Finder
from cogs.table.commands.seating import is_moderator, person_of
from cogs.tournament.commands import require_organiser
from cogs.tournament.delivery import TournamentDelivery
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import note
from engine.table.events import Removed, Sanctioned
from engine.table.leaving import may_remove
from engine.tournament.state import Tournament


@dataclass(eq=False)
class Removing(commands.Cog):
    finder: Finder
    tournaments: TournamentDelivery
    answers: Answers

    @app_commands.command(description=described("command.remove"), extras=UNDER_DIMNJAK)
    @app_commands.describe(player=described("option.removed"))
    async def remove(self, interaction: Interaction, player: discord.User) -> None:
        by, say = person_of(interaction.user), self.finder.voice(interaction)
        tournament = self.tournaments.by_channel.get(threads.home(interaction))
        if tournament and not self._means_the_table(interaction, player.id, tournament.tournament):
            require_organiser(interaction)
            await tournament.live.send(Sanctioned(player.id, "removed", by))
        else:
            messages = await self.finder.find_public(interaction)
            moderator = is_moderator(interaction, messages)
            await messages.live.send(Removed(by.id, name=by.name, whom=player.id, is_moderator=moderator))
        await self.answers.tell(interaction, note(say("done.removed", name=literal(player.display_name))))

    def _means_the_table(self, interaction: Interaction, user_id: int, tournament: Tournament) -> bool:
        """Whether a casual table is meant, where there is a tournament too. Removing from both takes two commands."""
        if not (here := self.finder.delivery.at(interaction)):
            return False
        table, moderator = here.live.table, is_moderator(interaction, here)
        if table.fixture or table.stage == "result" or user_id not in table.people or table.keeps_out(user_id):
            return False
        is_entered = tournament.number_of(user_id) is not None
        return not is_entered or may_remove(table, interaction.user.id, is_moderator=moderator)

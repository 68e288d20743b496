"""Which table an interaction is meant for, and so which language it is answered in."""

from dataclasses import dataclass

from discord import Interaction

from cogs.common.feature import standings_of
from cogs.table.clicks import TableClick
from cogs.table.link import DiscordLink
from cogs.table.messages import TableMessages
from cogs.transport.clicks import click_in
from cogs.transport.installs import in_own_dm
from data.language.voice import Voice
from data.store.servers import Servers
from engine.live.registry import Registry
from engine.refusal import Refused
from engine.table.state import RACING


@dataclass
class Finder:
    tables: Registry
    link: DiscordLink
    servers: Servers

    def candidates(self, interaction: Interaction, *, guess: bool = True) -> list[TableMessages]:
        """The channel's table. In a DM the caller's, narrowed by a `guess` to the only one that waits for them."""
        if not in_own_dm(interaction):
            here = self.link.at(interaction)
            return [here] if here else []
        user_id = interaction.user.id
        tables = [live.table for live in self.tables.tables_of(user_id) if live.table.id in self.link.by_id]
        if guess:
            tables = [table for table in tables if table.deal and table.seat_of(user_id) is not None] or tables
            waiting = [table for table in tables if table.stage in RACING or table.seat_of(user_id) in table.awaited]
            tables = waiting if len(waiting) == 1 else tables
        return [self.link.by_id[table.id] for table in tables]

    def find(self, interaction: Interaction, *, guess: bool = True) -> TableMessages:
        found = self.candidates(interaction, guess=guess)
        if len(found) != 1:
            raise Refused("which_table" if found else "no_game" if in_own_dm(interaction) else "no_table")
        return found[0]

    def likeliest(self, interaction: Interaction) -> TableMessages | None:
        click = click_in(interaction, TableClick)
        return (click and self.link.by_id.get(click.table)) or next(iter(self.candidates(interaction)), None)

    def where(self, interaction: Interaction) -> str:
        """For the log."""
        messages = self.likeliest(interaction)
        return messages.name if messages else f"channel {interaction.channel_id}"

    def voice(self, interaction: Interaction) -> Voice:
        """The language of the table, else of the server, else of the bot."""
        messages = self.likeliest(interaction)
        return Voice(messages.live.table.language if messages else self.servers.language(standings_of(interaction)))

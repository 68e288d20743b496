"""Which table an interaction is meant for, and so which language it is answered in."""

from dataclasses import dataclass

from discord import Interaction

from cogs.table.clicks import TableClick
from cogs.table.link import DiscordLink
from cogs.table.messages import TableMessages
from cogs.transport.clicks import click_in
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
        if interaction.guild_id is not None:
            here = self.link.by_channel.get(interaction.channel_id or 0)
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
            raise Refused("which_table" if found else "no_table" if interaction.guild_id else "no_game")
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
        return Voice(messages.live.table.language if messages else self.servers.language(interaction.guild_id))

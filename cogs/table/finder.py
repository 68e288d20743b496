"""Which table an interaction is meant for, and so which language it is answered in."""

from dataclasses import dataclass

from discord import Interaction

from cogs.common.places import server_of
from cogs.table.clicks import TableClick
from cogs.table.link import DiscordLink
from cogs.table.messages import TableMessages
from cogs.transport.clicks import click_in
from cogs.transport.installs import in_own_dm
from data.language.voice import Voice
from data.store.core.servers import Servers
from engine.live.registry import Registry
from engine.options import Language
from engine.refusal import Refused
from engine.table.state import RACING, Table


@dataclass
class Finder:
    tables: Registry
    link: DiscordLink
    servers: Servers

    def candidates(self, interaction: Interaction, *, guess: bool = True) -> list[TableMessages]:
        """The channel's table, or else the caller's private solo game. In a DM, all of theirs.

        A `guess` takes the solo game unless they play at the channel's table, and in a DM the only one that waits.
        """
        user_id = interaction.user.id
        if not in_own_dm(interaction):
            here = self.link.at(interaction)
            if not here or (guess and here.live not in self.tables.tables_of(user_id)):
                own = (live := self.tables.solo_game_of(user_id)) and self.link.by_id.get(live.table.id)
                here = own if own and own.venue.solo and (guess or own.channel.id == interaction.channel_id) else here
            return [here] if here else []
        tables = [live.table for live in self.tables.tables_of(user_id) if live.table.id in self.link.by_id]
        if guess:
            tables = [table for table in tables if table.deal and table.seat_of(user_id) is not None] or tables
            tables = _obvious(tables, user_id) or tables
        return [self.link.by_id[table.id] for table in tables]

    def open_to_others(self, interaction: Interaction) -> TableMessages:
        """For what a private solo game has no use for."""
        return only_one(
            interaction, [each for each in self.candidates(interaction, guess=False) if not each.venue.solo]
        )

    def likeliest(self, interaction: Interaction) -> TableMessages | None:
        click = click_in(interaction, TableClick)
        return (click and self.link.by_id.get(click.table)) or next(iter(self.candidates(interaction)), None)

    def where(self, interaction: Interaction) -> str:
        """For the log."""
        messages = self.likeliest(interaction)
        return messages.name if messages else f"channel {interaction.channel_id}"

    def voice(self, interaction: Interaction, usual: Language | None = None) -> Voice:
        """The person's own language, else the `usual` one or their table's, else the server's, else the bot's."""
        user_id = interaction.user.id
        if in_own_dm(interaction) or click_in(interaction, TableClick):
            messages = self.likeliest(interaction)
        else:
            here = self.link.at(interaction)
            messages = here if here and user_id in here.live.table.people else None
        usual = usual or (messages.live.table.language if messages else self.servers.language(server_of(interaction)))
        return self.link.people.voice(user_id, usual)


def _obvious(tables: list[Table], user_id: int) -> list[Table]:
    """The only one that races, or else waits. A solo game always waits, which says little once another has moved."""
    latest = max((table.since for table in tables), default=0)
    racing = [table for table in tables if table.stage in RACING]
    waiting = racing or [table for table in tables if table.seat_of(user_id) in table.awaited]
    return waiting if len(waiting) == 1 and (racing or not waiting[0].solo or waiting[0].since == latest) else []


def only_one(interaction: Interaction, found: list[TableMessages]) -> TableMessages:
    if len(found) != 1:
        raise Refused("which_table" if found else "no_game" if in_own_dm(interaction) else "no_table")
    return found[0]

"""Which table an interaction is meant for, and so which language it is answered in."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from discord import Interaction

from cogs.common.places import server_of
from cogs.table.clicks import TableClick
from cogs.table.messages.delivery import Delivery
from cogs.table.messages.table_messages import TableMessages
from cogs.transport.answers import Answers
from cogs.transport.clicks import click_in
from cogs.transport.installs import in_own_dm
from cogs.transport.parts import button, rows, screen, text, timestamp
from data.language.voice import Voice
from data.store.core.servers import Servers
from data.store.core.venues import read_venue
from engine.live.table import LiveTable
from engine.live.tables import Tables
from engine.options import Language
from engine.refusal import Refused
from engine.table.state import Table


@dataclass
class Finder:
    """A command that is found to be for a table counts as a press there, whatever becomes of it."""

    tables: Tables
    delivery: Delivery
    servers: Servers
    answers: Answers
    tournament_channels: Container[int] = ()  # The tournaments set this, since they are built later.

    def candidates(self, interaction: Interaction, *, guess: bool = True) -> list[TableMessages]:
        """The tables that a command could mean.

        With `guess`, it prefers the table where the caller seems to be playing. A command that cannot be taken back,
        such as leaving, turns that off.
        """
        if in_own_dm(interaction):
            return self._candidates_in_dm(interaction.user.id, guess=guess)
        found = self._candidate_in_channel(interaction, guess=guess)
        return [found] if found else []

    async def find_or_ask(
        self, interaction: Interaction, click_for: Callable[[LiveTable], TableClick], *, guess: bool = True
    ) -> TableMessages | None:
        """If several tables could be meant, it offers a button for each, made by `click_for`, and returns None."""
        found = self.candidates(interaction, guess=guess)
        if len(found) < 2:
            return await self._require_one(interaction, found)
        say = self.voice(interaction)
        lines, buttons = [], []
        for number, messages in enumerate(found, 1):
            lines.append(f"{number}. {_place(say, messages)}")
            buttons.append(button(say("ask.table", number=number), click_for(messages.live).id))
        await self.answers.tell(interaction, screen(text(say("ask.which_table"), *lines), *rows(buttons, width=3)))
        return None

    async def find_public(self, interaction: Interaction) -> TableMessages:
        """For the commands that a private solo game has no use for."""
        found = self.candidates(interaction, guess=False)
        return await self._require_one(interaction, [each for each in found if not each.context.venue.solo])

    def likeliest(self, interaction: Interaction) -> TableMessages | None:
        click = click_in(interaction, TableClick)
        if click and click.table in self.delivery.by_id:
            return self.delivery.by_id[click.table]
        return next(iter(self.candidates(interaction)), None)

    def where(self, interaction: Interaction) -> str:
        """Names the table or the channel, for the log."""
        messages = self.likeliest(interaction)
        return messages.name if messages else f"channel {interaction.channel_id}"

    def voice(self, interaction: Interaction, usual: Language | None = None) -> Voice:
        """The person's own language, else the `usual` one or their table's, else the server's, else the bot's."""
        user_id = interaction.user.id
        if in_own_dm(interaction) or click_in(interaction, TableClick):
            messages = self.likeliest(interaction)
        else:
            here = self.delivery.at(interaction)
            messages = here if here and user_id in here.live.table.people else None
        usual = usual or (messages.live.table.language if messages else self.servers.language(server_of(interaction)))
        return self.delivery.people.voice(user_id, usual)

    async def _require_one(self, interaction: Interaction, found: list[TableMessages]) -> TableMessages:
        """The only table found, which is told of the press. None or several are a reason to refuse."""
        if not found and interaction.channel_id in self.tournament_channels:
            raise Refused("tournament_here")
        if not found:
            raise Refused("no_game" if in_own_dm(interaction) else "no_table")
        if len(found) > 1:
            raise Refused("which_table")
        await found[0].live.note_press(interaction.user.id)
        return found[0]

    def _candidate_in_channel(self, interaction: Interaction, *, guess: bool) -> TableMessages | None:
        """The channel's table, or else the caller's own game. A guess prefers the one that they play in."""
        user_id, here = interaction.user.id, self.delivery.at(interaction)
        if here and (not guess or here.live in self.tables.tables_of(user_id)):
            return here
        if guess and (in_thread := self._tournament_table(interaction)):
            return in_thread
        games = self.tables.solo_games_of(user_id)
        solo = self.delivery.by_id.get(games[0].table.id) if games else None
        if solo and solo.context.venue.solo and (guess or solo.context.venue.channel_id == interaction.channel_id):
            return solo
        return here

    def _tournament_table(self, interaction: Interaction) -> TableMessages | None:
        """Where the caller plays in the tournament of this channel."""
        for live in self.tables.tables_of(interaction.user.id):
            fixture = live.table.fixture
            if fixture and read_venue(fixture.venue).channel_id == interaction.channel_id:
                return self.delivery.by_id.get(live.table.id)
        return None

    def _candidates_in_dm(self, user_id: int, *, guess: bool) -> list[TableMessages]:
        tables = [live.table for live in self.tables.tables_of(user_id) if live.table.id in self.delivery.by_id]
        if guess:
            tables = [table for table in tables if table.is_in_match(user_id)] or tables
            obvious = _obvious_table(tables, user_id)
            tables = [obvious] if obvious else tables
        return [self.delivery.by_id[table.id] for table in tables]


def _obvious_table(tables: list[Table], user_id: int) -> Table | None:
    """The only table in a live Grabac, or else the only one that waits for this person."""
    if racing := [table for table in tables if table.stage == "race"]:
        return racing[0] if len(racing) == 1 else None
    waiting = [table for table in tables if table.seat_of(user_id) in table.awaited]
    if len(waiting) != 1:
        return None
    # A solo game always waits for its player, so it is obvious only if no other table has moved since.
    is_latest = waiting[0].clock.began_at == max(table.clock.began_at for table in tables)
    return waiting[0] if is_latest or not waiting[0].is_solo else None


def _place(say: Voice, messages: TableMessages) -> str:
    venue = messages.context.venue
    if venue.solo:
        return f"{say('ask.solo_table')} · {timestamp(messages.live.table.clock.began_at)}"
    return f"<#{venue.channel_id}>"

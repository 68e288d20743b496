"""Opening, joining and starting a table, the same by command and by button."""

from dataclasses import dataclass

import discord
from discord import Interaction

from cogs.table.link import DiscordLink
from cogs.table.messages import TableMessages
from cogs.transport.answers import Answers
from cogs.transport.parts import note
from data.store.venues import Venue
from engine.live.registry import Registry
from engine.live.search import Search
from engine.options import Language, Options
from engine.refusal import Refused
from engine.table import live_race, match, seating
from engine.table.state import Player, Table

# Discord's own names, which an admin will look for.
NEEDED_IN_CHANNEL = {"view_channel": "View Channel", "send_messages": "Send Messages"}
NEEDED_IN_THREAD = {"view_channel": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}


@dataclass
class Lobby:
    tables: Registry
    link: DiscordLink
    answers: Answers
    search: Search

    async def open(self, interaction: Interaction, options: Options, language: Language) -> None:
        if interaction.guild_id is None or interaction.channel_id is None:
            raise Refused("server_only")
        needed = NEEDED_IN_THREAD if isinstance(interaction.channel, discord.Thread) else NEEDED_IN_CHANNEL
        if missing := [name for flag, name in needed.items() if not getattr(interaction.app_permissions, flag)]:
            raise Refused("missing_permissions", names=", ".join(missing))
        venue, services = str(Venue(interaction.guild_id, interaction.channel_id)), self.tables.services
        table = seating.open_table(venue, _person(interaction), language, options, services.clock.now(), services.rng)
        await self.tables.open(table, interaction.user.id)
        await self.link.by_id[table.id].answer(interaction, new=True)

    async def join(self, interaction: Interaction, messages: TableMessages, *, on_board: bool) -> None:
        """Answers too: with a new lobby if this opens a rematch, else on the board or in a private word."""
        live, user_id = messages.live, interaction.user.id
        async with live.held() as (table, now):
            rematch = table.stage == "result"
            if rematch and interaction.channel_id != messages.venue.channel_id:
                raise Refused("server_only")
            self.tables.require_room(user_id, live)
            await live.commit(seating.join(table, _person(interaction), now))
        if rematch:
            messages.board.lose()  # the result stays in the channel
        if rematch or on_board:
            await messages.answer(interaction, new=rematch)
        elif live.table.deal and live.table.seat_of(user_id) is not None:
            await messages.answer_with_panel(interaction, new=True)
        else:
            say = messages.screens.scene().say
            await self.answers.tell(interaction, note(say("done.queued" if live.table.deal else "done.joined")))

    async def start(self, interaction: Interaction, messages: TableMessages, wait: int | None = None) -> None:
        live, granted = messages.live, interaction.app_permissions
        may_react = interaction.guild_id is None or (granted.add_reactions and granted.read_message_history)

        def change(table: Table, now: float) -> Table:
            if wait not in (None, table.wait):
                raise Refused("already_started")
            if table.options.grab_by == "reactions" and not may_react:
                table = live_race.use_buttons(table)
            return match.start(table, interaction.user.id, now, live.services.rng)

        await live.change(change)
        if not live.table.rated:
            live.services.background.spawn(self.search.warm_up(), live.name)


def _person(interaction: Interaction) -> Player:
    return Player(interaction.user.id, interaction.user.display_name)

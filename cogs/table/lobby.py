"""Opening, joining and starting a table, the same by command and by button."""

from dataclasses import dataclass

import discord
from discord import Interaction

from cogs.common.feature import server_of
from cogs.table.link import DiscordLink
from cogs.table.messages import TableMessages
from cogs.table.reach import GUARDED
from cogs.transport.answers import Answers
from cogs.transport.installs import has_bot, in_own_dm, is_forced_private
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
        user_id, channel_id, services = interaction.user.id, interaction.channel_id or 0, self.tables.services
        venue = Venue(server_of(interaction), channel_id, user_id * is_forced_private(interaction))
        needed = NEEDED_IN_THREAD if isinstance(interaction.channel, discord.Thread) else NEEDED_IN_CHANNEL
        missing = [name for flag, name in needed.items() if not getattr(interaction.app_permissions, flag)]
        if missing and has_bot(interaction) and getattr(interaction.channel, "type", None) not in GUARDED:
            raise Refused("missing_permissions", names=", ".join(missing))
        now = services.clock.now()
        table = seating.open_table(str(venue), _person(interaction), language, options, now, services.rng)
        if venue.solo:
            table = seating.add_computer(table, user_id, "normal", now)
        # The same channel is another venue once its server has added or removed the app.
        if (old := self.link.by_channel.get(venue.key)) and old.venue != venue:
            await self.tables.vacate(str(old.venue))
        await self.tables.open(table, user_id)
        messages = self.link.by_id[table.id]
        if missing or not has_bot(interaction):
            messages.shut_out()
        await messages.answer(interaction, new=True)

    async def join(self, interaction: Interaction, messages: TableMessages, *, on_board: bool) -> None:
        """Answers too: with a new lobby if this opens a rematch, else on the board or in a private word."""
        live, user_id = messages.live, interaction.user.id
        async with live.held() as (table, now):
            rematch = table.stage == "result"
            if rematch and interaction.channel_id != messages.venue.channel_id:
                raise Refused("server_only")
            if rematch:
                require_public_answer(interaction, messages)
            self.tables.require_room(user_id, live)
            await live.commit(seating.join(table, _person(interaction), now))
        if rematch:
            messages.begin_match()
        if rematch or on_board:
            await messages.answer(interaction, new=rematch)
        elif live.table.deal and live.table.seat_of(user_id) is not None:
            await messages.answer_with_panel(interaction, new=True)
        else:
            say = messages.screens.scene().say
            await self.answers.tell(interaction, note(say("done.queued" if live.table.deal else "done.joined")))

    async def start(self, interaction: Interaction, messages: TableMessages, wait: int | None = None) -> None:
        live, granted = messages.live, interaction.app_permissions
        permitted = in_own_dm(interaction) or (granted.add_reactions and granted.read_message_history)
        may_react = permitted and messages.channel.reachable

        def change(table: Table, now: float) -> Table:
            if wait not in (None, table.wait):
                raise Refused("already_started")
            if table.options.grab_by == "reactions" and not may_react:
                table = live_race.use_buttons(table)
            return match.start(table, interaction.user.id, now, live.services.rng)

        await live.change(change)
        if not live.table.rated:
            live.services.background.spawn(self.search.warm_up(), live.name)


def require_public_answer(interaction: Interaction, messages: TableMessages) -> None:
    if is_forced_private(interaction) and not messages.venue.solo:
        raise Refused("private_answers")


def _person(interaction: Interaction) -> Player:
    return Player(interaction.user.id, interaction.user.display_name)

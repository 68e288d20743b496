"""Opening a table: in the channel, or in a thread if the channel is taken."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias
from weakref import WeakValueDictionary

import discord
from discord import Interaction

from cogs.common.places import server_of
from cogs.table import threads
from cogs.table.commands.seating import Seating, person_of, require_public_answer
from cogs.table.limits import Limits
from cogs.table.messages.delivery import Delivery
from cogs.table.messages.table_messages import TableMessages
from cogs.table.messages.tokens import can_shut_bot_out
from cogs.transport.installs import has_bot
from cogs.transport.parts import Screen, link, row, screen, text
from cogs.transport.transport import Transport
from data.store.core.venues import Venue
from data.store.games.notified import Notified
from engine.live.errors import StorageError
from engine.live.tables import Tables
from engine.options import Language, Options
from engine.refusal import Refused
from engine.table import solo
from engine.table.events import SteppedAside
from engine.table.lobby import open_table
from engine.table.seat import Person, Seat
from engine.table.state import Table

LobbyAt: TypeAlias = Callable[[Venue], Table]  # It makes the lobby, once it is known where that will be.


@dataclass
class Opening:
    tables: Tables
    delivery: Delivery
    seating: Seating
    limits: Limits
    transport: Transport
    notified: Notified
    _taking_over: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary, init=False)

    def lobby_of(self, host: Person, language: Language, options: Options) -> LobbyAt:
        services = self.tables.services
        return lambda venue: open_table(str(venue), [Seat(host)], language, options, services.clock.now(), services.rng)

    async def new(self, interaction: Interaction, options: Options, language: Language) -> None:
        """Open a table, and ping those who have asked to hear of new ones here."""
        host = person_of(interaction.user)
        messages, waiting = await self.open(interaction, self.lobby_of(host, language, options))
        is_private = getattr(interaction.channel, "type", None) is discord.ChannelType.private_thread
        if messages.context.channel.reachable and not is_private:
            with suppress(StorageError):  # The table is open all the same.
                waiting += await self.notified.take_due(threads.home(interaction), host.id, self.transport.clock.now())
        self.seating.invite(messages, host.id, waiting, "notify")

    async def open(self, interaction: Interaction, lobby_at: LobbyAt) -> tuple[TableMessages, list[int]]:
        """It answers too. It returns the table, and who was waiting for a seat at a solo game that has made way."""
        venue, user_id = Venue(server_of(interaction), interaction.channel_id or 0), interaction.user.id
        require_public_answer(interaction)
        self.seating.admit(venue, user_id)
        waiting = await self.move_solo_game_aside(venue.key, user_id)
        opening = self._open_in_thread if self.occupant(venue.key) else self._open_here
        return await opening(interaction, venue, lobby_at), waiting

    async def join(self, interaction: Interaction, messages: TableMessages, *, on_board: bool) -> None:
        """Nobody is queued behind a solo game that has been left waiting. They get a lobby of their own."""
        table, venue = messages.live.table, messages.context.venue
        is_in_the_way = venue.solo or solo.is_left_waiting(table, self.transport.clock.now())
        if not is_in_the_way or interaction.channel_id != venue.channel_id or table.is_playing(interaction.user.id):
            return await self.seating.join(interaction, messages, on_board=on_board)
        async with self._taking_over.setdefault(venue.channel_id, asyncio.Lock()):  # Friends press together.
            if (taken := self.occupant(venue.channel_id)) and taken is not messages:
                return await self.seating.join(interaction, taken, on_board=False)
            return await self.new(interaction, table.options, table.language)

    async def open_at(self, venue: Venue, lobby_at: LobbyAt, opener: int) -> TableMessages:
        """In place of a result in that channel, which may count for another venue if the app was added or removed."""
        self.limits.require_may_open(opener)
        if old := self.delivery.by_channel.get(venue.key):
            await self.tables.vacate(old.live.table.venue)
        self.limits.count_opening(opener)
        live = await self.tables.open(lobby_at(venue))
        return self.delivery.by_id[live.table.id]

    async def move_solo_game_aside(self, channel_id: int, opener: int) -> list[int]:
        """It goes on in private. Returns those who were waiting for its next match."""
        old = self.delivery.by_channel.get(channel_id)
        if not (old and solo.may_step_aside(old.live.table)):
            return []
        self.limits.require_may_open(opener)
        waiting = [person.id for person in old.live.table.waiting]
        with suppress(Refused):  # It has begun its race meanwhile.
            await old.live.send(SteppedAside(str(old.context.venue.in_private(self.tables.services.rng))))
        return waiting

    def occupant(self, channel_id: int) -> TableMessages | None:
        """The table that keeps another out of this channel."""
        messages = self.delivery.by_channel.get(channel_id)
        return messages if messages and messages.live.table.stage != "result" else None

    async def _open_here(self, interaction: Interaction, venue: Venue, lobby_at: LobbyAt) -> TableMessages:
        missing = threads.lacking_to_post(interaction.channel, interaction.app_permissions)
        if missing and has_bot(interaction) and not can_shut_bot_out(interaction.channel):
            raise Refused("missing_permissions", names=missing)
        messages = await self.open_at(venue, lobby_at, interaction.user.id)
        messages.context.facts.holds_threads = threads.can_hold_threads(interaction)
        messages.context.channel.reachable = has_bot(interaction) and not missing
        await messages.answer(interaction, new=True)
        return messages

    async def _open_in_thread(self, interaction: Interaction, parent: Venue, lobby_at: LobbyAt) -> TableMessages:
        user_id, answers = interaction.user.id, self.transport.answers
        if not threads.can_hold_threads(interaction):
            raise Refused("table_exists")
        if names := threads.lacking(interaction.app_permissions):
            raise Refused("table_exists_no_thread", names=names)
        self.limits.require_may_open(user_id)
        self.limits.count_thread(user_id)
        self.limits.count_opening(user_id)
        await answers.defer(interaction)
        planned = lobby_at(parent)
        thread = await threads.open_for_table(self.transport, parent, planned.host, planned)
        live = await self.tables.open(lobby_at(thread))
        messages = self.delivery.by_id[live.table.id]
        messages.context.facts.is_own_thread = True
        await answers.update(interaction, way_to(messages, user_id, "done.in_thread"))
        return messages


def way_to(messages: TableMessages, user_id: int, words: str) -> Screen:
    """A private word with a link to the table. `words` is a text's key."""
    say = messages.context.scene(user_id).say
    return screen(text(say(words)), row(link(say("button.table"), messages.context.venue.url)))

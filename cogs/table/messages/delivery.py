"""Ties the running tables to Discord: it gives each its messages, and tells each whether it can be heard."""

import gc
from contextlib import suppress
from typing import Any

from discord import Interaction

from cogs.common.markup import CardFaces
from cogs.table import threads
from cogs.table.clicks import TableClick
from cogs.table.messages import tokens
from cogs.table.messages.context import Context
from cogs.table.messages.notes import Notes, read_notes
from cogs.table.messages.reach import ReachWatch
from cogs.table.messages.readers import Readers
from cogs.table.messages.table_messages import TableMessages
from cogs.transport.channel import Channel
from cogs.transport.clicks import click_in
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.people import People
from data.store.core.venues import read_venue
from data.store.games.tables import NO_NOTES, TableStore
from engine.live.table import LiveTable
from engine.live.tables import Tables
from engine.refusal import Refused
from engine.table.events import Erased, Left, Pressed
from engine.table.leaving import has_anything_to_erase
from engine.table.state import Table


class Delivery:
    def __init__(
        self, tables: Tables, transport: Transport, shards: Shards, store: TableStore, faces: CardFaces, people: People
    ) -> None:
        self.people = people
        self.by_id: dict[str, TableMessages] = {}
        self.by_channel: dict[int, TableMessages] = {}  # by `Venue.key`
        self._tables = tables
        self._transport = transport
        self._shards = shards
        self._store = store
        self._faces = faces
        store.notes_on = self._notes_on
        tables.subscribers.append(self._follow_table)
        shards.listeners.append(self._follow_connection)
        people.listeners.append(self._follow_settings)

    async def restore(self, stopped_at: float) -> None:
        """Bring back the stored tables. Those that were played most recently are restored last, and so wake first."""
        gc.disable()  # It would walk the growing heap again and again, tripling the time.
        try:
            stored = await self._store.load()
            for table, notes in sorted(stored, key=lambda row: (row[0].is_running, row[0].clock.began_at)):
                self._add(self._tables.restore(table, stopped_at), read_notes(notes, table.id))
        finally:
            gc.enable()

    def at(self, interaction: Interaction) -> TableMessages | None:
        return self.by_channel.get(interaction.channel_id or 0)

    def notice_answer(self, interaction: Interaction) -> None:
        """A button of another feature, such as How to play, also counts as a press if it is on a table's message."""
        if messages := self.at(interaction):
            tokens.notice_answer(interaction, messages)
            clicked = interaction.message
            if clicked and not click_in(interaction, TableClick) and messages.context.message_at(clicked.id):
                messages.live.send_soon(Pressed(interaction.user.id))

    async def resign(self, user_id: int) -> None:
        """Resign every match that a person is playing against people, as their own Leave would."""
        for messages in list(self.by_id.values()):
            if messages.live.table.is_in_match(user_id) and not messages.live.table.is_against_computers:
                with suppress(Refused):  # It has ended meanwhile.
                    await messages.live.send(Left(user_id, messages.live.table.match_number))

    async def erase(self, user_id: int) -> None:
        """Take a person out of every running table and its notes, and forget their DM channel."""
        for messages in list(self.by_id.values()):
            if has_anything_to_erase(messages.live.table, user_id):  # An event would wake a resting table.
                with suppress(Refused):  # It has closed meanwhile.
                    await messages.live.send(Erased(user_id))
            if messages.forget(user_id):
                messages.refresh()  # An invitation may have nobody left to ask.
                await messages.save_notes()
        await self._store.forget_dm_channel(user_id)

    def _notes_on(self, table: Table) -> bytes:
        return self.by_id[table.id].encode_notes() if table.id in self.by_id else NO_NOTES

    def _follow_table(self, live: LiveTable, before: Table) -> None:
        table = live.table
        messages = self.by_id.get(table.id) or self._add(live, None)
        del self.by_channel[messages.context.venue.key]
        messages.follow(before)
        if table.stage == "closed":
            del self.by_id[table.id]
        else:
            self.by_channel[messages.context.venue.key] = messages

    def _follow_connection(self) -> None:
        hears_dms = self._shards.hears_dms
        for messages in self.by_id.values():
            live = messages.live
            # A race alone may be run in a DM, and its clock cannot wait for one person.
            is_heard = self._shards.hears(messages.context.venue.server_id) and (
                hears_dms or live.table.stage != "alone"
            )
            if is_heard != live.is_online:
                self._tables.set_online(live, is_heard)
                messages.add_letters_again()
            if not live.is_resting:  # Nothing was reported while it was offline, and DMs may have come or gone.
                messages.reach.report_if_shown()
                messages.reach.check_later()

    def _follow_settings(self, user_id: int) -> None:
        for live in self._tables.tables_of(user_id):
            if messages := self.by_id.get(live.table.id):
                messages.refresh()

    def _add(self, live: LiveTable, stored: Notes[Any] | None) -> TableMessages:
        notes, venue = stored or Notes(), read_venue(live.table.venue)
        channel = Channel(venue.channel_id)
        channel.reachable = not notes.unreachable
        notes.channel.is_own_thread |= live.table.split_from is not None
        readers = Readers(self._faces, self.people, notes.closed_dms, notes.unaware)
        context = Context(live, self._transport, venue, channel, notes.channel, readers, notes.invited)
        context.done = set(notes.done)
        reach = ReachWatch(context, lambda: self._shards.hears_dms)
        messages = TableMessages(context, stored, self._store, reach, self._archive_own_thread)
        self.by_id[live.table.id] = self.by_channel[venue.key] = messages
        return messages

    def _archive_own_thread(self, context: Context) -> None:
        """A tournament keeps its threads for the next round, and archives them itself."""
        is_in_use = context.venue.channel_id in self.by_channel or context.table.fixture
        if context.facts.is_own_thread and not context.venue.solo and not is_in_use:
            self._transport.background.spawn(threads.archive(self._transport, [context.venue]), context.live.name)

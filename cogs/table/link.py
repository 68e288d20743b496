"""Ties the running tables to Discord: it subscribes to them, and tells them how well their players can be reached."""

import gc
import logging
from contextlib import suppress

import msgspec
from discord import Interaction

from cogs.common.markup import CardFaces
from cogs.table import reach
from cogs.table.kinds import Stored
from cogs.table.messages import TableMessages
from cogs.transport.shards import DM_SHARD, Shards
from cogs.transport.transport import Transport
from data.store.core.people import People
from data.store.games.tables import TableStore
from engine.live.registry import Registry
from engine.live.services import Link
from engine.live.table import LiveTable
from engine.refusal import Refused
from engine.table import clock, race_alone, seating
from engine.table.state import RUNNING, Table

log = logging.getLogger(__name__)

FULL_BACKLOG = 5  # seconds


class DiscordLink(Link):
    def __init__(
        self, transport: Transport, shards: Shards, store: TableStore, faces: CardFaces, people: People
    ) -> None:
        self._transport, self._shards, self._store, self._faces = transport, shards, store, faces
        self.people = people
        self.by_id: dict[str, TableMessages] = {}
        self.by_channel: dict[int, TableMessages] = {}  # by `Venue.key`

    async def subscribe(self, tables: Registry) -> None:
        """Restores the stored tables too."""
        tables.subscribers.append(self._changed)
        self.people.listeners.append(lambda user_id: _redraw(tables, user_id))
        gc.disable()  # it would walk the growing heap again and again, tripling the time
        try:
            for table, notes in sorted(
                await self._store.load(), key=lambda row: (row[0].stage in RUNNING, row[0].since)
            ):
                try:
                    kept = msgspec.json.decode(notes, type=Stored)
                except msgspec.DecodeError:
                    log.error("The messages of table %s are damaged, and will be posted again", table.id)
                    kept = Stored()
                self._add(tables.restore(table), kept)
        finally:
            gc.enable()

    def at(self, interaction: Interaction) -> TableMessages | None:
        return self.by_channel.get(interaction.channel_id or 0)

    def notice_answer(self, interaction: Interaction) -> None:
        if messages := self.at(interaction):
            reach.notice_answer(interaction, messages, self._transport.clock.now())

    def is_up(self, table: Table) -> bool:
        unheard_race = race_alone.is_anyone_racing(table) and self._shards.missed_dms(0)
        return self._shards.hears(self.by_id[table.id].venue.server_id) and not (
            unheard_race or self._transport.rest.ban.seconds_left
        )

    def is_full(self, *, solo: bool) -> bool:
        """A solo game makes no request under the global limit."""
        return self._transport.load.is_full or (not solo and self._transport.budget.backlog_seconds > FULL_BACKLOG)

    def kept_from_moving(self, table: Table) -> bool:
        unheard = self._shards.missed_dms(min(clock.ends_at(table) - table.since, clock.LONG_OUTAGE))
        messages = self.by_id[table.id]
        return unheard or (messages.channel.reachable and messages.board.version_shown != table.wait)

    def can_tell(self, table: Table) -> bool:
        return self.by_id[table.id].can_tell()

    def always_tells(self, table: Table) -> bool:
        return self.by_id[table.id].channel.reachable

    def pool_shown_at(self, table: Table) -> float:
        return self.by_id[table.id].pool_shown_at()

    def owes_a_hand(self, table: Table) -> bool:
        return self.by_id[table.id].owes_a_hand()

    def notes(self, table: Table) -> bytes:
        return self.by_id[table.id].encode() if table.id in self.by_id else b"{}"

    def notice_gap(self, shard_id: int, *, outage: bool) -> None:
        """A shard has lost or regained its connection."""
        for messages in self.by_id.values():
            on_shard = shard_id == self._shards.of(messages.venue.server_id)
            if on_shard or (shard_id == DM_SHARD and messages.live.table.runs):
                messages.doubt_taps()
            if on_shard and outage:
                messages.live.rest()

    async def erase(self, user_id: int) -> None:
        """Take a person out of every live table, and forget their DM channel."""
        for messages in [m for m in self.by_id.values() if m.forget(user_id) or user_id in m.live.table.people]:
            with suppress(Refused):  # it has closed meanwhile
                async with messages.live.held() as (table, now):
                    await messages.live.commit(seating.erase(table, user_id, now))
        await self._store.forget_dm_channel(user_id)

    def _changed(self, live: LiveTable, before: Table) -> None:
        table = live.table
        messages = self.by_id.get(table.id) or self._add(live, None)
        if table.venue != before.venue:
            del self.by_channel[messages.venue.key]
            messages.go_private()
            self.by_channel[messages.venue.key] = messages
        if table.deal_number != before.deal_number:
            messages.reactions.clear()
        if live.awake:
            messages.refresh()
        else:
            messages.priorities.unwatched = True
        if table.stage == "closed":
            del self.by_id[table.id], self.by_channel[messages.venue.key]

    def _add(self, live: LiveTable, kept: Stored | None) -> TableMessages:
        messages = TableMessages(live, kept, self._transport, self._store, self._faces, self.people)
        self.by_id[live.table.id] = self.by_channel[messages.venue.key] = messages
        return messages


def _redraw(tables: Registry, user_id: int) -> None:
    for live in tables.tables_of(user_id):
        live.change_soon()

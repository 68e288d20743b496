"""Live tables in the database, and the DM channels of their players."""

import logging
import sqlite3
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.core.venues import read_venue
from data.store.games.rematches import tally_of
from data.store.games.results import record_deal, record_match, unrated_seats
from data.store.games.tournaments import record_report
from data.store.league.ladder import record_game
from engine.table.outcome import counted_seats, deal_finished, match_finished
from engine.table.phases import Closed, Earned
from engine.table.solo import ladder_game
from engine.table.state import Table, with_phase
from engine.tournament.standings import game_finished

log = logging.getLogger(__name__)

NO_NOTES = b"{}"
_SAVE = (
    "INSERT INTO live_tables VALUES (?, ?, ?) "
    "ON CONFLICT (channel_id) DO UPDATE SET snapshot = excluded.snapshot, messages = excluded.messages"
)
_DROP = "DELETE FROM live_tables WHERE channel_id = ?"


class TableStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Delivery sets this. Its notes on a table's messages are stored in the table's own commit, which saves a write.
        self.notes_on: Callable[[Table], bytes] = lambda table: NO_NOTES

    async def load(self) -> list[tuple[Table, bytes]]:
        """Every live table with its notes. One that is damaged is left in the file, and harms no other."""
        decoder = msgspec.json.Decoder(Table)
        tables = []
        for channel_id, snapshot, notes in await self._database.read("SELECT * FROM live_tables"):
            try:
                tables.append((decoder.decode(snapshot), notes))
            except msgspec.DecodeError:
                log.error("The table in channel %s is damaged and cannot be restored", channel_id)
        return tables

    async def save(self, before: Table, after: Table) -> Table:
        """A step and the results that it finishes share one transaction, so that a result counts exactly once."""
        deal, notes = deal_finished(before, after), self.notes_on(after)
        has_ended = before.is_running and not after.is_running
        has_moved = before.venue != after.venue
        if not (deal or has_ended or has_moved):
            await self._database.write(*_statement(after, notes))
            return after

        def commit(db: sqlite3.Connection) -> Table:
            if deal:
                record_deal(db, deal)
            saved = with_phase(after, earned=_record_ending(db, before, after)) if has_ended else after
            if has_moved:
                db.execute(_DROP, (read_venue(before.venue).key,))
            db.execute(*_statement(saved, notes))
            return saved

        return await self._database.transact(commit)

    async def save_all(self, tables: Sequence[Table]) -> None:
        statements = [_statement(table, self.notes_on(table)) for table in tables]
        await self._database.transact(lambda db: [db.execute(*statement) for statement in statements])

    async def save_notes(self, key: int, notes: bytes) -> None:
        await self._database.write("UPDATE live_tables SET messages = ? WHERE channel_id = ?", (notes, key))

    async def dm_channel(self, user_id: int) -> int | None:
        rows = await self._database.read("SELECT channel_id FROM dm_channels WHERE user_id = ?", (user_id,))
        return int(rows[0][0]) if rows else None

    async def save_dm_channel(self, user_id: int, channel_id: int) -> None:
        await self._database.write("REPLACE INTO dm_channels VALUES (?, ?)", (user_id, channel_id))

    async def forget_dm_channel(self, user_id: int) -> None:
        await self._database.write("DELETE FROM dm_channels WHERE user_id = ?", (user_id,))


def _record_ending(db: sqlite3.Connection, before: Table, after: Table) -> Earned:
    if report := game_finished(before, after):
        record_report(db, after, report)
    match, seats = match_finished(before, after), counted_seats(after)
    # The stored match has only the seats that count, so its numbers are not the table's.
    ratings = [replace(change, seat=seats[change.seat]) for change in record_match(db, match)] if match else []
    unrated = [replace(each, seat=seats[each.seat]) for each in unrated_seats(db, match)] if match else []
    game = ladder_game(before, after)
    return Earned(
        ratings=tuple(ratings),
        ladder=record_game(db, *game) if game else None,
        tally=tally_of(db, after.series, after.people),
        unrated=tuple(unrated),
    )


def _statement(table: Table, notes: bytes) -> tuple[str, tuple[object, ...]]:
    key = read_venue(table.venue).key
    if isinstance(table.phase, Closed):
        return _DROP, (key,)
    return _SAVE, (key, msgspec.json.encode(table), notes)

"""Live tables in the database, and the DM channels of their players."""

import logging
import sqlite3
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.core.venues import read_venue
from data.store.games.results import record_deal, record_match
from data.store.games.tournaments import record_report
from data.store.league.ladder import record_game
from engine.live.services import Store
from engine.table.outcome import counted_seats, deal_finished, match_finished
from engine.table.solo import ladder_game
from engine.table.state import Table
from engine.tournament.standings import game_finished

log = logging.getLogger(__name__)

_SAVE = (
    "INSERT INTO live_tables VALUES (?, ?, ?) "
    "ON CONFLICT (channel_id) DO UPDATE SET snapshot = excluded.snapshot, messages = excluded.messages"
)
_DROP = "DELETE FROM live_tables WHERE channel_id = ?"


class PastPlayer(NamedTuple):
    user_id: int
    name: str
    place: int


class TableStore(Store):
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self) -> list[tuple[Table, bytes]]:
        """Every live table with its messages. One that is damaged is left in the file, and harms no other."""
        decoder = msgspec.json.Decoder(Table)
        tables = []
        for channel_id, snapshot, messages in await self._database.read("SELECT * FROM live_tables"):
            try:
                tables.append((decoder.decode(snapshot), messages))
            except msgspec.DecodeError:
                log.error("The table in channel %s is damaged and cannot be restored", channel_id)
        return tables

    async def save(self, before: Table, after: Table, notes: bytes) -> Table:
        """In one transaction, so that a result counts exactly once."""
        deal, match = deal_finished(before, after), match_finished(before, after)
        report = game_finished(before, after)
        has_moved = before.venue != after.venue
        if not (deal or match or report or has_moved):
            await self._database.write(*_statement(after, notes))
            return after

        def commit(db: sqlite3.Connection) -> Table:
            if deal:
                record_deal(db, deal)
            if report:
                record_report(db, after, report)
            saved, seats = after, counted_seats(after)
            if match:
                saved = replace(after, ratings=tuple(replace(c, seat=seats[c.seat]) for c in record_match(db, match)))
            if game := ladder_game(before, after):
                saved = replace(saved, ladder=record_game(db, *game))
            if has_moved:
                db.execute(_DROP, (read_venue(before.venue).key,))
            db.execute(*_statement(saved, notes))
            return saved

        return await self._database.transact(commit)

    async def save_messages(self, key: int, messages: bytes) -> None:
        sql = "UPDATE live_tables SET messages = ? WHERE channel_id = ?"
        await self._database.write(sql, (messages, key))

    async def last_players(self, table_id: str) -> list[PastPlayer]:
        """The people in the last match that this table has finished."""
        last = "SELECT max(id) FROM matches WHERE match_id > ? || '-' AND match_id < ? || '.'"
        sql = f"SELECT user_id, name, place FROM match_seats JOIN players ON id = player WHERE match = ({last})"
        return [PastPlayer(*row) for row in await self._database.read(sql, (table_id, table_id))]

    async def dm_channel(self, user_id: int) -> int | None:
        rows = await self._database.read("SELECT channel_id FROM dm_channels WHERE user_id = ?", (user_id,))
        return int(rows[0][0]) if rows else None

    async def save_dm_channel(self, user_id: int, channel_id: int) -> None:
        await self._database.write("REPLACE INTO dm_channels VALUES (?, ?)", (user_id, channel_id))

    async def forget_dm_channel(self, user_id: int) -> None:
        await self._database.write("DELETE FROM dm_channels WHERE user_id = ?", (user_id,))


def _statement(table: Table, messages: bytes) -> tuple[str, tuple[object, ...]]:
    key = read_venue(table.venue).key
    if table.stage == "closed":
        return _DROP, (key,)
    return _SAVE, (key, msgspec.json.encode(table), messages)

"""Running tournaments in the database, and the history that they leave."""

import logging
import sqlite3
from typing import NamedTuple

import msgspec

from data.store.core.database import Database
from data.store.core.venues import read_venue
from data.store.league.leaderboard import UNLISTED
from data.store.league.tournament_history import keep_history, void_tables
from engine.table.state import Table
from engine.tournament.state import Report, Tournament

log = logging.getLogger(__name__)

_SAVE = (
    "INSERT INTO live_tournaments (channel_id, snapshot) VALUES (?, ?)"
    " ON CONFLICT (channel_id) DO UPDATE SET snapshot = excluded.snapshot"
)


class PastTournament(NamedTuple):
    finished_at: float
    players: int
    champions: list[str]  # A name is empty if its owner has been erased, or is off the lists.


class StoredTournaments:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self) -> list[tuple[Tournament, bytes]]:
        tournaments = []
        for channel_id, snapshot, messages in await self._database.read("SELECT * FROM live_tournaments"):
            try:
                tournaments.append((msgspec.json.decode(snapshot, type=Tournament), messages))
            except msgspec.DecodeError:
                log.error("The tournament in channel %s is damaged and cannot be restored", channel_id)
        return tournaments

    async def save(self, before: Tournament, after: Tournament) -> Tournament:
        channel_id, snapshot = read_venue(after.venue).channel_id, msgspec.json.encode(after)

        def commit(db: sqlite3.Connection) -> None:
            if after.ending and not before.ending:
                keep_history(db, after)
            if after.id != before.id or after.stage == "closed":
                db.execute("DELETE FROM tournament_reports WHERE channel_id = ?", (channel_id,))
                db.execute("DELETE FROM live_tournaments WHERE channel_id = ?", (channel_id,))
            if after.stage != "closed":
                db.execute(_SAVE, (channel_id, snapshot))

        await self._database.transact(commit)
        return after

    async def save_messages(self, channel_id: int, messages: bytes) -> None:
        sql = "UPDATE live_tournaments SET messages = ? WHERE channel_id = ?"
        await self._database.write(sql, (messages, channel_id))

    async def reports(self, venue: str) -> dict[str, Report]:
        sql = "SELECT table_id, report FROM tournament_reports WHERE channel_id = ?"
        rows = await self._database.read(sql, (read_venue(venue).channel_id,))
        return {table_id: msgspec.json.decode(report, type=Report) for table_id, report in rows}

    async def void_tables(self, tournament: Tournament) -> frozenset[str]:
        return await self._database.query(lambda db: void_tables(db, tournament))

    async def history(self, guild_id: int, most: int) -> list[PastTournament]:
        """The newest first."""
        rows = await self._database.read(
            "SELECT finished_at, tournaments.players, json_group_array(coalesce(name, '')) FROM tournaments"
            " JOIN tournament_places ON tournament = tournaments.id AND place = 1"
            f" LEFT JOIN players ON players.id = player AND NOT ({UNLISTED})"
            " WHERE tournaments.guild_id = ? GROUP BY tournaments.id ORDER BY tournaments.id DESC LIMIT ?",
            (guild_id, most),
        )
        return [
            PastTournament(finished_at, players, msgspec.json.decode(names)) for finished_at, players, names in rows
        ]


def record_report(db: sqlite3.Connection, table: Table, report: Report) -> None:
    assert table.fixture
    values = read_venue(table.fixture.venue).channel_id, table.id, msgspec.json.encode(report)
    db.execute("INSERT OR IGNORE INTO tournament_reports VALUES (?, ?, ?)", values)

"""Finished deals, found again for review."""

import json
import re
import sqlite3
import zlib

from msgspec import Struct
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.core.venues import without_app
from data.store.league.totals import is_void
from engine.options import Language
from engine.record import Record, read_record

# Matches a deal's `game_id` or the name of its record's file, and captures the match's id and the deal's number.
GAME_ID = re.compile(r"\W*(?:dimnjak-)?([\w-]{1,60})-(\d{1,3})(?:\.json)?\W*", re.ASCII)
_LISTING = "SELECT id, match_id, number, channel_id, finished_at FROM deals"


class Listing(Struct, frozen=True):
    """What a list of deals shows of each, which needs no record to be read."""

    match_id: str
    number: int
    channel_id: int
    finished_at: float
    names: tuple[str, ...]  # by seat; "" for an erased player
    points: tuple[int, ...]
    computers: tuple[int, ...] = ()  # their seats

    @property
    def key(self) -> tuple[str, int]:
        return self.match_id, self.number

    @property
    def game_id(self) -> str:
        return f"{self.match_id}-{self.number}"


class ArchivedDeal(Struct, frozen=True):
    listing: Listing
    record: Record
    numbers: tuple[int, ...]  # of all the match's finished deals
    is_void: bool
    user_ids: tuple[int | None, ...]  # by seat; None for a computer or an erased player
    unattended: frozenset[int]  # the actions that the clock or the computer made for a person
    language: Language | None = None  # the table's


async def latest_deals(database: Database, guild_id: int, channel_id: int, reader: int, limit: int) -> list[Listing]:
    """Lists a channel's deals, the newest first. Of the private games, it has only the `reader`'s own."""
    own = "SELECT 1 FROM deal_seats JOIN players ON players.id = player WHERE deal = deals.id AND user_id = ?"
    listed = f"guild_id = ? AND channel_id = ? AND (NOT private OR EXISTS ({own}))"
    latest = f"{_LISTING} WHERE {listed} ORDER BY id DESC LIMIT ?"
    values = guild_id, channel_id, reader, limit
    return await database.query(lambda db: [_listing(db, *row) for row in db.execute(latest, values)])


async def latest_deals_of(database: Database, user_id: int, limit: int) -> list[Listing]:
    """Lists the deals that a person has played anywhere, the newest first."""
    own = "SELECT deal FROM players JOIN deal_seats ON player = players.id WHERE user_id = ?"
    latest = f"{_LISTING} WHERE id IN ({own}) ORDER BY id DESC LIMIT ?"
    return await database.query(lambda db: [_listing(db, *row) for row in db.execute(latest, (user_id, limit))])


async def find_deal(database: Database, match_id: str, number: int, guild_id: int | None = None) -> ArchivedDeal | None:
    """Finds a deal in the place `guild_id`, or anywhere if that is None.

    A server also finds what was played there through people's own installs, but not the other way round. The
    caller must check that whoever asks can see the channel where the deal was played.
    """

    def query(db: sqlite3.Connection) -> ArchivedDeal | None:
        row = db.execute(
            f"{_LISTING} WHERE match_id = ? AND number = ? AND coalesce(guild_id IN (?, ?), TRUE)",
            (match_id, number, guild_id, None if guild_id is None else without_app(guild_id)),
        ).fetchone()
        if row is None:
            return None
        deal, listing = row[0], _listing(db, *row)
        details = f"SELECT record, {is_void('deals')}, unattended, language FROM deals WHERE id = ?"
        packed, void, unattended, language = db.execute(details, (deal,)).fetchone()
        record = replace(read_record(zlib.decompress(packed)), players=listing.names)
        numbers = db.execute("SELECT number FROM deals WHERE match_id = ? ORDER BY number", (match_id,))
        seats = "SELECT user_id FROM deal_seats LEFT JOIN players ON id = player WHERE deal = ? ORDER BY seat"
        return ArchivedDeal(
            listing,
            record,
            numbers=tuple(number for (number,) in numbers),
            is_void=bool(void),
            user_ids=tuple(user_id for (user_id,) in db.execute(seats, (deal,))),
            unattended=frozenset(json.loads(unattended)),
            language=language,
        )

    return await database.query(query)


def _listing(
    db: sqlite3.Connection, deal: int, match_id: str, number: int, channel_id: int, finished_at: float
) -> Listing:
    seats = db.execute(
        "SELECT coalesce(name, computer_name, ''), points, computer_name IS NOT NULL"
        " FROM deal_seats LEFT JOIN players ON id = player WHERE deal = ? ORDER BY seat",
        (deal,),
    )
    names, points, is_computer = zip(*seats, strict=True)
    computers = tuple(seat for seat in range(len(names)) if is_computer[seat])
    return Listing(match_id, number, channel_id, finished_at, names, points, computers)

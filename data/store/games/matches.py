"""A finished match, found again for its picture."""

import sqlite3

from msgspec import Struct

from data.store.core.database import Database
from data.store.league.totals import is_void


class Finisher(Struct, frozen=True):
    user_id: int | None  # None for a computer player, and for a person who has been erased
    name: str  # and then empty
    points: int
    place: int
    forfeited: bool
    rating: int | None  # after the match, if it was rated
    change: int | None
    provisional: bool


class FinishedMatch(Struct, frozen=True):
    guild_id: int
    channel_id: int | None
    finished_at: float
    is_void: bool
    deals: int  # that were finished
    finishers: list[Finisher]  # by seat
    computers: list[str]  # their names, in the order of seats; none if no deal was finished


async def find_match(database: Database, match_id: str) -> FinishedMatch | None:
    """The caller must check that whoever asks may see it."""

    def query(db: sqlite3.Connection) -> FinishedMatch | None:
        row = db.execute(
            f"SELECT id, guild_id, channel_id, finished_at, {is_void('matches')} FROM matches WHERE match_id = ?",
            (match_id,),
        ).fetchone()
        if row is None:
            return None
        match, guild_id, channel_id, finished_at, void = row
        seats = db.execute(
            "SELECT user_id, coalesce(name, ''), points, place, forfeited, after, after - before, provisional"
            " FROM match_seats LEFT JOIN rating_changes USING (player, match) LEFT JOIN players ON id = player"
            " WHERE match = ? ORDER BY seat",
            (match,),
        )
        finishers = [Finisher(*seat) for seat in seats]
        deals, last = db.execute("SELECT count(*), max(id) FROM deals WHERE match_id = ?", (match_id,)).fetchone()
        names = db.execute(
            "SELECT computer_name FROM deal_seats WHERE deal = ? AND computer_name IS NOT NULL ORDER BY seat", (last,)
        )
        computers = [name for (name,) in names]
        return FinishedMatch(guild_id, channel_id, finished_at, bool(void), deals, finishers, computers)

    return await database.query(query)

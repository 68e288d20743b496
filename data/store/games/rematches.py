"""What a rematch needs to know of the matches before it."""

import sqlite3
from collections.abc import Collection

import msgspec
from msgspec import Struct

from data.store.core.database import Database
from data.store.league.totals import HAS_WON, is_void
from engine.options import Language, Options
from engine.results import Tally
from engine.table.seat import Person


class LastMatch(Struct, frozen=True):
    """A match from before database format 12 has no language or options."""

    channel_id: int | None
    series: str
    language: Language | None
    options: Options | None
    players: tuple[Person, ...]
    winners: tuple[Person, ...]
    tally: Tally


async def last_match_at(database: Database, table_id: str) -> LastMatch | None:
    """The last match at this table that had a result."""

    def query(db: sqlite3.Connection) -> LastMatch | None:
        # A match's id is its table's, a hyphen and a number. The dot is the next character after the hyphen.
        row = db.execute(
            "SELECT id, channel_id, coalesce(series, :table), language, options FROM matches"
            " WHERE match_id > :table || '-' AND match_id < :table || '.' AND NOT cut_short ORDER BY id DESC LIMIT 1",
            {"table": table_id},
        ).fetchone()
        if row is None:
            return None
        match, channel_id, series, language, options = row
        seats = db.execute(
            f"SELECT user_id, name, {HAS_WON} FROM match_seats JOIN players ON id = player WHERE match = ?", (match,)
        ).fetchall()
        return LastMatch(
            channel_id=channel_id,
            series=series,
            language=language,
            options=msgspec.json.decode(options, type=Options) if options else None,
            players=tuple(Person(user_id, name) for user_id, name, _ in seats),
            winners=tuple(Person(user_id, name) for user_id, name, has_won in seats if has_won),
            tally=tally_of(db, series, [user_id for user_id, _, _ in seats]),
        )

    return await database.query(query)


def tally_of(db: sqlite3.Connection, series: str, people: Collection[int]) -> Tally:
    """The wins of these people in a match and its rematches."""
    matches = f"SELECT id FROM matches WHERE series = ? AND NOT cut_short AND NOT {is_void('matches')}"
    (count,) = db.execute(f"SELECT count(*) FROM ({matches})", (series,)).fetchone()
    wins = db.execute(
        f"SELECT user_id, sum({HAS_WON}) FROM match_seats JOIN players ON id = player"
        f" WHERE match IN ({matches}) GROUP BY user_id",
        (series,),
    )
    return Tally(count, {user_id: won for user_id, won in wins if user_id in people})

"""A whole leaderboard as a CSV file."""

import csv
import io
import re
import sqlite3
from functools import partial
from operator import attrgetter

from data.language.names import printable
from data.store.core.database import Database
from data.store.league.leaderboard import SCORES, LeaderboardQuery, Ranking, Standing, period_key_of

CSV_BATCH = 500  # rows to a query; moves and other queries get their turn between batches
_FORMULA_START = re.compile(r"(^|[,;])(?=[\s\"]*[-=+@＝＋－＠])")


async def as_csv(database: Database, query: LeaderboardQuery, now: float) -> bytes:
    key = await database.query(lambda db: period_key_of(db, query, now))

    def read_batch(db: sqlite3.Connection, start: int) -> list[Standing]:
        return Ranking(db, query, key).rows(start, CSV_BATCH)

    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["rank", "name", *SCORES, "username"])
    scores_of = attrgetter(*SCORES)
    start = 0
    while rows := await database.query(partial(read_batch, start=start)):
        for row in rows:
            writer.writerow([row.rank, _cell(row.name), *scores_of(row), _cell(row.username) if row.username else ""])
        start += CSV_BATCH
    return sheet.getvalue().encode("utf-8-sig")  # without the byte order mark, Excel garbles š and ш


def _cell(name: str) -> str:
    """Quotes a name so that no spreadsheet reads it as a formula, even one that splits cells at semicolons."""
    return _FORMULA_START.sub(r"\1'", printable(name, 100))

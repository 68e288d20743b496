"""One server's standings: a page of them, all of them as CSV, and its seasons."""

import csv
import io
import re
import sqlite3
from itertools import count
from typing import Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import astuple

from data.language.names import printable
from data.store.database import Database
from data.store.servers import Period, open_season, period_keys, register_server, season_key

Measure: TypeAlias = Literal["rating", "wins", "points", "grabs"]

PAGE_SIZE = 10
CSV_BATCH = 500  # moves and other queries get their turn between batches
_COLUMNS = {measure: measure for measure in get_args(Measure)} | {"rating": "rating_order"}
_PERIOD = "guild_id = :guild AND period = :period"
_FIELDS = "user_id, name, rating, provisional, rating_gain, matches, wins, points, grabs"
_FORMULA_START = re.compile(r"(^|[,;])(?=[\s\"]*[-=+@＝＋－＠])")


class LeaderboardQuery(Struct, frozen=True):
    guild_id: int
    by: Measure = "rating"
    period: Period | int = "season"  # the one under way, or a season by its number


class Standing(Struct, frozen=True):
    rank: int  # shared by equals
    user_id: int
    name: str
    rating: int | None
    provisional: bool
    rating_gain: int
    matches: int
    wins: int
    points: int
    grabs: int


class Page(Struct, frozen=True):
    query: LeaderboardQuery
    number: int  # from 0
    players: int
    rows: list[Standing]
    own: Standing | None
    open_season: int

    @property
    def pages(self) -> int:
        return max(1, -(-self.players // PAGE_SIZE))


class _Ranking:
    """The queries of one leaderboard. They count along an index, and look up only the rows they return."""

    def __init__(self, db: sqlite3.Connection, query: LeaderboardQuery, period_key: str) -> None:
        self._db = db
        self._column = _COLUMNS[query.by]
        self._where = f"{_PERIOD} AND {self._column} IS NOT NULL"
        self._values = {"guild": query.guild_id, "period": period_key}

    def rows(self, start: int, limit: int) -> list[Standing]:
        found = self._db.execute(
            f"""SELECT player, {self._column}, {_FIELDS} FROM (
                    SELECT player, period FROM standings WHERE {self._where}
                    ORDER BY {self._column} DESC, player LIMIT {limit} OFFSET {start}
                ) CROSS JOIN standings USING (player, period) JOIN players ON id = player
                ORDER BY {self._column} DESC, player""",
            self._values,
        ).fetchall()
        if not found:
            return []
        first, best, *_ = found[0]
        ranks = {best: start + 1 - self._count("= :score AND player < :first", score=best, first=first)}
        return [
            Standing(ranks.setdefault(score, position), *fields)
            for position, (_, score, *fields) in enumerate(found, start + 1)
        ]

    def size_and_row_of(self, user_id: int) -> tuple[int, Standing | None]:
        """Both from one pass along the index."""
        found = self._db.execute(
            f"""SELECT {self._column}, {_FIELDS} FROM players CROSS JOIN standings USING (guild_id)
                WHERE user_id = :user AND player = id AND {self._where}""",
            self._values | {"user": user_id},
        ).fetchone()
        if found is None:
            return self._count("IS NOT NULL"), None
        ahead = self._count("> :score", score=found[0])
        return ahead + self._count("<= :score", score=found[0]), Standing(ahead + 1, *found[1:])

    def _count(self, comparison: str, **values: int) -> int:
        sql = f"SELECT count(*) FROM standings WHERE {_PERIOD} AND {self._column} {comparison}"
        return int(self._db.execute(sql, self._values | values).fetchone()[0])


async def page(database: Database, query: LeaderboardQuery, number: int, user_id: int, now: float) -> Page:
    """A page, or the nearest one that exists, with the row of whoever asks."""

    def read(db: sqlite3.Connection) -> Page:
        ranking = _Ranking(db, query, _period_key(db, query, now))
        players, own = ranking.size_and_row_of(user_id)
        nearest = max(0, min(number, (players - 1) // PAGE_SIZE))
        rows = ranking.rows(nearest * PAGE_SIZE, PAGE_SIZE)
        return Page(query, nearest, players, rows, own, open_season(db, query.guild_id))

    return await database.query(read)


async def as_csv(database: Database, query: LeaderboardQuery, now: float) -> bytes:
    key = await database.query(lambda db: _period_key(db, query, now))
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(field for field in Standing.__struct_fields__ if field != "user_id")
    starts = count(0, CSV_BATCH)
    while rows := await database.query(lambda db: _Ranking(db, query, key).rows(next(starts), CSV_BATCH)):
        writer.writerows([row.rank, _cell(row.name), *astuple(row)[3:]] for row in rows)
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles š and ш


async def current_season(database: Database, guild_id: int) -> int:
    return await database.query(lambda db: open_season(db, guild_id))


async def close_season(database: Database, guild_id: int, number: int, now: float) -> None:
    """Close this season if it is the open one, so that a second tap does not close the next."""

    def close(db: sqlite3.Connection) -> None:
        if number == open_season(db, guild_id):
            register_server(db, guild_id, now)
            db.execute("INSERT INTO closed_seasons VALUES (?, ?, ?)", (guild_id, number, now))

    await database.transact(close)


def _period_key(db: sqlite3.Connection, query: LeaderboardQuery, now: float) -> str:
    if isinstance(query.period, int):
        return season_key(query.period)
    return period_keys(db, query.guild_id, now)[query.period]


def _cell(name: str) -> str:
    """A name that no spreadsheet reads as a formula, even one that splits cells at semicolons."""
    return _FORMULA_START.sub(r"\1'", printable(name, 100))

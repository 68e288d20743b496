"""One server's standings: a page of them, all of them as CSV, and its seasons."""

import csv
import io
import json
import re
import sqlite3
from itertools import count
from operator import attrgetter
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from data.language.names import printable
from data.store.core.database import Database
from data.store.core.servers import Period, is_recomputing, open_season, period_keys, register_server, season_key
from engine.refusal import Refused

Measure: TypeAlias = Literal["rating", "wins", "points", "grabs"]

PAGE_SIZE = 10
CSV_BATCH = 500  # moves and other queries get their turn between batches
PODIUM_RANKS = 3
NAMESAKE_ROWS = 200  # a page's names are compared with so many from the top of the list
# Who is kept off every list. The index `players_unlisted` must have the same condition, or the queries fail.
UNLISTED = "departed OR barred"
_UNLISTED_IDS = f"SELECT id FROM players INDEXED BY players_unlisted WHERE guild_id = :guild AND ({UNLISTED})"
_COLUMNS = {measure: measure for measure in get_args(Measure)} | {"rating": "rating_order"}
_SCORES = ("rating", "provisional", "rating_gain", "matches", "wins", "points", "grabs")
_FIELDS = f"user_id, name, username, checked_at, {', '.join(_SCORES)}"
_FORMULA_START = re.compile(r"(^|[,;])(?=[\s\"]*[-=+@＝＋－＠])")


class LeaderboardQuery(Struct, frozen=True):
    guild_id: int
    by: Measure = "rating"
    period: Period | int = "season"  # the one under way, or a season by its number


class Standing(Struct, frozen=True):
    rank: int  # shared by equals
    user_id: int
    name: str
    username: str
    checked_at: float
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
    names_elsewhere: list[str]  # those of its names that someone on another page has too
    ranks_provisional: bool  # so it does by any measure but rating, and by rating while nobody's is settled

    def rank_of(self, standing: Standing) -> int | None:
        return standing.rank if self.ranks_provisional or not standing.provisional else None

    @property
    def pages(self) -> int:
        return page_count(self.players, PAGE_SIZE)


class Rank(Struct, frozen=True):
    """By rating."""

    rank: int
    players: int
    season: int | None  # None for all time


class _Ranking:
    """The queries of one leaderboard. They count along an index, and look up only the rows they return."""

    def __init__(self, db: sqlite3.Connection, query: LeaderboardQuery, period_key: str) -> None:
        self._db = db
        self._column = _COLUMNS[query.by]
        self._where = f"guild_id = :guild AND period = :period AND {self._column} IS NOT NULL"
        self._values = {"guild": query.guild_id, "period": period_key}
        self._has_unlisted = db.execute(f"{_UNLISTED_IDS} LIMIT 1", self._values).fetchone() is not None

    def rows(self, start: int, limit: int) -> list[Standing]:
        found = self._db.execute(
            f"""SELECT player, {self._column}, {_FIELDS} FROM ({self._keys(start, limit)})
                CROSS JOIN standings USING (player, period) JOIN players ON id = player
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
        return self.row_of(user_id) or (self._count("IS NOT NULL"), None)

    def row_of(self, user_id: int) -> tuple[int, Standing] | None:
        """The list's size too, both from one pass along the index."""
        found = self._db.execute(
            f"""SELECT {self._column}, {_FIELDS} FROM players CROSS JOIN standings USING (guild_id)
                WHERE user_id = :user AND player = id AND {self._where} AND NOT ({UNLISTED})""",
            self._values | {"user": user_id},
        ).fetchone()
        if found is None:
            return None
        ahead = self._count("> :score", score=found[0])
        return ahead + self._count("<= :score", score=found[0]), Standing(ahead + 1, *found[1:])

    def ranks_provisional(self) -> bool:
        """Settled ratings come first, so the list's first row tells whether there are any."""
        first = f"SELECT provisional FROM ({self._keys(0, 1)}) CROSS JOIN standings USING (player, period)"
        return self._column != _COLUMNS["rating"] or self._db.execute(first, self._values).fetchone() != (False,)

    def names_elsewhere(self, shown: list[Standing]) -> list[str]:
        found = self._db.execute(
            f"""SELECT DISTINCT name FROM ({self._keys(0, NAMESAKE_ROWS)}) CROSS JOIN players ON id = player
                WHERE name IN (SELECT value FROM json_each(:names))
                AND user_id NOT IN (SELECT value FROM json_each(:users))""",
            self._values
            | {"names": json.dumps([row.name for row in shown]), "users": json.dumps([row.user_id for row in shown])},
        )
        return [name for (name,) in found]

    def _keys(self, start: int, limit: int) -> str:
        listed = f"AND player NOT IN ({_UNLISTED_IDS})" if self._has_unlisted else ""
        return f"""SELECT player, period FROM standings WHERE {self._where} {listed}
            ORDER BY {self._column} DESC, player LIMIT {limit} OFFSET {start}"""

    def _count(self, comparison: str, **values: int) -> int:
        """Counting everyone and then the unlisted is faster than testing each row."""
        matching = f"period = :period AND {self._column} {comparison}"
        sql = f"""SELECT (SELECT count(*) FROM standings WHERE guild_id = :guild AND {matching})
            - (SELECT count(*) FROM ({_UNLISTED_IDS}) CROSS JOIN standings ON player = id WHERE {matching})"""
        return int(self._db.execute(sql, self._values | values).fetchone()[0])


async def page(database: Database, query: LeaderboardQuery, number: int, user_id: int, now: float) -> Page:
    """A page, or the nearest one that exists, with the row of whoever asks."""

    def read(db: sqlite3.Connection) -> Page:
        ranking = _Ranking(db, query, _period_key(db, query, now))
        players, own = ranking.size_and_row_of(user_id)
        nearest = max(0, min(number, (players - 1) // PAGE_SIZE))
        rows = ranking.rows(nearest * PAGE_SIZE, PAGE_SIZE)
        namesakes = ranking.names_elsewhere([*rows, own] if own else rows)
        season = open_season(db, query.guild_id)
        return Page(query, nearest, players, rows, own, season, namesakes, ranking.ranks_provisional())

    return await database.query(read)


def rating_rank(db: sqlite3.Connection, guild_id: int, user_id: int) -> Rank | None:
    """As the leaderboard has it: in the open season, or else of all time."""
    season = open_season(db, guild_id)
    for number, key in ((season, season_key(season)), (None, "all")):
        ranking = _Ranking(db, LeaderboardQuery(guild_id), key)
        if (found := ranking.row_of(user_id)) and (not found[1].provisional or ranking.ranks_provisional()):
            return Rank(found[1].rank, found[0], number)
    return None


async def as_csv(database: Database, query: LeaderboardQuery, now: float) -> bytes:
    key = await database.query(lambda db: _period_key(db, query, now))
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["rank", "name", *_SCORES, "username"])
    starts, scores = count(0, CSV_BATCH), attrgetter(*_SCORES)
    while rows := await database.query(lambda db: _Ranking(db, query, key).rows(next(starts), CSV_BATCH)):
        writer.writerows(
            [row.rank, _cell(row.name), *scores(row), row.username and _cell(row.username)] for row in rows
        )
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles š and ш


async def current_season(database: Database, guild_id: int) -> int:
    return await database.query(lambda db: open_season(db, guild_id))


async def close_season(database: Database, guild_id: int, number: int, now: float) -> bool:
    """Close this season if it is the open one, so that a second tap does not close the next. Whether it was."""

    def close(db: sqlite3.Connection) -> bool:
        if number != open_season(db, guild_id):
            return False
        if is_recomputing(db, guild_id):
            raise Refused("recomputing")
        register_server(db, guild_id, now)
        close_open_season(db, guild_id, now)
        return True

    return await database.transact(close)


def close_open_season(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """Its podium is stored, so that nothing that happens later changes who won."""
    number = open_season(db, guild_id)
    leaders = _Ranking(db, LeaderboardQuery(guild_id), season_key(number)).rows(0, PAGE_SIZE)
    db.execute("INSERT INTO closed_seasons VALUES (?, ?, ?)", (guild_id, number, now))
    db.executemany(
        "INSERT INTO podiums SELECT guild_id, ?, id, ? FROM players WHERE user_id = ? AND guild_id = ?",
        [(number, row.rank, row.user_id, guild_id) for row in leaders if row.rank <= PODIUM_RANKS],
    )
    db.execute("UPDATE leagues SET unannounced = ? WHERE guild_id = ? AND channel_id", (number, guild_id))


def _period_key(db: sqlite3.Connection, query: LeaderboardQuery, now: float) -> str:
    if isinstance(query.period, int):
        return season_key(query.period)
    return period_keys(db, query.guild_id, now)[query.period]


def _cell(name: str) -> str:
    """A name that no spreadsheet reads as a formula, even one that splits cells at semicolons."""
    return _FORMULA_START.sub(r"\1'", printable(name, 100))


def page_count(rows: int, page_size: int) -> int:
    """An empty list has one page too."""
    return max(1, -(-rows // page_size))

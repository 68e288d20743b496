"""Reads one server's standings in order of rank."""

import json
import sqlite3
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from data.store.core.database import Database
from data.store.core.paging import nearest_page, page_count
from data.store.league.periods import Period, open_season, period_keys, season_key

Measure: TypeAlias = Literal["rating", "wins", "points", "grabs"]

PAGE_SIZE = 10
NAMESAKE_ROWS = 200  # a page's namesakes are looked for among this many rows from the top
# This SQL says who is kept off every list. The index `players_unlisted` must have the same condition.
UNLISTED = "departed OR barred"
_UNLISTED_IDS = f"SELECT id FROM players INDEXED BY players_unlisted WHERE guild_id = :guild AND ({UNLISTED})"
_COLUMNS = {measure: measure for measure in get_args(Measure)} | {"rating": "rating_order"}
SCORES = ("rating", "provisional", "rating_gain", "matches", "wins", "points", "grabs")
_FIELDS = f"user_id, name, username, checked_at, {', '.join(SCORES)}, played, rating_order IS rating"


class LeaderboardQuery(Struct, frozen=True):
    guild_id: int
    by: Measure = "rating"
    period: Period | int = "season"  # the one under way, or a season by its number


class Standing(Struct, frozen=True):
    """One player's row in a leaderboard."""

    rank: int  # shared by equals
    user_id: int
    name: str
    username: str
    checked_at: float  # when Discord was last asked whether they are still a member
    rating: int | None
    provisional: bool
    rating_gain: int
    matches: int
    wins: int
    points: int
    grabs: int
    played: int  # Unlike `matches`, this leaves out those that were resigned too early to count.
    is_qualified: bool  # They have played enough for a place on the list by rating.


class Page(Struct, frozen=True):
    query: LeaderboardQuery
    number: int  # from 0
    players: int
    rows: list[Standing]
    own: Standing | None  # the row of whoever asked, on whichever page it is
    open_season: int
    names_elsewhere: list[str]  # those of its names that someone on another page has too

    def rank_of(self, standing: Standing) -> int | None:
        """Returns None for someone who is listed apart, without a rank."""
        return standing.rank if standing.is_qualified or self.query.by != "rating" else None

    @property
    def is_open_season(self) -> bool:
        return self.query.period in ("season", self.open_season)

    @property
    def pages(self) -> int:
        return page_count(self.players, PAGE_SIZE)


class Rank(Struct, frozen=True):
    """A player's rank by rating."""

    rank: int
    players: int
    season: int | None  # None for all time


class Ranking:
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
        # Equals share a rank, and the first row may have equals on the page before.
        first, best, *_ = found[0]
        ranks = {best: start + 1 - self._count("= :score AND player < :first", score=best, first=first)}
        return [
            Standing(ranks.setdefault(score, position), *fields)
            for position, (_, score, *fields) in enumerate(found, start + 1)
        ]

    def size(self) -> int:
        return self._count("IS NOT NULL")

    def size_and_row_of(self, user_id: int) -> tuple[int, Standing] | None:
        """Returns the list's size and this person's row, or None if they are not on it. One pass finds both."""
        found = self._db.execute(
            f"""SELECT {self._column}, {_FIELDS} FROM players CROSS JOIN standings USING (guild_id)
                WHERE user_id = :user AND player = id AND {self._where} AND NOT ({UNLISTED})""",
            self._values | {"user": user_id},
        ).fetchone()
        if found is None:
            return None
        ahead = self._count("> :score", score=found[0])
        return ahead + self._count("<= :score", score=found[0]), Standing(ahead + 1, *found[1:])

    def names_elsewhere(self, shown: list[Standing]) -> list[str]:
        """Returns those of the shown names that also belong to someone who is not shown."""
        found = self._db.execute(
            f"""SELECT DISTINCT name FROM ({self._keys(0, NAMESAKE_ROWS)}) CROSS JOIN players ON id = player
                WHERE name IN (SELECT value FROM json_each(:names))
                AND user_id NOT IN (SELECT value FROM json_each(:users))""",
            self._values
            | {"names": json.dumps([row.name for row in shown]), "users": json.dumps([row.user_id for row in shown])},
        )
        return [name for (name,) in found]

    def _keys(self, start: int, limit: int) -> str:
        """Returns SQL that selects the keys of a slice of the list."""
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
    """Reads that page, or the nearest one that exists, with the row of whoever asks."""

    def read(db: sqlite3.Connection) -> Page:
        ranking = Ranking(db, query, period_key_of(db, query, now))
        players, own = ranking.size_and_row_of(user_id) or (ranking.size(), None)
        nearest = nearest_page(number, page_count(players, PAGE_SIZE))
        rows = ranking.rows(nearest * PAGE_SIZE, PAGE_SIZE)
        namesakes = ranking.names_elsewhere([*rows, own] if own else rows)
        season = open_season(db, query.guild_id)
        return Page(query, nearest, players, rows, own, season, namesakes)

    return await database.query(read)


def rating_rank(db: sqlite3.Connection, guild_id: int, user_id: int) -> Rank | None:
    """Returns a player's rank in the open season, or of all time if they have none in the season."""
    season = open_season(db, guild_id)
    for number, key in ((season, season_key(season)), (None, "all")):
        ranking = Ranking(db, LeaderboardQuery(guild_id), key)
        if found := ranking.size_and_row_of(user_id):
            players, own = found
            if own.is_qualified:
                return Rank(own.rank, players, number)
    return None


def period_key_of(db: sqlite3.Connection, query: LeaderboardQuery, now: float) -> str:
    if isinstance(query.period, int):
        return season_key(query.period)
    return period_keys(db, query.guild_id, now)[query.period]

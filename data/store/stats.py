"""A player's record in one server."""

import sqlite3

from msgspec import Struct

from data.store.database import Database

CHART_MATCHES = 200


class Career(Struct, frozen=True):
    name: str
    matches: int
    wins: int
    streak: int
    best_streak: int
    deals: int
    points: int
    suits: int
    ranks: int
    runs: int
    grabs: int
    wrong_grabs: int
    rated_matches: int


class RatedMatch(Struct, frozen=True):
    finished_at: float
    before: int
    after: int
    provisional: bool


class HeadToHead(Struct, frozen=True):
    """In how many matches the player finished ahead of, level with and behind the rival."""

    ahead: int = 0
    level: int = 0
    behind: int = 0


class Stats(Struct, frozen=True):
    career: Career
    ratings: list[RatedMatch]  # the latest, oldest first
    recent_points: list[int]  # in each of the latest deals, oldest first
    versus: HeadToHead | None


RECENT_DEALS = 10
CAREER_FIELDS = ", ".join(Career.__struct_fields__)


async def stats(database: Database, guild_id: int, user_id: int, rival_id: int | None = None) -> Stats | None:
    """None for someone who has not finished a deal here."""

    def query(db: sqlite3.Connection) -> Stats | None:
        player = _player(db, guild_id, user_id)
        if player is None:
            return None
        career = db.execute(
            f"SELECT {CAREER_FIELDS} FROM players JOIN careers ON player = id WHERE id = ?", (player,)
        ).fetchone()
        ratings = db.execute(
            "SELECT finished_at, before, after, provisional FROM rating_changes JOIN matches ON id = match"
            " WHERE player = ? ORDER BY match DESC LIMIT ?",
            (player, CHART_MATCHES),
        ).fetchall()
        deals = db.execute(
            "SELECT points FROM deal_seats WHERE player = ? ORDER BY deal DESC LIMIT ?",
            (player, RECENT_DEALS),
        ).fetchall()
        return Stats(
            Career(*career),
            [RatedMatch(*row) for row in reversed(ratings)],
            [points for (points,) in reversed(deals)],
            None if rival_id is None else _head_to_head(db, player, _player(db, guild_id, rival_id)),
        )

    return await database.query(query)


def _player(db: sqlite3.Connection, guild_id: int, user_id: int) -> int | None:
    row = db.execute("SELECT id FROM players WHERE user_id = ? AND guild_id = ?", (user_id, guild_id)).fetchone()
    return int(row[0]) if row else None


def _head_to_head(db: sqlite3.Connection, player: int, rival: int | None) -> HeadToHead:
    row = db.execute(
        """SELECT ahead, level, behind FROM rivalries WHERE player = :a AND rival = :b
           UNION ALL SELECT behind, level, ahead FROM rivalries WHERE player = :b AND rival = :a""",
        {"a": player, "b": rival},
    ).fetchone()
    return HeadToHead(*row or ())

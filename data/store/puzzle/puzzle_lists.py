"""A server's results for one date's puzzle, and where its morning post goes."""

import sqlite3

from msgspec import Struct

from data.store.core.database import Database
from data.store.core.servers import register_server
from data.store.league.leaderboard import PAGE_SIZE, UNLISTED, page_count
from engine.puzzle.days import Day

_ENTRANTS = f"""FROM puzzle_entries AS entry
    CROSS JOIN players ON players.id = player
    CROSS JOIN puzzlers USING (user_id)
    CROSS JOIN puzzle_attempts AS attempt ON puzzler = puzzlers.id AND practice = FALSE AND attempt.day = entry.day
    WHERE entry.guild_id = ? AND entry.day = ? AND NOT ({UNLISTED})"""
_SOLVERS = f"""SELECT rank() OVER (ORDER BY json_array_length(grabs), seconds) AS rank,
        user_id, name, username, checked_at, json_array_length(grabs), seconds
    {_ENTRANTS} AND ending = 'solved' ORDER BY rank, player"""


class Solver(Struct, frozen=True):
    rank: int  # shared by equals
    user_id: int
    name: str
    username: str
    checked_at: float
    grabs: int
    seconds: int


class DayList(Struct, frozen=True):
    day: Day
    number: int  # of the page, from 0
    pages: int
    entrants: int  # who opened it, solved or not
    solvers: list[Solver]  # of every page

    @property
    def rows(self) -> list[Solver]:
        return self.solvers[self.number * PAGE_SIZE :][:PAGE_SIZE]


async def day_list(database: Database, guild_id: int, day: Day, number: int = 0) -> DayList:
    """At a page, or the nearest one that exists."""

    def read(db: sqlite3.Connection) -> DayList:
        solvers = [Solver(*row) for row in db.execute(_SOLVERS, (guild_id, day))]
        (entrants,) = db.execute(f"SELECT count(*) {_ENTRANTS}", (guild_id, day)).fetchone()
        pages = page_count(len(solvers), PAGE_SIZE)
        return DayList(day, max(0, min(number, pages - 1)), pages, entrants, solvers)

    return await database.query(read)


async def servers_with_morning_posts(database: Database) -> list[int]:
    return [guild_id for (guild_id,) in await database.read("SELECT guild_id FROM morning_posts WHERE channel_id")]


async def morning_post_of(database: Database, guild_id: int) -> tuple[int | None, Day]:
    """Its channel, if it is switched on, and the latest date that has had one."""
    rows = await database.read("SELECT channel_id, posted_day FROM morning_posts WHERE guild_id = ?", (guild_id,))
    return rows[0] if rows else (None, 0)


async def set_morning_channel(database: Database, guild_id: int, channel_id: int | None, now: float) -> None:
    def change(db: sqlite3.Connection) -> None:
        register_server(db, guild_id, now)
        db.execute(
            "INSERT INTO morning_posts (guild_id, channel_id) VALUES (?, ?)"
            " ON CONFLICT (guild_id) DO UPDATE SET channel_id = excluded.channel_id",
            (guild_id, channel_id),
        )

    await database.transact(change)


async def note_morning_posted(database: Database, guild_id: int, day: Day) -> None:
    await database.write("UPDATE morning_posts SET posted_day = ? WHERE guild_id = ?", (day, guild_id))

"""A server's results for one date's puzzle."""

import sqlite3

from msgspec import Struct

from data.store.core.database import Database
from data.store.core.paging import nearest_page, page_count
from data.store.league.leaderboard import PAGE_SIZE, UNLISTED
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
    entrants: int  # how many opened the puzzle, whether or not they solved it
    solvers: list[Solver]  # of every page

    @property
    def rows(self) -> list[Solver]:
        return self.solvers[self.number * PAGE_SIZE : (self.number + 1) * PAGE_SIZE]


async def day_list(database: Database, guild_id: int, day: Day, number: int = 0) -> DayList:
    """Reads the list at that page, or at the nearest one that exists."""

    def read(db: sqlite3.Connection) -> DayList:
        solvers = [Solver(*row) for row in db.execute(_SOLVERS, (guild_id, day))]
        (entrants,) = db.execute(f"SELECT count(*) {_ENTRANTS}", (guild_id, day)).fetchone()
        pages = page_count(len(solvers), PAGE_SIZE)
        return DayList(day, nearest_page(number, pages), pages, entrants, solvers)

    return await database.query(read)

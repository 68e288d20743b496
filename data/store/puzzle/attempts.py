"""People's attempts at the daily puzzle. Each has one for each date, wherever they open it, and one for practice."""

import sqlite3
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

import msgspec

from data.store.core.database import Database
from data.store.core.servers import register_server
from data.store.league.erasures import recent_erasure
from data.store.league.players import enrol
from data.store.league.roster import Identity
from data.store.puzzle.puzzles import cards_in
from engine.puzzle.attempt import Attempt, Grab, as_of
from engine.puzzle.days import Day, Streak, last_closed, streak_of
from engine.refusal import Refused

# The first condition finds all of a person's attempts, and the second a single one.
_OWN = "puzzler = (SELECT id FROM puzzlers WHERE user_id = ?)"
_ONE = f"{_OWN} AND day = ? AND practice = ?"
_READ = "SELECT day, layout, started_at, practice, grabs, ending, seconds FROM puzzle_attempts JOIN puzzles USING (day)"


async def open_daily(database: Database, guild_id: int, user_id: int, who: Identity, day: Day, now: float) -> Attempt:
    """Returns their attempt, which begins now unless it has begun. If they have erased it, they get practice."""

    def begin(db: sqlite3.Connection) -> Attempt:
        player = _enrol(db, guild_id, user_id, who, now)
        erasure = recent_erasure(db, user_id, now)
        if erasure and day <= erasure.last_puzzle:
            return _begin_practice(db, user_id, day, now)
        db.execute("INSERT OR IGNORE INTO puzzle_entries VALUES (?, ?, ?)", (guild_id, day, player))
        return _begin(db, user_id, day, now, practice=False)

    return await database.transact(begin)


async def open_practice(
    database: Database, guild_id: int, user_id: int, who: Identity, day: Day, now: float
) -> Attempt:
    if day > last_closed(now):
        raise Refused("no_practice_yet")

    def begin(db: sqlite3.Connection) -> Attempt:
        _enrol(db, guild_id, user_id, who, now)
        return _begin_practice(db, user_id, day, now)

    return await database.transact(begin)


async def find_attempt(database: Database, user_id: int, day: Day, now: float, *, practice: bool) -> Attempt:
    return as_of(await database.query(lambda db: _find(db, user_id, day, practice)), now)


async def change_attempt(
    database: Database, user_id: int, seen: Attempt, change: Callable[[Attempt], Attempt]
) -> Attempt:
    """Saves a change and returns the attempt. If another tap has changed it since it was `seen`, that one stands."""
    after = change(seen)

    def save(db: sqlite3.Connection) -> Attempt:
        if (stored := _find(db, user_id, seen.day, seen.practice)) != seen:
            return stored
        values = msgspec.json.encode(after.grabs).decode(), after.ending, after.seconds
        db.execute(
            f"UPDATE puzzle_attempts SET grabs = ?, ending = ?, seconds = ? WHERE {_ONE}",
            (*values, user_id, seen.day, seen.practice),
        )
        return after

    return await database.transact(save)


async def attempts_since(database: Database, user_id: int, first: Day, now: float) -> dict[Day, Attempt]:
    """Returns their attempts from the date `first` on, without practice."""
    rows = await database.read(f"{_READ} WHERE {_OWN} AND practice = FALSE AND day >= ?", (user_id, first))
    return {attempt.day: as_of(attempt, now) for attempt in map(_attempt, rows)}


async def streak(database: Database, user_id: int, today: Day) -> Streak:
    return streak_of(await _solved_days(database, user_id), today)


async def streak_on(database: Database, user_id: int, day: Day) -> Streak:
    """Returns the streak as it stood on that date, whatever has been solved since."""
    return streak_of([solved for solved in await _solved_days(database, user_id) if solved <= day], day)


async def _solved_days(database: Database, user_id: int) -> list[Day]:
    solved = f"SELECT day FROM puzzle_attempts WHERE {_OWN} AND practice = FALSE AND ending = 'solved'"
    return [day for (day,) in await database.read(solved, (user_id,))]


async def erase_unattached(database: Database) -> None:
    """Erases the attempts of those whom a purge has left in no server."""
    unattached = "SELECT user_id FROM puzzlers WHERE user_id NOT IN (SELECT user_id FROM players)"
    for (user_id,) in await database.read(unattached):
        await database.transact(partial(erase_attempts, user_id=user_id))


async def attempts_data(database: Database, user_id: int) -> list[dict[str, Any]]:
    """Lists a person's attempts for the export of their data."""
    entries = "SELECT day, players.guild_id FROM players JOIN puzzle_entries ON player = id WHERE user_id = ?"
    servers: dict[Day, list[str]] = {}
    for day, guild_id in await database.read(entries, (user_id,)):
        servers.setdefault(day, []).append(str(guild_id))
    return [
        {
            "date": date.fromordinal(attempt.day).isoformat(),
            "practice": attempt.practice,
            "started_at": f"{datetime.fromtimestamp(attempt.started_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
            "grabs": [msgspec.structs.asdict(grab) for grab in attempt.grabs],
            "ending": attempt.ending,
            "seconds": attempt.seconds if attempt.ending == "solved" else None,
            "opened_in_server_ids": [] if attempt.practice else servers.get(attempt.day, []),
        }
        for attempt in map(_attempt, await database.read(f"{_READ} WHERE {_OWN} ORDER BY day", (user_id,)))
    ]


def _enrol(db: sqlite3.Connection, guild_id: int, user_id: int, who: Identity, now: float) -> int:
    register_server(db, guild_id, now)
    player = enrol(db, guild_id, user_id, who.name)
    db.execute("UPDATE players SET username = ?, departed = FALSE WHERE id = ?", (who.username, player))
    db.execute("INSERT OR IGNORE INTO puzzlers (user_id) VALUES (?)", (user_id,))
    return player


def _begin(db: sqlite3.Connection, user_id: int, day: Day, now: float, *, practice: bool) -> Attempt:
    db.execute(
        "INSERT OR IGNORE INTO puzzle_attempts (puzzler, practice, day, started_at)"
        " SELECT id, ?, ?, ? FROM puzzlers WHERE user_id = ?",
        (practice, day, now, user_id),
    )
    return _find(db, user_id, day, practice)


def _begin_practice(db: sqlite3.Connection, user_id: int, day: Day, now: float) -> Attempt:
    """Goes on with an unfinished practice of the same day, and replaces any other."""
    earlier = f"DELETE FROM puzzle_attempts WHERE {_OWN} AND practice = TRUE AND (day != ? OR ending NOT NULL)"
    db.execute(earlier, (user_id, day))
    return _begin(db, user_id, day, now, practice=True)


def _find(db: sqlite3.Connection, user_id: int, day: Day, practice: bool) -> Attempt:
    if (row := db.execute(f"{_READ} WHERE {_ONE}", (user_id, day, practice)).fetchone()) is None:
        raise Refused("no_attempt")
    return _attempt(row)


def _attempt(row: Any) -> Attempt:
    day, layout, started_at, practice, grabs, ending, seconds = row
    made = msgspec.json.decode(grabs, type=tuple[Grab, ...])
    return Attempt(day, cards_in(layout), started_at, bool(practice), made, ending, seconds)


def last_opened(db: sqlite3.Connection, user_id: int) -> Day:
    """The latest date at whose puzzle they have an attempt that counts, or 0."""
    sql = f"SELECT coalesce(max(day), 0) FROM puzzle_attempts WHERE {_OWN} AND practice = FALSE"
    return int(db.execute(sql, (user_id,)).fetchone()[0])


def erase_attempts(db: sqlite3.Connection, user_id: int) -> None:
    db.execute(f"DELETE FROM puzzle_attempts WHERE {_OWN}", (user_id,))
    db.execute("DELETE FROM puzzlers WHERE user_id = ?", (user_id,))

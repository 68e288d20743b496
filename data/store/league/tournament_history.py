"""The places in finished tournaments, which follow the voids of their games."""

import sqlite3

import msgspec

from data.store.core.servers import register_server
from data.store.core.venues import read_venue
from data.store.league.players import enrol
from engine.tournament.course import CLOSING_SECONDS, with_voids
from engine.tournament.standings import final_places
from engine.tournament.state import Entrant, Tournament

# A match's id is its table's, a hyphen and a number.
_VOID = "SELECT 1 FROM admin_actions WHERE match_id > :table || '-' AND match_id < :table || '.' AND undone_at IS NULL"
_FINISHED_WITH_TABLE = "SELECT id, course FROM tournaments WHERE guild_id = ? AND instr(course, json_quote(?))"


def keep_history(db: sqlite3.Connection, tournament: Tournament) -> None:
    """Stores a tournament that has ended, with each entrant as their number in `players` and with no names."""
    placed = {row.entrant for row in final_places(with_voids(tournament, ()))}
    if not placed:
        return
    guild_id, finished_at = read_venue(tournament.venue).guild_id, tournament.deadline - CLOSING_SECONDS
    register_server(db, guild_id, finished_at)
    entrants = tuple(
        Entrant(enrol(db, guild_id, each.id, each.name) if each.id and number in placed else None, "", each.status)
        for number, each in enumerate(tournament.entrants)
    )
    # The parts are listed, so that no later field can bring a person's id in here, out of an erasure's reach.
    course = Tournament(
        id=tournament.id,
        venue=tournament.venue,
        language=tournament.language,
        options=tournament.options,
        rounds=tournament.rounds,
        deadline=tournament.deadline,
        entrants=entrants,
        games=tournament.games,
        ending=tournament.ending,
    )
    (number,) = db.execute(
        "INSERT INTO tournaments VALUES (NULL, ?, ?, 0, ?) RETURNING id",
        (guild_id, finished_at, msgspec.json.encode(course).decode()),
    ).fetchone()
    _store_places(db, number, course)


def place_again(db: sqlite3.Connection, guild_id: int, table_id: str) -> None:
    """Call this in the transaction that voids or restores this table's match."""
    for number, course in db.execute(_FINISHED_WITH_TABLE, (guild_id, table_id)).fetchall():
        _store_places(db, number, msgspec.json.decode(course, type=Tournament))


def is_tournament_table(db: sqlite3.Connection, guild_id: int, table_id: str) -> bool:
    """Whether this table's game has ended, in a tournament that is running or that has kept its games."""
    running = db.execute("SELECT 1 FROM tournament_reports WHERE table_id = ?", (table_id,)).fetchone()
    return bool(running or db.execute(_FINISHED_WITH_TABLE, (guild_id, table_id)).fetchone())


def void_tables(db: sqlite3.Connection, tournament: Tournament) -> frozenset[str]:
    table_ids = [game.table_id for game in tournament.games]
    return frozenset(table_id for table_id in table_ids if db.execute(_VOID, {"table": table_id}).fetchone())


def _store_places(db: sqlite3.Connection, number: int, course: Tournament) -> None:
    rows = final_places(with_voids(course, void_tables(db, course)))
    db.execute("UPDATE tournaments SET players = ? WHERE id = ?", (len(rows), number))
    db.execute("DELETE FROM tournament_places WHERE tournament = ?", (number,))
    db.executemany(
        "INSERT INTO tournament_places VALUES (?, ?, ?, ?)",
        [(number, row.place, course.entrants[row.entrant].id, row.score) for row in rows],
    )

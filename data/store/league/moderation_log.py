"""Reads the log of what a server's admins have done."""

import sqlite3
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from data.store.core.paging import nearest_page, page_count
from data.store.league.bars import bar_on
from data.store.league.matches import FinishedMatch, Person, find_match_in
from engine.refusal import Refused

ActionKind: TypeAlias = Literal["void", "bar", "reset"]

PAGE_SIZE = 5


class Signature(Struct, frozen=True):
    """Says which admin made or undid an action, and when."""

    admin: Person
    at: float


class Action(Struct, frozen=True):
    number: int
    kind: ActionKind
    made: Signature
    undone: Signature | None
    match: FinishedMatch | None
    player: Person | None  # None for a void, and for a reset of the whole server

    @property
    def people(self) -> list[Person]:
        """The people whom the action is about. A reset of the whole server has none."""
        if self.match:
            return self.match.people
        return [self.player] if self.player else []


class LogPage(Struct, frozen=True):
    number: int  # from 0
    pages: int
    actions: list[Action]  # the latest to be made or undone first


def log_page(db: sqlite3.Connection, guild_id: int, number: int) -> LogPage:
    """Reads that page, or the nearest one that exists."""
    (size,) = db.execute("SELECT count(*) FROM admin_actions WHERE guild_id = ?", (guild_id,)).fetchone()
    pages = page_count(size, PAGE_SIZE)
    nearest = nearest_page(number, pages)
    order = f"ORDER BY coalesce(undone_at, made_at) DESC, number DESC LIMIT {PAGE_SIZE} OFFSET ?"
    return LogPage(nearest, pages, _actions(db, guild_id, order, nearest * PAGE_SIZE))


def read_action(db: sqlite3.Connection, guild_id: int, number: int) -> Action:
    found = _actions(db, guild_id, "AND number = ?", number)
    if not found:
        raise Refused("stale")
    return found[0]


def action_in_force(db: sqlite3.Connection, guild_id: int, number: int) -> Action:
    if (action := read_action(db, guild_id, number)).undone:
        raise Refused("already_undone")
    return action


def void_matches(db: sqlite3.Connection, guild_id: int, before: float, limit: int) -> list[FinishedMatch]:
    """Lists the void matches, starting with the one that was voided last."""
    latest = """AND undone_at IS NULL
        AND coalesce(
            (SELECT finished_at FROM matches WHERE match_id = admin_actions.match_id),
            (SELECT max(finished_at) FROM deals WHERE match_id = admin_actions.match_id)
        ) < ?
        ORDER BY number DESC LIMIT ?"""
    return [action.match for action in _actions(db, guild_id, latest, before, limit) if action.match]


def personal_actions(db: sqlite3.Connection, user_id: int) -> list[dict[str, Any]]:
    """Lists what a person did as an admin and what was done to them, for their export. It names nobody else."""
    servers = "SELECT guild_id FROM bar_keys UNION SELECT guild_id FROM players WHERE user_id = ?"
    # The parameter ?2 is the number of the bar on them, and ?3 is their row in `players`.
    concerning = """AND (number = ?2 OR ?3 IN (made_by, undone_by, player) OR EXISTS (
        SELECT 1 FROM matches JOIN match_seats ON match = id
        WHERE match_id = admin_actions.match_id AND player = ?3
        UNION ALL SELECT 1 FROM deals JOIN deal_seats ON deal = id
        WHERE match_id = admin_actions.match_id AND player = ?3))"""
    entries = []
    for (guild_id,) in db.execute(servers, (user_id,)).fetchall():
        own = db.execute("SELECT id, name FROM players WHERE user_id = ? AND guild_id = ?", (user_id, guild_id))
        player, name = own.fetchone() or (None, None)
        bar = bar_on(db, guild_id, user_id)
        entries += [
            {
                "server_id": str(guild_id),
                "your_name": name,
                "action": action.kind,
                "match_id": action.match and action.match.match_id,
                "about_you": action.number == bar or any(person.user_id == user_id for person in action.people),
                "made": _exported(action.made, user_id),
                "undone": action.undone and _exported(action.undone, user_id),
            }
            for action in _actions(db, guild_id, concerning, bar, player)
        ]
    return entries


def _exported(signature: Signature, user_id: int) -> dict[str, Any]:
    return {"at": datetime.fromtimestamp(int(signature.at), UTC), "by_you": signature.admin.user_id == user_id}


def _actions(db: sqlite3.Connection, guild_id: int, clauses: str, *values: object) -> list[Action]:
    rows = db.execute(
        "SELECT number, kind, made_by, made_at, undone_by, undone_at, match_id, player FROM admin_actions"
        f" WHERE guild_id = ? {clauses}",
        (guild_id, *values),
    )
    return [
        Action(
            number,
            kind,
            Signature(_person(db, made_by), made_at),
            Signature(_person(db, undone_by), undone_at) if undone_by else None,
            find_match_in(db, guild_id, match_id) if match_id else None,
            _person(db, player) if player else None,
        )
        for number, kind, made_by, made_at, undone_by, undone_at, match_id, player in rows
    ]


def _person(db: sqlite3.Connection, player: int) -> Person:
    row = db.execute("SELECT user_id, name FROM players WHERE id = ?", (player,)).fetchone()
    return Person(player, *row) if row else Person(player)  # an erased person has no row

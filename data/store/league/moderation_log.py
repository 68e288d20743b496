"""Reading what admins have done, and finding the matches that they can void or restore."""

import sqlite3
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from data.store.league.bars import bar_on
from data.store.league.leaderboard import page_count
from engine.refusal import Refused

ActionKind: TypeAlias = Literal["void", "bar", "reset"]

PAGE_SIZE = 5
_RATED = "periods != '[]'"
_VOID = "(SELECT number FROM admin_actions WHERE match_id = matches.match_id AND undone_at IS NULL)"


class Person(Struct, frozen=True):
    number: int | None  # in `players`
    user_id: int | None = None  # None once erased, and for a computer
    name: str = ""


class Seat(Struct, frozen=True):
    person: Person
    points: int
    is_computer: bool


class FinishedMatch(Struct, frozen=True):
    match_id: str
    channel_id: int | None
    finished_at: float
    void: int | None  # the number of the action that voids it
    seats: list[Seat]  # by place

    @property
    def people(self) -> list[Person]:
        return [seat.person for seat in self.seats]


class Signature(Struct, frozen=True):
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
        """Those whom it singles out."""
        return self.match.people if self.match else [self.player] if self.player else []


class LogPage(Struct, frozen=True):
    number: int  # from 0
    pages: int
    actions: list[Action]  # the latest to be made or undone first


def log_page(db: sqlite3.Connection, guild_id: int, number: int) -> LogPage:
    """Or the nearest one that exists."""
    (size,) = db.execute("SELECT count(*) FROM admin_actions WHERE guild_id = ?", (guild_id,)).fetchone()
    pages = page_count(size, PAGE_SIZE)
    nearest = max(0, min(number, pages - 1))
    order = f"ORDER BY coalesce(undone_at, made_at) DESC, number DESC LIMIT {PAGE_SIZE} OFFSET ?"
    return LogPage(nearest, pages, _actions(db, guild_id, order, nearest * PAGE_SIZE))


def read_action(db: sqlite3.Connection, guild_id: int, number: int) -> Action:
    for action in _actions(db, guild_id, "AND number = ?", number):
        return action
    raise Refused("stale")


def action_in_force(db: sqlite3.Connection, guild_id: int, number: int) -> Action:
    if (action := read_action(db, guild_id, number)).undone:
        raise Refused("already_undone")
    return action


def find_match(db: sqlite3.Connection, guild_id: int, match_id: str) -> FinishedMatch | None:
    return next(iter(_matches(db, guild_id, "match_id = ?", match_id)), None)


def match_to_void(db: sqlite3.Connection, guild_id: int, match_id: str) -> FinishedMatch:
    if (match := find_match(db, guild_id, match_id)) is None:
        raise Refused("no_such_match")
    if match.void:
        raise Refused("already_void")
    return match


def last_match_in(db: sqlite3.Connection, guild_id: int, channel_id: int) -> FinishedMatch | None:
    return next(iter(_matches(db, guild_id, f"channel_id = ? AND {_RATED} ORDER BY id DESC LIMIT 1", channel_id)), None)


def counted_matches(db: sqlite3.Connection, guild_id: int, before: float, limit: int) -> list[FinishedMatch]:
    """Newest first."""
    return _matches(
        db, guild_id, f"finished_at < ? AND {_RATED} AND {_VOID} IS NULL ORDER BY id DESC LIMIT ?", before, limit
    )


def void_matches(db: sqlite3.Connection, guild_id: int, before: float, limit: int) -> list[FinishedMatch]:
    """The last to be voided first."""
    latest = """AND undone_at IS NULL
        AND (SELECT finished_at FROM matches WHERE match_id = admin_actions.match_id) < ?
        ORDER BY number DESC LIMIT ?"""
    return [action.match for action in _actions(db, guild_id, latest, before, limit) if action.match]


def personal_actions(db: sqlite3.Connection, user_id: int) -> list[dict[str, Any]]:
    """For a person's export: what they did as an admin and what was done to them, without anyone else's name."""
    servers = "SELECT guild_id FROM bar_keys UNION SELECT guild_id FROM players WHERE user_id = ?"
    concerning = """AND (number = ?2 OR ?3 IN (made_by, undone_by, player) OR EXISTS (
        SELECT 1 FROM matches JOIN match_seats ON match = id
        WHERE match_id = admin_actions.match_id AND player = ?3))"""
    entries = []
    for (guild_id,) in db.execute(servers, (user_id,)).fetchall():
        own = db.execute("SELECT id, name FROM players WHERE user_id = ? AND guild_id = ?", (user_id, guild_id))
        (player, name), bar = own.fetchone() or (None, None), bar_on(db, guild_id, user_id)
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
            undone_by and Signature(_person(db, undone_by), undone_at),
            match_id and find_match(db, guild_id, match_id),
            player and _person(db, player),
        )
        for number, kind, made_by, made_at, undone_by, undone_at, match_id, player in rows
    ]


def _person(db: sqlite3.Connection, player: int) -> Person:
    return Person(player, *db.execute("SELECT user_id, name FROM players WHERE id = ?", (player,)).fetchone() or ())


def _matches(db: sqlite3.Connection, guild_id: int, clauses: str, *values: object) -> list[FinishedMatch]:
    rows = db.execute(
        f"SELECT id, match_id, channel_id, finished_at, {_VOID} FROM matches WHERE guild_id = ? AND {clauses}",
        (guild_id, *values),
    )
    return [
        FinishedMatch(match_id, channel_id, finished_at, void, _seats(db, match, match_id))
        for match, match_id, channel_id, finished_at, void in rows
    ]


def _seats(db: sqlite3.Connection, match: int, match_id: str) -> list[Seat]:
    rows = db.execute(
        """SELECT player, user_id, name, points, (
               SELECT computer_name FROM deals JOIN deal_seats ON deal = deals.id
               WHERE match_id = ? AND deal_seats.seat = match_seats.seat
           ) FROM match_seats LEFT JOIN players ON id = player WHERE match = ? ORDER BY place, seat""",
        (match_id, match),
    )
    return [
        Seat(Person(player, user_id, name or computer or ""), points, bool(computer))
        for player, user_id, name, points, computer in rows
    ]

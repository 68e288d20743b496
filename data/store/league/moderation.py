"""What admins do: void a match, bar a player, reset ratings, and undo any of those."""

import json
import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

from data.store.core.database import Database
from data.store.core.servers import register_server
from data.store.league.bars import Bars, bar_on, carry_over_bar, key_for_new_bar, user_hash
from data.store.league.matches import match_to_void
from data.store.league.moderation_log import Action, ActionKind, action_in_force, read_action
from data.store.league.periods import period_keys
from data.store.league.players import enrol
from data.store.league.recomputation import Recomputations, request_recomputation
from data.store.league.tournament_history import place_again
from engine.refusal import Refused
from engine.table import seat


class Author(NamedTuple):
    """The admin who acts, with the server and the time."""

    guild_id: int
    user_id: int
    name: str
    now: float


class Moderation:
    """Each action is one transaction, which `Refused` cancels. `recomputations` then brings the totals in line."""

    def __init__(self, database: Database, bars: Bars, recomputations: Recomputations) -> None:
        self._database = database
        self.bars = bars
        self.recomputations = recomputations
        self.listeners: list[Callable[[int], None]] = []  # each is told of a server whose lists have changed
        recomputations.listeners.append(self._lists_changed)

    async def void(self, by: Author, match_id: str) -> Action:
        def void(db: sqlite3.Connection) -> int:
            match_to_void(db, by.guild_id, match_id)
            return _add_to_log(db, by, "void", match_id=match_id)

        return await self._change_totals(by, void)

    async def reset(self, by: Author, user_id: int | None) -> Action:
        """Resets one person's rating, or everyone's if `user_id` is None."""

        def reset(db: sqlite3.Connection) -> int:
            player = player_to_reset(db, by.guild_id, user_id)
            (latest,) = db.execute("SELECT max(id) FROM matches WHERE guild_id = ?", (by.guild_id,)).fetchone()
            periods = json.dumps(list(period_keys(db, by.guild_id, by.now).values()))
            return _add_to_log(db, by, "reset", player=player, after_match=latest, periods=periods)

        return await self._change_totals(by, reset)

    async def bar(self, by: Author, user_id: int, name: str) -> Action:
        """The name is for the log, and is used only if none is stored."""

        def bar(db: sqlite3.Connection) -> tuple[bytes, Action]:
            require_unbarred(db, by.guild_id, user_id)
            register_server(db, by.guild_id, by.now)
            key = key_for_new_bar(db, by.guild_id)
            number = _add_to_log(db, by, "bar", user_hash=user_hash(key, user_id))
            player = _player_number(db, by.guild_id, user_id) or enrol(db, by.guild_id, user_id, name)
            carry_over_bar(db, by.guild_id, user_id, player)
            return key, read_action(db, by.guild_id, number)

        key, action = await self._database.transact(bar)
        self.bars.add(by.guild_id, key, user_id, seat.Person(by.user_id, by.name))
        self._lists_changed(by.guild_id)
        return action

    async def undo(self, by: Author, number: int) -> Action:
        def mark_undone(db: sqlite3.Connection) -> int:
            action_in_force(db, by.guild_id, number)
            db.execute(
                "UPDATE admin_actions SET undone_at = ?, undone_by = ?, user_hash = NULL"
                " WHERE guild_id = ? AND number = ?",
                (by.now, enrol(db, by.guild_id, by.user_id, by.name), by.guild_id, number),
            )
            return number

        def lift_bar(db: sqlite3.Connection) -> tuple[bytes, Action]:
            player, hashed = db.execute(
                "SELECT player, user_hash FROM admin_actions WHERE guild_id = ? AND number = ?", (by.guild_id, number)
            ).fetchone()
            db.execute("UPDATE players SET barred = FALSE WHERE id = ?", (player,))
            return hashed, read_action(db, by.guild_id, mark_undone(db))

        action = await self._database.query(lambda db: action_in_force(db, by.guild_id, number))
        if action.kind != "bar":
            return await self._change_totals(by, mark_undone)
        hashed, action = await self._database.transact(lift_bar)
        self.bars.remove(by.guild_id, hashed)
        self._lists_changed(by.guild_id)
        return action

    def _lists_changed(self, guild_id: int) -> None:
        for listener in self.listeners:
            listener(guild_id)

    async def _change_totals(self, by: Author, change: Callable[[sqlite3.Connection], int]) -> Action:
        """Commits an action that changes which results count. `change` returns its number in the log."""

        def commit(db: sqlite3.Connection) -> Action:
            register_server(db, by.guild_id, by.now)
            request_recomputation(db, by.guild_id)
            action = read_action(db, by.guild_id, change(db))
            if action.match:
                place_again(db, by.guild_id, action.match.table_id)
            return action

        action = await self._database.transact(commit)
        self.recomputations.start(by.guild_id)
        return action


def require_unbarred(db: sqlite3.Connection, guild_id: int, user_id: int) -> None:
    if bar_on(db, guild_id, user_id):
        raise Refused("already_barred")


def player_to_reset(db: sqlite3.Connection, guild_id: int, user_id: int | None) -> int | None:
    """Returns the person's row in `players`, or None for everyone.

    It refuses where there is no rating to reset, which also makes a second tap harmless.
    """
    rated = "SELECT 1 FROM standings WHERE guild_id = ? AND period = 'all' AND rating_order IS NOT NULL"
    if user_id is None:
        if not db.execute(f"{rated} LIMIT 1", (guild_id,)).fetchone():
            raise Refused("no_ratings")
        return None
    player = _player_number(db, guild_id, user_id)
    if not db.execute(f"{rated} AND player = ?", (guild_id, player)).fetchone():
        raise Refused("no_rating")
    return player


def _player_number(db: sqlite3.Connection, guild_id: int, user_id: int) -> int | None:
    found = db.execute("SELECT id FROM players WHERE user_id = ? AND guild_id = ?", (user_id, guild_id)).fetchone()
    return int(found[0]) if found else None


def _add_to_log(db: sqlite3.Connection, by: Author, kind: ActionKind, **details: Any) -> int:
    """Returns the new entry's number. `details` are further columns of `admin_actions`."""
    numbering = "SELECT coalesce(max(number), 0) + 1 FROM admin_actions WHERE guild_id = ?"
    (number,) = db.execute(numbering, (by.guild_id,)).fetchone()
    db.execute(
        f"INSERT INTO admin_actions (guild_id, number, kind, made_at, made_by, {', '.join(details)})"
        f" VALUES (?, ?, ?, ?, ?{', ?' * len(details)})",
        (by.guild_id, number, kind, by.now, enrol(db, by.guild_id, by.user_id, by.name), *details.values()),
    )
    return int(number)

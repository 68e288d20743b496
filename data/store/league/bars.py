"""Who is barred from each server's tables and lists. A bar holds a keyed hash of the id, so it outlives erasure."""

import hmac
import secrets
import sqlite3
from collections.abc import Callable

from data.store.core.database import Database
from engine.table.seat import Person


class Bars:
    """Keeps the bars in memory, for tables to ask at every Join. `Moderation` keeps it up to date."""

    def __init__(self, database: Database) -> None:
        # Each is told the server, the user and the admin of a new bar.
        self.listeners: list[Callable[[int, int, Person], None]] = []
        self._database = database
        self._keys: dict[int, bytes] = {}
        self._hashes: dict[int, set[bytes]] = {}

    async def load(self) -> None:
        for guild_id, key, hashed in await self._database.read(
            "SELECT guild_id, key, user_hash FROM admin_actions JOIN bar_keys USING (guild_id)"
            " WHERE user_hash IS NOT NULL"
        ):
            self._keep(guild_id, key, hashed)

    def holds(self, guild_id: int, user_id: int) -> bool:
        hashes = self._hashes.get(guild_id)
        return hashes is not None and user_hash(self._keys[guild_id], user_id) in hashes

    def add(self, guild_id: int, key: bytes, user_id: int, by: Person) -> None:
        self._keep(guild_id, key, user_hash(key, user_id))
        for listener in self.listeners:
            listener(guild_id, user_id, by)

    def remove(self, guild_id: int, hashed: bytes) -> None:
        self._hashes.get(guild_id, set()).discard(hashed)

    def drop(self, guild_id: int) -> None:
        """Forget a server whose data has been purged."""
        self._keys.pop(guild_id, None)
        self._hashes.pop(guild_id, None)

    def _keep(self, guild_id: int, key: bytes, hashed: bytes) -> None:
        self._keys[guild_id] = key
        self._hashes.setdefault(guild_id, set()).add(hashed)


def user_hash(key: bytes, user_id: int) -> bytes:
    return hmac.digest(key, str(user_id).encode(), "sha256")


def key_for_new_bar(db: sqlite3.Connection, guild_id: int) -> bytes:
    db.execute("INSERT OR IGNORE INTO bar_keys VALUES (?, ?)", (guild_id, secrets.token_bytes(32)))
    return bytes(db.execute("SELECT key FROM bar_keys WHERE guild_id = ?", (guild_id,)).fetchone()[0])


def bar_on(db: sqlite3.Connection, guild_id: int, user_id: int) -> int | None:
    """Returns the number that the bar on this person has in the server's log, or None if they are not barred."""
    key = db.execute("SELECT key FROM bar_keys WHERE guild_id = ?", (guild_id,)).fetchone()
    if key is None:
        return None
    bar = db.execute("SELECT number FROM admin_actions WHERE user_hash = ?", (user_hash(key[0], user_id),)).fetchone()
    return int(bar[0]) if bar else None


def carry_over_bar(db: sqlite3.Connection, guild_id: int, user_id: int, player: int) -> None:
    """Give this row of `players` the bar on its person, which may date from before an erasure."""
    if number := bar_on(db, guild_id, user_id):
        db.execute("UPDATE admin_actions SET player = ? WHERE guild_id = ? AND number = ?", (player, guild_id, number))
        db.execute("UPDATE players SET barred = TRUE WHERE id = ?", (player,))

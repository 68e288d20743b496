"""Each server's settings, kept in memory because every answer needs its language."""

import asyncio
import sqlite3
from collections.abc import Callable
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.core.venues import has_app
from engine.options import Language, Options


class ServerSettings(Struct, frozen=True):
    language: Language | None = None  # None follows the bot's own
    time_zone: str = "UTC"
    options: Options = Options()  # what a new table starts with

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


DEFAULTS = ServerSettings()


class Servers:
    def __init__(self, database: Database, known: dict[int, ServerSettings], language: Language) -> None:
        self.default_language = language
        self._database = database
        self._known = known
        self._changing = asyncio.Lock()
        self.listeners: list[Callable[[int], None]] = []  # each is told of a server whose settings have changed

    @classmethod
    async def load(cls, database: Database, language: Language = "en") -> "Servers":
        rows = await database.read("SELECT guild_id, language, time_zone, options FROM servers")
        known = {
            guild_id: ServerSettings(language, time_zone, msgspec.json.decode(options, type=Options))
            for guild_id, language, time_zone, options in rows
        }
        return cls(database, known, language)

    def settings(self, guild_id: int | None) -> ServerSettings:
        return DEFAULTS if guild_id is None else self._known.get(guild_id, DEFAULTS)

    def language(self, guild_id: int | None) -> Language:
        return self.settings(guild_id).language or self.default_language

    async def change(self, guild_id: int, **changes: Any) -> None:
        async with self._changing:
            new = replace(self.settings(guild_id), **changes)
            await self._database.write(
                "INSERT INTO servers (guild_id, language, time_zone, options) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (guild_id) DO UPDATE SET"
                " language = excluded.language, time_zone = excluded.time_zone, options = excluded.options",
                (guild_id, new.language, new.zone.key, msgspec.json.encode(new.options)),
            )
            self._known[guild_id] = new
        for listener in self.listeners:
            listener(guild_id)

    async def note_joining(self, guild_id: int, now: float) -> bool:
        """Notes that the bot has been added, and returns whether that is news. Discord may repeat the event."""
        # A `removed_at` of 0 marks a purge that is under way, which is not cancelled.
        noting = (
            "INSERT INTO servers (guild_id, has_bot, played_at) VALUES (?, TRUE, ?) ON CONFLICT (guild_id)"
            " DO UPDATE SET has_bot = TRUE, removed_at = NULL WHERE coalesce(removed_at > 0, NOT has_bot) RETURNING 1"
        )
        return bool(await self._database.transact(lambda db: db.execute(noting, (guild_id, now)).fetchall()))

    def drop(self, guild_id: int) -> None:
        """Go back to the defaults for a server whose data has been purged."""
        self._known.pop(guild_id, None)


def register_server(db: sqlite3.Connection, guild_id: int, now: float) -> None:
    """Whatever stores something for a server calls this, so that the purge finds it."""
    db.execute(
        "INSERT INTO servers (guild_id, has_bot, played_at) VALUES (?, ?, ?)"
        " ON CONFLICT (guild_id) DO UPDATE SET played_at = excluded.played_at",
        (guild_id, has_app(guild_id), now),
    )

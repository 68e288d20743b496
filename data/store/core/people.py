"""Each person's own settings, kept in memory because every private screen needs them."""

import asyncio
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from data.language.voice import Voice
from data.store.core.database import Database
from engine.options import Language


class Preferences(Struct, frozen=True, omit_defaults=True, gc=False):
    language: Language | None = None  # None follows the table's, or the server's
    cards_as_words: bool = False
    hands_by_dm: bool = True
    pings: bool = True


DEFAULTS = Preferences()


class People:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._chosen: dict[int, Preferences] = {}
        self._changing = asyncio.Lock()
        self.listeners: list[Callable[[int], None]] = []  # each is told whose settings have changed

    async def load(self) -> None:
        decoder = msgspec.json.Decoder(Preferences)
        rows = await self._database.read("SELECT * FROM preferences")
        self._chosen = {user_id: decoder.decode(chosen) for user_id, chosen in rows}

    def __getitem__(self, user_id: int) -> Preferences:
        return self._chosen.get(user_id, DEFAULTS)

    def voice(self, user_id: int, otherwise: Language) -> Voice:
        """The voice for a screen that only this person sees. `otherwise` applies if they have chosen no language."""
        own = self[user_id]
        return Voice(own.language or otherwise, cards_as_words=own.cards_as_words)

    async def change(self, user_id: int, **changes: Any) -> None:
        async with self._changing:
            new = replace(self[user_id], **changes)
            if new == DEFAULTS:
                await self._database.write("DELETE FROM preferences WHERE user_id = ?", (user_id,))
                self._chosen.pop(user_id, None)
            else:
                await self._database.write(
                    "REPLACE INTO preferences VALUES (?, ?)", (user_id, msgspec.json.encode(new))
                )
                self._chosen[user_id] = new
        for listener in self.listeners:
            listener(user_id)

    def drop(self, user_id: int) -> None:
        """Go back to the defaults for someone who has been erased."""
        self._chosen.pop(user_id, None)


async def preferences_data(database: Database, user_id: int) -> dict[str, Any]:
    """Returns a person's settings for the export of their data."""
    rows = await database.read("SELECT chosen FROM preferences WHERE user_id = ?", (user_id,))
    return msgspec.structs.asdict(msgspec.json.decode(rows[0][0], type=Preferences) if rows else DEFAULTS)

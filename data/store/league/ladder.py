"""People's records against the computer."""

import sqlite3

from data.store.core.database import Database
from engine.ladder import LEVELS, LevelRecord


def record_game(db: sqlite3.Connection, user_id: int, game: LevelRecord) -> LevelRecord:
    """Adds a game to a person's record at its level, and returns that record."""
    row = db.execute(
        "INSERT INTO ladder (user_id, level, played, won) VALUES (?, ?, ?, ?) ON CONFLICT (user_id, level)"
        " DO UPDATE SET played = played + excluded.played, won = won + excluded.won RETURNING level, played, won",
        (user_id, game.level, game.played, game.won),
    )
    return LevelRecord(*row.fetchone())


async def ladder_of(database: Database, user_id: int) -> list[LevelRecord]:
    """Returns a person's record at each level that they have played, the weakest first."""
    rows = await database.read("SELECT level, played, won FROM ladder WHERE user_id = ?", (user_id,))
    return sorted((LevelRecord(*row) for row in rows), key=lambda record: LEVELS.index(record.level))

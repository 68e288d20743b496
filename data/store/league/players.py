"""The people who have a part in a server's results."""

import sqlite3

from data.store.league.bars import carry_over_bar


def enrol(db: sqlite3.Connection, guild_id: int, user_id: int, name: str) -> int:
    """Returns a person's number in `players`, and stores their newest name. Only this adds rows to that table."""
    values = name, user_id, guild_id
    renaming = "UPDATE players SET name = ? WHERE user_id = ? AND guild_id = ? RETURNING id"
    if known := db.execute(renaming, values).fetchone():
        return int(known[0])
    adding = "INSERT INTO players (name, user_id, guild_id) VALUES (?, ?, ?) RETURNING id"
    (player,) = db.execute(adding, values).fetchone()
    carry_over_bar(db, guild_id, user_id, player)
    return int(player)

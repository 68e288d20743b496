"""Everything that is kept about one person, for them to take away."""

import sqlite3
from datetime import UTC, datetime
from functools import partial
from typing import Any

import msgspec

from data.database import Database
from data.standings.queries import read

BATCH = 2000  # other queries get their turn between batches

_HISTORIES = {
    "deals": """
        SELECT deal AS position, match_id, number, CAST(channel_id AS TEXT) AS channel_id, finished_at,
            seat, points, suits, ranks, runs, grabs, wrong_grabs
        FROM deal_seats JOIN deals ON id = deal WHERE player = ? AND deal > ? ORDER BY deal""",
    "matches": """
        SELECT match AS position, match_id, finished_at, seat, points, place, forfeited, after AS rating
        FROM match_seats JOIN matches ON id = match LEFT JOIN rating_changes USING (player, match)
        WHERE player = ? AND match > ? ORDER BY match""",
}


async def personal_data(database: Database, user_id: int) -> bytes:
    """JSON, with nothing about anyone else. Ids are strings, as Discord writes them."""
    servers = []
    for guild_id, player, name in await database.reader.execute_fetchall(
        "SELECT guild_id, id, name FROM players WHERE user_id = ?", (user_id,)
    ):
        totals = await read(database, partial(_rows, "SELECT * FROM careers WHERE player = ?", (player,)))
        histories = {part: await _history(database, query, player) for part, query in _HISTORIES.items()}
        servers.append({"server_id": str(guild_id), "name": name, "totals": totals[0]} | histories)
    channels = await database.reader.execute_fetchall(
        "SELECT channel_id FROM dm_channels WHERE user_id = ?", (user_id,)
    )
    dm_channel = next((str(channel_id) for (channel_id,) in channels), None)
    return msgspec.json.encode({"user_id": str(user_id), "dm_channel_id": dm_channel, "servers": servers})


async def _history(database: Database, query: str, player: int) -> list[msgspec.Raw]:
    entries: list[msgspec.Raw] = []
    position = 0
    while rows := await read(database, partial(_rows, f"{query} LIMIT {BATCH}", (player, position))):
        for row in rows:
            position = row.pop("position")
            row["finished_at"] = datetime.fromtimestamp(round(row["finished_at"]), UTC)
            entries.append(msgspec.Raw(msgspec.json.encode(row)))
    return entries


def _rows(query: str, values: tuple[int, ...], db: sqlite3.Connection) -> list[dict[str, Any]]:
    cursor = db.execute(query, values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

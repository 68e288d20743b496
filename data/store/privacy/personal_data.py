"""Everything that is kept about one person, for them to take away."""

from datetime import UTC, datetime
from typing import Any

import msgspec

from data.store.core.database import Database
from data.store.core.people import preferences_data
from data.store.games.notified import notified_data
from data.store.league.erasures import recent_erasure
from data.store.league.ladder import ladder_of
from data.store.league.moderation_log import personal_actions
from data.store.league.roster import league_data
from data.store.league.stats import Career
from data.store.puzzle.attempts import attempts_data

BATCH = 500  # moves and other queries get their turn between batches


def _json_object(*columns: str, **expressions: str) -> str:
    """Returns the SQL for a JSON object that holds these columns and named expressions."""
    fields = {column: column for column in columns} | expressions
    return f"json_object({', '.join(f'{name!r}, {value}' for name, value in fields.items())})"


_WHEN = "strftime('%Y-%m-%dT%H:%M:%SZ', finished_at, 'unixepoch')"
_TOTALS = _json_object(*Career.__struct_fields__, rating="mu", rating_uncertainty="sigma")
_DEAL_COLUMNS = ("match_id", "number", "seat", "points", "suits", "ranks", "runs", "grabs", "wrong_grabs")
_DEAL = _json_object(
    *_DEAL_COLUMNS,
    channel_id="CAST(channel_id AS TEXT)",
    finished_at=_WHEN,
)
_MATCH = _json_object("match_id", "seat", "points", "place", "forfeited", rating="after", finished_at=_WHEN)
# Each query takes a player, the last id that has been read and a limit, and gives ids with their JSON.
_HISTORIES = {
    "deals": f"""SELECT deal, {_DEAL} FROM deal_seats JOIN deals ON id = deal
        WHERE player = ? AND deal > ? ORDER BY deal LIMIT ?""",
    "matches": f"""SELECT match, {_MATCH}
        FROM match_seats JOIN matches ON id = match LEFT JOIN rating_changes USING (player, match)
        WHERE player = ? AND match > ? ORDER BY match LIMIT ?""",
    "tournaments": f"""SELECT id, {_json_object("place", "score", "players", finished_at=_WHEN)}
        FROM tournament_places JOIN tournaments ON id = tournament WHERE player = ? AND id > ? ORDER BY id LIMIT ?""",
}


async def personal_data(database: Database, user_id: int) -> bytes:
    """Returns JSON that holds nothing about anyone else. Ids are strings, as Discord writes them."""
    channels = await database.read("SELECT channel_id FROM dm_channels WHERE user_id = ?", (user_id,))
    erasure = await database.query(lambda db: recent_erasure(db, user_id, now=0))
    return msgspec.json.encode(
        {
            "user_id": str(user_id),
            "dm_channel_id": str(channels[0][0]) if channels else None,
            "unrated_until": datetime.fromtimestamp(int(erasure.expires_at), UTC) if erasure else None,
            "notified": await notified_data(database, user_id),
            "daily_puzzles": await attempts_data(database, user_id),
            "settings": await preferences_data(database, user_id),
            "ladder": await ladder_of(database, user_id),
            "servers": await _servers(database, user_id),
            "moderation": await database.query(lambda db: personal_actions(db, user_id)),
        }
    )


async def _servers(database: Database, user_id: int) -> list[dict[str, Any]]:
    careers = f"SELECT guild_id, id, {_TOTALS} FROM players LEFT JOIN careers ON player = id WHERE user_id = ?"
    servers = []
    for guild_id, player, totals in await database.read(careers, (user_id,)):
        results = {part: await _history(database, query, player) for part, query in _HISTORIES.items()}
        league = await league_data(database, guild_id, player)
        servers.append({"server_id": str(guild_id), **msgspec.json.decode(totals), **league, "results": results})
    return servers


async def _history(database: Database, query: str, player: int) -> list[msgspec.Raw]:
    entries: list[msgspec.Raw] = []
    position = 0
    while rows := await database.read(query, (player, position, BATCH)):
        position = rows[-1][0]
        entries += [msgspec.Raw(entry) for _, entry in rows]
    return entries

"""The periods that standings are kept for, and the keys that they are stored under."""

import sqlite3
from datetime import datetime
from typing import Literal, TypeAlias
from zoneinfo import ZoneInfo

Period: TypeAlias = Literal["week", "month", "season", "all"]


def season_key(number: int) -> str:
    return f"season-{number}"


def open_season(db: sqlite3.Connection, guild_id: int) -> int:
    """Returns the number of the season that is being played, counting from 1."""
    query = "SELECT coalesce(max(number), 0) + 1 FROM closed_seasons WHERE guild_id = ?"
    return int(db.execute(query, (guild_id,)).fetchone()[0])


def period_keys(db: sqlite3.Connection, guild_id: int, moment: float) -> dict[Period, str]:
    """Returns the key of each period under way, such as `2027-W01`. Weeks start on Monday in the server's zone."""
    row = db.execute("SELECT time_zone FROM servers WHERE guild_id = ?", (guild_id,)).fetchone()
    local = datetime.fromtimestamp(moment, ZoneInfo(row[0] if row else "UTC"))
    return {
        "week": f"{local:%G-W%V}",
        "month": f"{local:%Y-%m}",
        "season": season_key(open_season(db, guild_id)),
        "all": "all",
    }

"""The spans of time that standings are kept for. Each has a key, such as `2027-W01` or `season-2`."""

import sqlite3
from datetime import datetime
from typing import Literal, TypeAlias
from zoneinfo import ZoneInfo

Period: TypeAlias = Literal["week", "month", "season", "all"]


def season_key(number: int) -> str:
    return f"season-{number}"


def open_season(db: sqlite3.Connection, guild_id: int) -> int:
    query = "SELECT coalesce(max(number), 0) + 1 FROM closed_seasons WHERE guild_id = ?"
    return int(db.execute(query, (guild_id,)).fetchone()[0])


def period_keys(db: sqlite3.Connection, guild_id: int, moment: float) -> dict[Period, str]:
    """The periods under way in a server. Weeks start on Monday, in the server's time zone."""
    (zone,) = db.execute("SELECT time_zone FROM servers WHERE guild_id = ?", (guild_id,)).fetchone() or ["UTC"]
    local = datetime.fromtimestamp(moment, ZoneInfo(zone))
    return {
        "week": f"{local:%G-W%V}",
        "month": f"{local:%Y-%m}",
        "season": season_key(open_season(db, guild_id)),
        "all": "all",
    }

"""What a server's players are called, and whether they are still its members.

Nothing here adds a player, so nothing here can bring back one who was erased.
"""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from data.store.core.database import Database

_PERSON = "guild_id = ? AND user_id = ?"


class Identity(NamedTuple):
    name: str  # the nickname or display name
    username: str


async def note_present(database: Database, guild_id: int, user_id: int, identity: Identity) -> bool:
    """Notes that a player is a member under these names. Returns False, and writes nothing, if that was known."""
    key = guild_id, user_id
    stored = await database.read(f"SELECT name, username, departed FROM players WHERE {_PERSON}", key)
    if not stored or stored[0] == (*identity, False):
        return False
    await database.write(
        f"UPDATE players SET name = ?, username = ?, departed = FALSE WHERE {_PERSON}", (*identity, *key)
    )
    return True


async def note_departed(database: Database, guild_id: int, user_id: int) -> None:
    await database.write(f"UPDATE players SET departed = TRUE WHERE {_PERSON}", (guild_id, user_id))


async def claim_check(database: Database, guild_id: int, user_id: int, now: float, interval: float) -> bool:
    """Returns whether Discord may be asked about this member now. If so, the next check must wait for `interval`."""
    sql = f"UPDATE players SET checked_at = ? WHERE {_PERSON} AND checked_at <= ?"
    return await database.transact(lambda db: db.execute(sql, (now, guild_id, user_id, now - interval)).rowcount > 0)


async def servers_of(database: Database, user_id: int) -> list[int]:
    return [
        guild_id for (guild_id,) in await database.read("SELECT guild_id FROM players WHERE user_id = ?", (user_id,))
    ]


async def league_data(database: Database, guild_id: int, player: int) -> dict[str, Any]:
    """Returns what a server's league keeps about a player, for the export of their data."""
    found = await database.read("SELECT username, departed, checked_at FROM players WHERE id = ?", (player,))
    username, departed, checked_at = found[0] if found else ("", False, 0)
    podiums = await database.read(
        "SELECT season, rank FROM podiums WHERE guild_id = ? AND player = ?", (guild_id, player)
    )
    roles = await database.read("SELECT role_id FROM role_holders WHERE player = ?", (player,))
    checked = f"{datetime.fromtimestamp(checked_at, UTC):%Y-%m-%dT%H:%M:%SZ}" if checked_at else None
    return {
        "username": username,
        "left_the_server": bool(departed),
        "membership_checked_at": checked,
        "podiums": [{"season": season, "place": rank} for season, rank in podiums],
        "champion_role_ids": [str(role_id) for (role_id,) in roles],
    }

"""Notes which servers have removed the bot, and purges those that have been gone for long enough."""

from data.store.core.database import Database
from data.store.league.erasures import drop_expired_erasures
from data.store.privacy.erasure import PURGING, erase_server
from data.store.privacy.scrub import scrub
from data.store.puzzle.attempts import erase_unattached
from engine.options import DAY

KEPT_DAYS = 30  # a server's data is kept this long after it has removed the bot
UNPLAYED_DAYS = 365  # and that of a place without the bot this long after its last game


async def note_membership(database: Database, present: set[int], now: float) -> None:
    """Start the count of days for each server that had the bot and lacks it, and cancel it for those that have it."""
    change = "UPDATE servers SET has_bot = TRUE, removed_at = ? WHERE guild_id = ? AND removed_at IS NOT ?"
    for guild_id, has_bot, removed_at in await database.read("SELECT guild_id, has_bot, removed_at FROM servers"):
        if guild_id in present and (removed_at is not None or not has_bot):
            await database.write(change, (None, guild_id, PURGING))
        elif guild_id not in present and has_bot and removed_at is None:
            await database.write(f"{change} AND has_bot", (now, guild_id, PURGING))


async def note_install_without_bot(database: Database, guild_id: int, now: float) -> None:
    """Notes a server that has the app but not the bot, so that it does not count as having removed the bot."""
    await database.write(
        "INSERT INTO servers (guild_id, has_bot, played_at) VALUES (?, FALSE, ?) ON CONFLICT (guild_id) DO UPDATE SET"
        " has_bot = FALSE, removed_at = NULL, played_at = iif(has_bot, excluded.played_at, played_at)"
        " WHERE removed_at IS NOT ?",
        (guild_id, now, PURGING),
    )


async def purge_overdue(database: Database, now: float) -> list[int]:
    """Delete everything of the servers whose time is up, and say which they were."""
    claim = (
        "UPDATE servers SET removed_at = ? WHERE removed_at <= ? OR (NOT has_bot AND played_at <= ?) RETURNING guild_id"
    )
    values = PURGING, now - KEPT_DAYS * DAY, now - UNPLAYED_DAYS * DAY
    rows = await database.transact(lambda db: db.execute(claim, values).fetchall())
    for (guild_id,) in rows:
        await erase_server(database, guild_id)
    if rows:
        await erase_unattached(database)
    if await drop_expired_erasures(database, now) or rows:
        await scrub(database)
    return [guild_id for (guild_id,) in rows]

"""Starting on a database that another application's token may have used."""

import logging

import discord

from cogs.transport.errors import is_passing
from data.store.core.application import newest_dm, record_application, recorded_application
from data.store.core.database import Database

log = logging.getLogger(__name__)


async def adopt_database(database: Database, client: discord.Client) -> None:
    """Forgets what was stored for another application. Call this before any table is restored.

    A bot cannot edit another bot's messages, or use its DM channels and tokens.
    """
    assert client.application_id
    recorded = await recorded_application(database)
    if recorded == client.application_id:
        return
    # Release 1.0.0 did not record its application, but one of its DM channels shows whether it was this one.
    dm = None if recorded else await newest_dm(database)
    is_same = dm is not None and await _is_own_dm(client, *dm)
    await record_application(database, client.application_id, owns_messages=is_same)
    if (recorded or dm) and not is_same:
        log.warning(
            "The database was last used with another application. Running games go on in new messages. "
            "Invite this one to each server, or that server's standings will be deleted."
        )


async def _is_own_dm(client: discord.Client, user_id: int, channel_id: int) -> bool:
    """A bot and a person have one DM channel, whose id never changes."""
    try:
        return (await client.create_dm(discord.Object(user_id))).id == channel_id
    except discord.HTTPException as error:
        if is_passing(error):
            raise
        return False  # a wrong no costs some new messages, whereas a wrong yes would stall games

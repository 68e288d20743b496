"""Starting on a database that another application's token may have used."""

import logging

import discord

from cogs.transport.errors import is_passing
from data.store.core.application import newest_dm, record_application, recorded_application
from data.store.core.database import Database

log = logging.getLogger(__name__)


async def adopt_database(database: Database, client: discord.Client) -> None:
    """Before any table is restored: a bot cannot edit another's messages, or use its DM channels and tokens."""
    assert client.application_id
    recorded = await recorded_application(database)
    if recorded == client.application_id:
        return
    dm = None if recorded else await newest_dm(database)
    same = dm is not None and await _is_own_dm(client, *dm)
    await record_application(database, client.application_id, owns_messages=same)
    if (recorded or dm) and not same:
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
        return False  # forgetting costs some new messages, and a wrong guess the other way would stall games

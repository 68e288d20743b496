"""A person's DM channel, which is opened once."""

from cogs.transport.budget import Urgency
from cogs.transport.transport import Transport
from data.store.games.tables import TableStore


async def open_dm(transport: Transport, store: TableStore, user_id: int, urgency: Urgency = Urgency.MUST_ACT) -> int:
    channel_id = await store.dm_channel(user_id)
    if channel_id is None:
        channel_id = await transport.rest.open_dm(user_id, urgency=urgency)
        transport.background.spawn(store.save_dm_channel(user_id, channel_id), "storing a DM channel")
    return channel_id

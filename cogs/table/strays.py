"""Looking for a table's messages that were posted although the request seemed to fail."""

import msgspec

from cogs.table.clicks import TableClick
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, is_passing
from cogs.transport.transport import Transport

SEARCHES = 4


async def latest_of_table(transport: Transport, channel_id: int, table_id: str) -> list[int]:
    """The ids of the channel's latest messages that have this table's buttons, earlier results aside."""
    for _ in range(SEARCHES):
        try:
            latest = await transport.rest.latest_messages(channel_id, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            if is_passing(error):
                continue
            break
        shown = {int(posted["id"]): msgspec.json.encode(posted.get("components")).decode() for posted in latest}
        own = f'"{TableClick(table_id).id}:'
        return [message_id for message_id, parts in shown.items() if own in parts and ":rematch:" not in parts]
    return []

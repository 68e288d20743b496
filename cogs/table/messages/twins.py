"""Removes twins: messages that were posted although the request seemed to fail, and that nothing keeps up to date."""

import msgspec

from cogs.table.clicks import Rematch, TableClick
from cogs.table.messages.board import BOARD
from cogs.table.messages.context import Context
from cogs.transport.budget import Urgency
from cogs.transport.channel import Place
from cogs.transport.errors import FAILURES, is_passing

SEARCHES = 4


def notice_own_message(context: Context, message_id: int) -> None:
    """An event or a click has shown a message with this table's buttons."""
    context.channel.sight(message_id)
    remove_twins(context)


def remove_twins(context: Context) -> None:
    channel, messages = context.channel, context.synced.values()
    for message_id in channel.strays(lambda: not all(synced.idle for synced in messages)):
        if BOARD in context.synced and not context.message_at(message_id):
            context.synced[BOARD].discard(Place(channel.id, message_id))
    if channel.doubtful and channel.reachable:
        channel.doubtful = False
        context.transport.background.spawn(_search_channel(context), context.live.name)


async def _search_channel(context: Context) -> None:
    """The event that would tell of a twin can be lost, or come after the table has closed."""
    table_id = context.table.id
    for _ in range(SEARCHES):
        try:
            latest = await context.transport.rest.latest_messages(context.channel.id, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            if is_passing(error):
                continue
            return
        for posted in latest:
            buttons = msgspec.json.encode(posted.get("components")).decode()
            is_earlier_result = f'"{Rematch(table_id).id}' in buttons
            if f'"{TableClick(table_id).id}:' in buttons and not is_earlier_result:
                notice_own_message(context, int(posted["id"]))
        return

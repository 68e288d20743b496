"""Adds the tables' commands, listeners and click handlers to the bot."""

from typing import TYPE_CHECKING

from cogs.screens.common import TABLE_CLICK
from cogs.tables.channel_events import ChannelEvents
from cogs.tables.clicks import on_click
from cogs.tables.move_commands import MoveCommands
from cogs.tables.table_commands import TableCommands, show_rules

if TYPE_CHECKING:
    from cogs.client import Dimnjak


async def setup(bot: "Dimnjak") -> None:
    for cog in (TableCommands(), MoveCommands(), ChannelEvents(bot)):
        await bot.add_cog(cog)
    bot.clicks |= {TABLE_CLICK: on_click, "rules": show_rules}

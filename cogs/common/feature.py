"""What each folder's `build` function hands back to `cogs/host/wiring.py`."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from discord.ext import commands

from cogs.transport.clicks import Handler


@dataclass(frozen=True, kw_only=True)
class Feature:
    """A feature that others build on returns a subclass, which adds the parts that they need."""

    cogs: Sequence[commands.Cog] = ()  # they hold its commands, and listen to the gateway
    click_handlers: Sequence[Handler] = ()  # each gets the clicks that its `click` parameter is annotated with
    loaders: Sequence[Callable[[], Awaitable[None]]] = ()  # awaited in order, before the first event

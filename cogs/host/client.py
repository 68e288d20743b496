"""discord.py's client, set up to do no more than Dimnjak needs."""

from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import discord
from discord import Interaction, app_commands
from discord.ext import commands

from cogs.transport.commands import described
from cogs.transport.internals import skip_own_screens, sweep_buckets_seldom

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
    add_reactions=True,
    read_message_history=True,
)


class Tree(app_commands.CommandTree[Any]):
    """Passes every command by the `Entrance`, whose two methods `wiring.py` sets here."""

    admit: Callable[[Interaction], Awaitable[bool]]
    apologise: Callable[[Interaction, BaseException], Awaitable[None]]

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        return await self.admit(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        await self.apologise(interaction, error.__cause__ or error)


class Client(commands.AutoShardedBot):
    tree: Tree

    def __init__(self, prepare: Callable[[], Awaitable[None]], proxy: str | None) -> None:
        """`prepare` is awaited once the application is known, and before any event."""
        self.trace = aiohttp.TraceConfig()  # listeners can be added until the login
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True, messages=True, guild_reactions=True, moderation=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
            proxy=proxy,
            http_trace=self.trace,
        )
        self._prepare = prepare
        skip_own_screens(self)
        sweep_buckets_seldom(self)
        self._group = app_commands.Group(name="dimnjak", description=described("command.dimnjak"))
        self.tree.add_command(self._group)

    @property
    def invite_url(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        # Discord refuses commands for a kind of install that the application has not switched on.
        if self.application and self.application.user_integration_config:
            self.tree.allowed_installs.user = self.tree.allowed_contexts.private_channel = True
        await self._prepare()
        self.dispatch("logged_in")  # `registration.py` listens for this.

    async def add_cog(self, cog: commands.Cog, /, **options: Any) -> None:
        await super().add_cog(cog, **options)
        for command in cog.get_app_commands():
            if command.extras.get("under_dimnjak"):
                self.tree.remove_command(command.name)
                self._group.add_command(command)
        for menu in getattr(cog, "context_menus", ()):  # discord.py's cogs cannot declare these
            self.tree.add_command(menu)

    def dispatch(self, event: str, /, *arguments: Any, **options: Any) -> None:
        if event != "socket_event_type":  # comes with every echo of an edit, and has no listener
            super().dispatch(event, *arguments, **options)

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no text commands to look for."""

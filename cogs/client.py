"""The bot: its parts, the way in for every interaction, and its one error handler."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from secrets import token_hex
from typing import Any, TypeAlias

import discord
from discord import app_commands
from discord.ext import commands

from cogs import answers, emojis, standings, tutorial
from cogs.answers import Interaction
from cogs.commands import described, register
from cogs.delivery.budget import Budget
from cogs.delivery.rest import FAILURES, Rest, describe
from cogs.gate import Gate
from cogs.runtime import Background, clock
from cogs.screens.markup import Faces, literal
from cogs.screens.parts import note
from cogs.shards import Shards
from cogs.tables import clicks
from cogs.tables import cogs as table_cogs
from cogs.tables.hall import Hall
from cogs.thinker import Thinker
from data.language.narration import explain
from data.language.voice import Voice
from data.store.database import Database, StorageError
from data.store.servers import Servers
from data.store.tables import TableStore
from engine.options import Language
from engine.refusal import Refused

log = logging.getLogger(__name__)

ClickHandler: TypeAlias = Callable[[Interaction, list[str]], Awaitable[None]]

FEATURES = (table_cogs, standings, tutorial)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    add_reactions=True,
    read_message_history=True,
)
DRAIN_SECONDS = 5


class Tree(app_commands.CommandTree["Dimnjak"]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        return await self.client.admit(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        await self.client.apologise(interaction, error.__cause__ or error)


class Dimnjak(commands.AutoShardedBot):
    servers: Servers
    rest: Rest
    budget: Budget

    def __init__(self, database: Database, language: Language = "en") -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True, guild_messages=True, guild_reactions=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
        )
        _skip_needless_parsing(self._connection.parsers)
        self.database = database
        self.language: Language = language
        self.store = TableStore(database)
        self.faces = Faces()
        self.background = Background()
        self.hall = Hall(self)
        self.gate = Gate(clicks.on_dropped, self.hall.pause_all)
        self.thinker = Thinker()
        self.clicks: dict[str, ClickHandler] = {}  # by the first field of a `custom_id`
        self.dimnjak = app_commands.Group(name="dimnjak", description=described("command.dimnjak"))
        self.stopping = False
        self.connections = Shards(lambda: self.shard_count or 1)
        self._chores: list[asyncio.Task[None]] = []

    def hears(self, guild_id: int) -> bool:
        return self.connections.hears(guild_id) and not self.stopping

    @property
    def invite_url(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    def voice(self, interaction: Interaction) -> Voice:
        """The language of the table, else of the server, else of the bot."""
        live = interaction.extras.get("table") or self.hall.by_channel.get(interaction.channel_id or 0)
        if live is None and interaction.guild_id is None:
            live = next(iter(self.hall.tables_of(interaction.user.id)), None)
        return Voice(live.table.language if live else self.server_language(interaction.guild_id))

    def server_language(self, guild_id: int | None) -> Language:
        return self.servers.settings(guild_id).language or self.language

    async def setup_hook(self) -> None:
        clock.start()
        self.rest, self.budget = Rest(self), Budget()
        self.servers = await Servers.load(self.database)
        await self.hall.restore()
        self.tree.add_command(self.dimnjak)
        for feature in FEATURES:
            await feature.setup(self)
        self._start_chore("register the commands", register)
        self._start_chore("upload the card emojis", emojis.provide)

    async def add_cog(self, cog: commands.Cog, /, **options: Any) -> None:
        await super().add_cog(cog, **options)
        for command in cog.get_app_commands():
            if command.extras.get("under_dimnjak"):
                self.tree.remove_command(command.name)
                self.dimnjak.add_command(command)

    async def close(self) -> None:
        """Stop the clocks, let the screens catch up, then disconnect."""
        if not self.stopping and hasattr(self, "rest"):
            self.stopping = True
            self.hall.pause_all()
            for chore in self._chores:
                chore.cancel()
            await self.background.drain(DRAIN_SECONDS)
            self.thinker.close()
            await self.rest.close()
        await super().close()

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no text commands to look for."""

    async def admit(self, interaction: Interaction) -> bool:
        self.background.adopt(asyncio.current_task())  # so that a clean stop waits for the answer
        return await self.gate.admit(interaction)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        try:
            if await self.admit(interaction):
                data: Any = interaction.data
                prefix, *fields = data["custom_id"].split(":")
                if prefix not in self.clicks:
                    raise Refused("stale")
                await self.clicks[prefix](interaction, fields + data.get("values", []))
        except Exception as error:
            await self.apologise(interaction, error)

    async def apologise(self, interaction: Interaction, error: BaseException) -> None:
        """Tell the player privately why nothing happened."""
        live = interaction.extras.get("table")
        where = live.name if live else f"channel {interaction.channel_id}"
        if isinstance(error, Refused):
            refusal = error
        elif isinstance(error, StorageError):
            log.error("%s: %s", where, error)
            refusal = Refused("storage")
        else:
            refusal = Refused("unexpected", reference=token_hex(4))
            log.error("Unexpected error %s in %s", refusal.details["reference"], where, exc_info=error)
        words = explain(self.voice(interaction), refusal, lambda typed: literal(typed, 200))
        await answers.tell_anyway(interaction, note(words))

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.connections.lose(shard_id)
        self.hall.doubt_taps(shard_id)

    async def on_shard_connect(self, shard_id: int) -> None:
        if (outage := self.connections.regain(shard_id)) is not None:
            self.hall.doubt_taps(shard_id)
            if outage:
                self.hall.pause_all(shard_id)
        self.hall.wake_gradually()

    on_shard_resumed = on_shard_ready = on_shard_connect

    def _start_chore(self, what: str, chore: Callable[["Dimnjak"], Awaitable[None]]) -> None:
        async def until_done() -> None:
            pause = 1
            while True:
                try:
                    return await chore(self)
                except (*FAILURES, StorageError) as error:
                    log.warning("Could not %s; trying again in %d s: %s", what, pause, describe(error))
                await asyncio.sleep(pause)
                pause = min(pause * 4, 3600)

        self._chores.append(self.background.spawn(until_done(), what))


def _skip_needless_parsing(parsers: dict[str, Callable[[Any], None]]) -> None:
    """Discord sends the bot's own screens back with every edit and click, and nothing here reads them."""
    parse_interaction = parsers["INTERACTION_CREATE"]

    def parse_without_components(event: dict[str, Any]) -> None:
        if "message" in event:
            event = event | {"message": event["message"] | {"components": []}}
        parse_interaction(event)

    parsers["INTERACTION_CREATE"] = parse_without_components
    parsers["MESSAGE_UPDATE"] = lambda _: None

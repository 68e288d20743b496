"""Giving Discord the application's commands and card emojis, unless it has them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from discord import Client, app_commands
from discord.ext import commands

from cogs.common.markup import CardFaces, emoji_name
from cogs.transport.budget import Urgency
from cogs.transport.commands import Translator
from cogs.transport.errors import FAILURES, describe
from cogs.transport.internals import Json, request_as_bot
from cogs.transport.rest import Rest
from data.store.games.tables import TableStore
from engine.cards import DECK, Card
from engine.live.background import Background
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")

COMPARED = (
    *("type", "name", "name_localizations", "description", "description_localizations", "options", "choices"),
    *("value", "required", "autocomplete", "min_value", "max_value", "min_length", "max_length"),
)


@dataclass(eq=False)
class Registration(commands.Cog):
    tree: app_commands.CommandTree[Any]
    store: TableStore
    rest: Rest
    faces: CardFaces

    def __post_init__(self) -> None:
        self.chores = Background()

    @commands.Cog.listener()
    async def on_logged_in(self) -> None:
        for what, chore in ("register the commands", self._register), ("upload the card emojis", self._upload):
            self.chores.spawn(_until_done(what, chore), what)

    async def cog_unload(self) -> None:
        await self.chores.drain(0)

    async def _register(self) -> None:
        tree, payload = self.tree, await wanted_commands(self.tree)
        fingerprint = sha256(msgspec.json.encode([tree.client.application_id, payload], order="sorted")).hexdigest()
        find_differences = partial(command_differences, tree.client, payload)
        if fingerprint == await self.store.fact("commands") and not await self._in_turn(find_differences):
            return
        await self._in_turn(tree.sync)
        await self.store.save_fact("commands", fingerprint)
        log.info("Registered the slash commands")

    async def _upload(self) -> None:
        """Cards stay text until all 52 are there."""
        ids = {emoji.name: emoji.id for emoji in await self._in_turn(self.tree.client.fetch_application_emojis)}
        for card in DECK:
            if (name := emoji_name(card)) not in ids:
                image = await asyncio.to_thread(_draw, card)
                upload = partial(self.tree.client.create_application_emoji, name=name, image=image)
                ids[name] = (await self._in_turn(upload)).id
        self.faces.use({card: ids[emoji_name(card)] for card in DECK})

    async def _in_turn(self, request: Callable[[], Awaitable[T]]) -> T:
        return await self.rest.in_turn(request, urgency=Urgency.BACKGROUND)


async def wanted_commands(tree: app_commands.CommandTree[Any]) -> list[Json]:
    await tree.set_translator(translator := Translator())
    return [await command.get_translated_payload(tree, translator) for command in tree.get_commands()]


async def command_differences(client: Client, wanted: list[Json]) -> dict[str, list[str]]:
    """The names of the commands that Discord does not hold as wanted, by what is wrong with them."""
    path = f"/applications/{client.application_id}/commands?with_localizations=true"
    held, ours = (
        {command["name"]: _comparable(command) for command in commands}
        for commands in (await request_as_bot(client, "GET", path, {}), wanted)
    )
    differences = {
        "missing": ours.keys() - held.keys(),
        "different": {name for name in ours.keys() & held.keys() if ours[name] != held[name]},
        "unknown": held.keys() - ours.keys(),
    }
    return {how: sorted(names) for how, names in differences.items() if names}


def _comparable(command: Json) -> Json:
    """Discord adds fields of its own, leaves out those that are empty or false, and makes a string of permissions."""
    given = {field: command.get(field) for field in COMPARED}
    return {
        field: list(map(_comparable, value)) if isinstance(value, list) else value
        for field, value in given.items()
        if value is not False and value not in (None, "", [], {})
    } | {"permissions": str(command.get("default_member_permissions"))}


async def _until_done(what: str, chore: Callable[[], Awaitable[None]]) -> None:
    pause = 1
    while True:
        try:
            return await chore()
        except (*FAILURES, StorageError) as error:
            log.warning("Could not %s; trying again in %d s: %s", what, pause, describe(error))
        await asyncio.sleep(pause)
        pause = min(pause * 4, 3600)


def _draw(card: Card) -> bytes:
    from data.pictures.cards import card_png  # Pillow is needed on the first start only

    return card_png(card)

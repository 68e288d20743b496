"""Gives Discord the application's commands and card emojis, unless it has them already."""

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
from data.store.core.application import record_commands, recorded_commands
from data.store.core.database import Database
from engine.cards import DECK, Card
from engine.live.background import Background
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")

LONGEST_PAUSE = 3600  # seconds between attempts
# These fields of a command, of an option or of a choice are compared with what Discord holds.
COMPARED = (
    *("type", "name", "name_localizations", "description", "description_localizations", "options", "choices"),
    *("value", "required", "autocomplete", "min_value", "max_value", "min_length", "max_length"),
)


@dataclass(eq=False)
class Registration(commands.Cog):
    tree: app_commands.CommandTree[Any]
    database: Database
    rest: Rest
    faces: CardFaces

    def __post_init__(self) -> None:
        self._jobs = Background()  # apart from the bot's other work, since a stop does not wait for these

    @commands.Cog.listener()
    async def on_logged_in(self) -> None:
        jobs = {"register the commands": self._register, "upload the card emojis": self._upload}
        for what, job in jobs.items():
            self._jobs.spawn(_until_done(what, job), what)

    async def cog_unload(self) -> None:
        await self._jobs.drain(0)

    async def _register(self) -> None:
        """The fingerprint shows any change of ours, and the comparison shows one that another program has made."""
        tree = self.tree
        payload = await wanted_commands(tree)
        fingerprint = sha256(msgspec.json.encode([tree.client.application_id, payload], order="sorted")).hexdigest()
        find_differences = partial(command_differences, tree.client, payload)
        if fingerprint == await recorded_commands(self.database) and not await self._in_turn(find_differences):
            return
        await self._in_turn(tree.sync)
        await record_commands(self.database, fingerprint)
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
    translator = Translator()
    await tree.set_translator(translator)
    return [await command.get_translated_payload(tree, translator) for command in tree.get_commands()]


async def command_differences(client: Client, wanted: list[Json]) -> dict[str, list[str]]:
    """Lists the names of the commands that Discord does not hold as wanted, under what is wrong with them."""
    path = f"/applications/{client.application_id}/commands?with_localizations=true"
    held = {command["name"]: _comparable(command) for command in await request_as_bot(client, "GET", path, {})}
    ours = {command["name"]: _comparable(command) for command in wanted}
    differences = {
        "missing": ours.keys() - held.keys(),
        "different": {name for name in ours.keys() & held.keys() if ours[name] != held[name]},
        "unknown": held.keys() - ours.keys(),
    }
    return {how: sorted(names) for how, names in differences.items() if names}


def _comparable(command: Json) -> Json:
    """Discord adds fields of its own, leaves out those that are empty or false, and makes a string of permissions."""
    kept: Json = {"permissions": str(command.get("default_member_permissions"))}
    for field in COMPARED:
        value = command.get(field)
        if value is not False and value not in (None, "", [], {}):  # a limit of 0 is kept
            kept[field] = [_comparable(each) for each in value] if isinstance(value, list) else value
    return kept


async def _until_done(what: str, job: Callable[[], Awaitable[None]]) -> None:
    pause = 1
    while True:
        try:
            return await job()
        except (*FAILURES, StorageError) as error:
            log.warning("Could not %s; trying again in %d s: %s", what, pause, describe(error))
        await asyncio.sleep(pause)
        pause = min(pause * 4, LONGEST_PAUSE)


def _draw(card: Card) -> bytes:
    from data.pictures.cards import card_png  # Pillow is needed on the first start only

    return card_png(card)

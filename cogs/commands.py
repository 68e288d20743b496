"""Declaring slash commands in every language, and registering them with Discord."""

import logging
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

import discord
import msgspec
from discord import app_commands

from data.language.voice import ENGLISH, Voice, languages

if TYPE_CHECKING:
    from cogs.client import Dimnjak

log = logging.getLogger(__name__)

T = TypeVar("T")
UNDER_DIMNJAK = {"under_dimnjak": True}  # as a command's `extras`, makes it `/dimnjak <name>`


def described(key: str) -> app_commands.locale_str:
    """The English text with this key, which `Translator` translates."""
    return app_commands.locale_str(Voice(ENGLISH)(key), key=key)


def describe_options(*names: str) -> Callable[[T], T]:
    """Describe each of a command's options with the text `option.<name>`."""
    return app_commands.describe(**{name: described(f"option.{name}") for name in names})


def choices(prefix: str, values: Iterable[str]) -> list[app_commands.Choice[str]]:
    """An option's fixed choices, each named by the text `<prefix>.<value>`."""
    return [app_commands.Choice(name=described(f"{prefix}.{value}"), value=value) for value in values]


class Translator(app_commands.Translator):
    """Each catalogue names the Discord locales that it serves."""

    async def translate(self, string: app_commands.locale_str, locale: discord.Locale, context: Any) -> str | None:
        key = string.extras.get("key")
        voices = (say for say in map(Voice, languages()) if locale.value in say("language.discord_locales").split())
        say = next(voices, Voice(ENGLISH))
        return say(key) if key and say.language != ENGLISH else None


async def register(bot: "Dimnjak") -> None:
    """Send the commands to Discord, unless it has these very ones."""
    translator = Translator()
    await bot.tree.set_translator(translator)
    commands = bot.tree.get_commands()
    payload = [await command.get_translated_payload(bot.tree, translator) for command in commands]
    fingerprint = sha256(msgspec.json.encode([bot.application_id, payload], order="sorted")).hexdigest()
    if fingerprint == await bot.store.fact("commands"):
        registered = {command.name for command in await bot.tree.fetch_commands()}
        if registered == {command.name for command in commands}:
            return
    await bot.tree.sync()
    await bot.store.save_fact("commands", fingerprint)
    log.info("Registered the slash commands")

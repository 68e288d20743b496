"""Declaring slash commands in every language."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import discord
from discord import app_commands

from data.language.voice import ENGLISH, Voice, languages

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

    def __init__(self) -> None:
        # discord.py asks for every text in each of Discord's locales. Of two catalogues for one, the first serves it.
        voices = map(Voice, reversed(languages()))
        self._voices = {locale: say for say in voices for locale in say("language.discord_locales").split()}

    async def translate(self, string: app_commands.locale_str, locale: discord.Locale, context: Any) -> str | None:
        key, say = string.extras.get("key"), self._voices.get(locale.value)
        return say(key) if key and say and say.language != ENGLISH else None

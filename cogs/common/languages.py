"""Choosing the language that someone is answered in."""

from collections.abc import Callable
from typing import Protocol

from discord import Interaction, app_commands

from cogs.transport.parts import MAX_CHOICES, MAX_ROW, Part, button, menu, row
from data.language.voice import Voice, language_names
from engine.options import Language

LANGUAGE_CHOICES = [app_commands.Choice(name=name, value=code) for code, name in language_names().items()][:MAX_CHOICES]


class VoiceFor(Protocol):
    def __call__(self, interaction: Interaction, usual: Language | None = None) -> Voice:
        """The voice for a screen that only the caller sees. `usual` applies if they have chosen no language."""


def language_rows(
    current: Language, id_for: Callable[[Language], str], beside: Part | None = None
) -> list[Part | None]:
    """Offers each other language as a button, or all in a menu if they would not fit one row.

    The menu's id is `id_for("")`, to which the router adds the choice.
    """
    names = language_names()
    if len(names) > MAX_ROW:
        return [row(beside), row(menu(id_for(""), names.items(), names[current], current))]
    return [row(beside, *(button(name, id_for(code)) for code, name in names.items() if code != current))]

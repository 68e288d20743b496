"""What features ask about where an interaction came from."""

from collections.abc import Callable
from typing import TypeAlias

from discord import Interaction

from data.language.voice import Voice
from engine.refusal import Refused

VoiceFor: TypeAlias = Callable[[Interaction], Voice]


def server_of(interaction: Interaction) -> int:
    if interaction.guild_id is None:
        raise Refused("server_only")
    return interaction.guild_id

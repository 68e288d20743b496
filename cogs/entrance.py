"""The way in for every interaction, and the one error handler."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from secrets import token_hex

from discord import Interaction, InteractionType
from discord.ext import commands

from cogs.common.feature import VoiceFor
from cogs.common.markup import literal
from cogs.transport.clicks import Router
from cogs.transport.gate import Gate
from cogs.transport.parts import note
from cogs.transport.synced import Transport
from data.language.narration import explain
from engine.live.services import StorageError
from engine.refusal import Refused

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Entrance(commands.Cog):
    router: Router
    transport: Transport
    voice: VoiceFor
    where: Callable[[Interaction], str]
    on_dropped: Callable[[Interaction], None]
    on_clock_set: Callable[[], None]

    def __post_init__(self) -> None:
        self.gate = Gate(self.transport.clock, self._turn_away, self.on_clock_set)

    async def admit(self, interaction: Interaction) -> bool:
        self.transport.background.adopt(asyncio.current_task())  # so that a clean stop waits for the answer
        return await self.gate.admit(interaction)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        try:
            if self.router.owns(interaction) and await self.admit(interaction):
                await self.router.route(interaction)
        except Exception as error:
            await self.apologise(interaction, error)

    async def _turn_away(self, interaction: Interaction, refusal: Refused) -> bool:
        """Whether Discord took the answer."""
        self.on_dropped(interaction)
        if interaction.type is InteractionType.autocomplete:
            return bool(await self.transport.answers.suggest(interaction, ()))
        return bool(await self.transport.answers.tell(interaction, note(explain(self.voice(interaction), refusal))))

    async def apologise(self, interaction: Interaction, error: BaseException) -> None:
        """Tell the player privately why nothing happened."""
        if isinstance(error, Refused):
            refusal = error
        elif isinstance(error, StorageError):
            log.error("%s: %s", self.where(interaction), error)
            refusal = Refused("storage")
        else:
            refusal = Refused("unexpected", reference=token_hex(4))
            log.error(
                "Unexpected error %s in %s", refusal.details["reference"], self.where(interaction), exc_info=error
            )
        words = explain(self.voice(interaction), refusal, lambda typed: literal(typed, 200))
        await self.transport.answers.tell(interaction, note(words))

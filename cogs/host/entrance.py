"""The way in for every interaction, and the one error handler."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from secrets import token_hex

from discord import Interaction, InteractionType
from discord.ext import commands

from cogs.common.languages import VoiceFor
from cogs.common.markup import literal
from cogs.transport.clicks import Router
from cogs.transport.parts import note
from cogs.transport.transport import Transport
from data.language.narration import explain
from engine.live.clock import Allowance
from engine.live.errors import StorageError
from engine.refusal import Refused

log = logging.getLogger(__name__)

ANSWER_SECONDS = 3  # Discord takes no answer after this
FLOOD_LIMIT, FLOOD_SECONDS = 30, 5  # so many interactions of one person within so many seconds
REMEMBERED = 10_000  # ids of interactions, by which a repeat is known


@dataclass(eq=False)
class Entrance(commands.Cog):
    router: Router
    transport: Transport
    flood: Allowance  # how many interactions each person may make
    voice: VoiceFor
    where: Callable[[Interaction], str]  # names the table or the channel, for the log
    on_clock_set: Callable[[float], None]  # It is told by how many seconds Discord's clock has corrected the bot's.

    def __post_init__(self) -> None:
        self.closed = False  # is set when the bot is stopping
        self._seen: set[int] = set()
        self._seen_earlier: set[int] = set()  # the last full set, so that no id is forgotten right after it came

    async def admit(self, interaction: Interaction) -> bool:
        """Returns whether to handle an interaction, which it is not if it is a repeat, too old or part of a flood."""
        self.transport.background.adopt(asyncio.current_task())  # so that a clean stop waits for the answer
        if self.transport.rest.ban.seconds_left:
            return False  # No answer can be sent while Discord bans this host.
        if self._is_repeat(interaction.id) or not await self._is_fresh(interaction):
            return False
        if not self.closed and self.flood.take(interaction.user.id):
            return True
        await self._turn_away(interaction, Refused("restarting" if self.closed else "flood"))
        return False

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Handles buttons and menus. Commands go through discord.py's tree, which calls `admit` and `apologise`."""
        try:
            if self.router.owns(interaction) and await self.admit(interaction):
                await self.router.route(interaction)
        except Exception as error:
            await self.apologise(interaction, error)

    async def _is_fresh(self, interaction: Interaction) -> bool:
        """Returns whether there is still time to answer. On the way, it sets the bot's clock by Discord's."""
        clock = self.transport.clock
        offset = interaction.created_at.timestamp() - clock.steady()
        # Nothing arrives before it is sent, so the fastest arrival is the best measure of Discord's clock.
        clock.discords_offset = max(clock.discords_offset, offset)
        fresh = clock.discords_offset - offset <= ANSWER_SECONDS
        if not fresh and await self._turn_away(interaction, Refused("too_old")):
            clock.discords_offset = offset  # Discord took the answer, so it is this machine's clock that is off
        if jump := clock.correct():
            self.on_clock_set(jump)
        return fresh

    def _is_repeat(self, interaction_id: int) -> bool:
        if interaction_id in self._seen or interaction_id in self._seen_earlier:
            return True
        if len(self._seen) >= REMEMBERED:
            self._seen_earlier, self._seen = self._seen, set()
        self._seen.add(interaction_id)
        return False

    async def _turn_away(self, interaction: Interaction, refusal: Refused) -> bool:
        """Says why the interaction is not handled, and returns whether Discord took that answer."""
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
        await self.transport.answers.deliver(interaction, note(words))

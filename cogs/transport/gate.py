"""What an interaction must pass before it is acted on: not a repeat, not too old, not part of a flood."""

from collections.abc import Awaitable, Callable

from discord import Interaction

from cogs.transport.clock import SteadyClock
from engine.live.clock import Allowance
from engine.refusal import Refused

ANSWER_SECONDS = 3
FLOOD_LIMIT, FLOOD_SECONDS = 30, 5
REMEMBERED = 10_000


class Gate:
    def __init__(
        self,
        clock: SteadyClock,
        refuse: Callable[[Interaction, Refused], Awaitable[bool]],
        on_clock_set: Callable[[], None],
    ) -> None:
        """`refuse` answers with the reason, and says whether Discord took that."""
        self.flood = Allowance(clock, FLOOD_LIMIT, FLOOD_SECONDS)
        self.closed = False
        self._clock, self._refuse, self._on_clock_set = clock, refuse, on_clock_set
        self._seen: set[int] = set()
        self._seen_earlier: set[int] = set()

    async def admit(self, interaction: Interaction) -> bool:
        if self._is_repeat(interaction.id) or not await self._is_fresh(interaction):
            return False
        if not self.closed and self.flood.take(interaction.user.id):
            return True
        await self._refuse(interaction, Refused("restarting" if self.closed else "flood"))
        return False

    async def _is_fresh(self, interaction: Interaction) -> bool:
        clock = self._clock
        offset = interaction.created_at.timestamp() - clock.steady()
        # Nothing arrives before it is sent, so the fastest arrival is the best measure of Discord's clock.
        clock.discords_offset = max(clock.discords_offset, offset)
        fresh = clock.discords_offset - offset <= ANSWER_SECONDS
        if not fresh and await self._refuse(interaction, Refused("too_old")):
            clock.discords_offset = offset  # Discord took the answer, so it is this machine's clock that is off
        if clock.correct():
            self._on_clock_set()
        return fresh

    def _is_repeat(self, interaction_id: int) -> bool:
        if interaction_id in self._seen or interaction_id in self._seen_earlier:
            return True
        if len(self._seen) >= REMEMBERED:
            self._seen_earlier, self._seen = self._seen, set()
        self._seen.add(interaction_id)
        return False

"""What an interaction must pass before it is acted on: not a repeat, not too old, not part of a flood."""

import time
from collections import Counter
from collections.abc import Callable

import discord

from cogs import answers
from cogs.answers import Interaction
from cogs.runtime import clock
from cogs.screens.parts import note

ANSWER_SECONDS = 3
FLOOD_LIMIT, FLOOD_SECONDS = 30, 5
REMEMBERED = 10_000


class Allowance:
    """So many times for each person in each period."""

    def __init__(self, limit: int, seconds: float) -> None:
        self._limit, self._seconds = limit, seconds
        self._used: Counter[int] = Counter()
        self._since = 0.0

    def take(self, user_id: int) -> bool:
        if abs(time.monotonic() - self._since) >= self._seconds:
            self._used.clear()
            self._since = time.monotonic()
        self._used[user_id] += 1
        return self._used[user_id] <= self._limit


class Gate:
    def __init__(self, on_dropped: Callable[[Interaction], None], on_clock_set: Callable[[], None]) -> None:
        self._on_dropped, self._on_clock_set = on_dropped, on_clock_set
        self.flood = Allowance(FLOOD_LIMIT, FLOOD_SECONDS)
        self._seen: set[int] = set()
        self._seen_earlier: set[int] = set()

    async def admit(self, interaction: Interaction) -> bool:
        """Whoever is turned away has been told why, if they can still be reached."""
        if self._is_repeat(interaction.id):
            return False
        if interaction.client.stopping:
            await self._turn_away(interaction, "restarting")
            return False
        offset = clock.offset_of(interaction.created_at.timestamp())
        fresh = clock.age(offset) <= ANSWER_SECONDS
        if not fresh and await self._turn_away(interaction, "too_old"):
            clock.trust(offset)  # Discord took the answer, so it is this machine's clock that is off
        if clock.correct():
            self._on_clock_set()
        if not fresh:
            return False
        if not self.flood.take(interaction.user.id):
            await self._turn_away(interaction, "flood")
            return False
        return True

    def _is_repeat(self, interaction_id: int) -> bool:
        if interaction_id in self._seen or interaction_id in self._seen_earlier:
            return True
        if len(self._seen) >= REMEMBERED:
            self._seen_earlier, self._seen = self._seen, set()
        self._seen.add(interaction_id)
        return False

    async def _turn_away(self, interaction: Interaction, code: str) -> bool:
        self._on_dropped(interaction)
        if interaction.type is discord.InteractionType.autocomplete:
            await answers.suggest(interaction, ())
            return False
        say = interaction.client.voice(interaction)
        return bool(await answers.tell(interaction, note(say(f"refused.{code}"))))

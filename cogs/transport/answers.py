"""Answering an interaction with a screen. A failure to reach Discord is logged, never raised."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from discord import Interaction
from discord import InteractionResponseType as Kind

from cogs.transport.errors import FAILURES, ErrorCode, code_of, describe, is_passing
from cogs.transport.internals import Json, mark_answered
from cogs.transport.parts import Screen, drop_files
from cogs.transport.rest import EPHEMERAL, Rest, message_with_files

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.02, 0.1, 0.3, 0.6)  # all within the 3 s that an answer has
_ORIGINAL = "/messages/@original"


class Answers:
    def __init__(self, rest: Rest) -> None:
        self._rest = rest
        self.listeners: list[Callable[[Interaction], None]] = []  # told of each answer whose token can now be used

    async def tell(self, interaction: Interaction, screen: Screen, *, public: bool = False) -> int | None:
        """A new message, as the answer or after it. Returns its id: 0 if that got lost, and None if it did."""
        later = ("POST", "") if interaction.response.is_done() else None
        sent = await self._show(interaction, later or Kind.channel_message, screen, 0 if public else EPHEMERAL)
        return int(sent.get("resource", {}).get("message", sent).get("id", 0)) if isinstance(sent, dict) else None

    async def update(self, interaction: Interaction, screen: Screen) -> bool:
        """Change the message that was clicked, or the answer that was already given or promised."""
        later = ("PATCH", _ORIGINAL) if interaction.response.is_done() else None
        sent = await self._show(interaction, later or Kind.message_update, screen)
        if (
            sent == ErrorCode.UNKNOWN_MESSAGE and not later
        ):  # it was deleted under the finger, which is no reason for an error
            await self._respond(interaction, Kind.deferred_message_update, {})
        return isinstance(sent, dict)

    async def deliver(self, interaction: Interaction, screen: Screen) -> None:
        """A private message: the one that `defer` has promised, or else a new one."""
        is_promised = interaction.response.type is Kind.deferred_channel_message
        await (self.update if is_promised else self.tell)(interaction, screen)

    async def acknowledge(self, interaction: Interaction) -> bool:
        """Answer a click and leave its message as it is."""
        done = interaction.response.is_done()
        return done or isinstance(await self._respond(interaction, Kind.deferred_message_update, {}), dict)

    async def suggest(self, interaction: Interaction, choices: Iterable[tuple[str, str]]) -> list[Any]:
        """Answer an autocomplete with (name, value) pairs. Returns what is left for discord.py to send."""
        data = {"choices": [{"name": name, "value": value} for name, value in choices][:25]}
        await self._respond(interaction, Kind.autocomplete_result, data)
        return []

    async def defer(self, interaction: Interaction) -> None:
        """Promise a private message for work that may take over 3 s. `update` delivers it."""
        await self._respond(interaction, Kind.deferred_channel_message, {"flags": EPHEMERAL})

    async def delete(self, interaction: Interaction) -> None:
        """The message of a click that has been acknowledged."""
        await self._by_token(interaction, "DELETE", _ORIGINAL, None)

    async def _show(
        self, interaction: Interaction, way: Kind | tuple[str, str], screen: Screen, flags: int = 0
    ) -> Json | int:
        body = message_with_files(screen, flags)
        if isinstance(way, Kind):
            sent = await self._respond(interaction, way, body, screen)
        else:
            sent = await self._by_token(interaction, *way, body, screen)
        if screen.files and isinstance(sent, int):
            return await self._show(interaction, way, drop_files(screen), flags)
        return sent

    async def _by_token(
        self, interaction: Interaction, method: str, path: str, body: Json | None, screen: Screen | None = None
    ) -> Json | int:
        token, channel_id = interaction.token, interaction.channel_id or 0
        return await _persist(interaction, lambda: self._rest.by_token(method, token, channel_id, path, body, screen))

    async def _respond(
        self, interaction: Interaction, kind: Kind, data: Json, screen: Screen | None = None
    ) -> Json | int:
        mark_answered(interaction, kind)
        body = {"type": kind.value, "data": data}
        sent = await _persist(interaction, lambda: self._rest.callback(interaction, body, screen))
        if isinstance(sent, dict) and kind not in (Kind.autocomplete_result, Kind.deferred_channel_message):
            for listener in self.listeners:
                listener(interaction)
        return sent


async def _persist(interaction: Interaction, request: Callable[[], Awaitable[Any]]) -> Json | int:
    """Discord's reply, or the code of its refusal."""
    pauses = iter(RETRY_PAUSES)
    while True:
        try:
            return await request() or {}
        except FAILURES as error:
            if code_of(error) == ErrorCode.ALREADY_ANSWERED:
                return {}  # an attempt that seemed to fail did arrive
            if not is_passing(error) or isinstance(error, TimeoutError) or not (pause := next(pauses, 0)):
                log.warning("An answer in channel %s did not get through: %s", interaction.channel_id, describe(error))
                return code_of(error)
        await asyncio.sleep(pause)

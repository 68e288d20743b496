"""Answering an interaction with a screen. A failure to reach Discord is logged, never raised."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from discord import Interaction
from discord import InteractionResponseType as Kind

from cogs.transport.internals import Json, mark_answered
from cogs.transport.parts import Screen
from cogs.transport.rest import EPHEMERAL, FAILURES, UNKNOWN_MESSAGE, Rest, code_of, describe, is_passing, message

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.02, 0.1, 0.3, 0.6)  # all within the 3 s that an answer has
ALREADY_ANSWERED = 40060


class Answers:
    def __init__(self, rest: Rest) -> None:
        self._rest = rest

    async def tell(self, interaction: Interaction, screen: Screen, *, public: bool = False) -> int | None:
        """A new message, as the answer or after it. Returns its id: 0 if that got lost, and None if it did."""
        body = _with_files(screen, 0 if public else EPHEMERAL)
        if interaction.response.is_done():
            sent = await _persist(interaction, lambda: self._rest.by_token("POST", interaction.token, "", body, screen))
        else:
            sent = await self._respond(interaction, Kind.channel_message, body, screen)
        return int(sent.get("resource", {}).get("message", sent).get("id", 0)) if isinstance(sent, dict) else None

    async def update(self, interaction: Interaction, screen: Screen) -> bool:
        """Answer a click by changing the message that was clicked."""
        sent = await self._respond(interaction, Kind.message_update, _with_files(screen), screen)
        if sent == UNKNOWN_MESSAGE:
            await self.acknowledge(interaction)  # it was deleted under the finger, which is no reason to show an error
        return isinstance(sent, dict)

    async def acknowledge(self, interaction: Interaction) -> bool:
        """Answer a click and leave its message as it is. `finish` can change it later."""
        return isinstance(await self._respond(interaction, Kind.deferred_message_update, {}), dict)

    async def suggest(self, interaction: Interaction, choices: Iterable[tuple[str, str]]) -> list[Any]:
        """Answer an autocomplete with (name, value) pairs. Returns what is left for discord.py to send."""
        data = {"choices": [{"name": name, "value": value} for name, value in choices][:25]}
        await self._respond(interaction, Kind.autocomplete_result, data)
        return []

    async def defer(self, interaction: Interaction) -> None:
        """Promise a private message for work that may take over 3 s. `finish` delivers it."""
        await self._respond(interaction, Kind.deferred_channel_message, {"flags": EPHEMERAL})

    async def finish(self, interaction: Interaction, screen: Screen) -> None:
        """Replace the answer that was already given or promised."""
        path, body = "/messages/@original", _with_files(screen)
        await _persist(interaction, lambda: self._rest.by_token("PATCH", interaction.token, path, body, screen))

    async def _respond(
        self, interaction: Interaction, kind: Kind, data: Json, screen: Screen | None = None
    ) -> Json | int:
        mark_answered(interaction, kind)
        body = {"type": kind.value, "data": data}
        return await _persist(interaction, lambda: self._rest.callback(interaction, body, screen))


def _with_files(screen: Screen, flags: int = 0) -> Json:
    attachments = [{"id": index, "filename": name} for index, (name, _) in enumerate(screen.files)]
    return message(screen, flags) | {"attachments": attachments}


async def _persist(interaction: Interaction, request: Callable[[], Awaitable[Any]]) -> Json | int:
    """Discord's reply, or the code of its refusal."""
    pauses = iter(RETRY_PAUSES)
    while True:
        try:
            return await request() or {}
        except FAILURES as error:
            if code_of(error) == ALREADY_ANSWERED:
                return {}  # an attempt that seemed to fail did arrive
            if not is_passing(error) or isinstance(error, TimeoutError) or not (pause := next(pauses, 0)):
                log.warning("An answer in channel %s did not get through: %s", interaction.channel_id, describe(error))
                return code_of(error)
        await asyncio.sleep(pause)

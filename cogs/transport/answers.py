"""Answering an interaction with a screen. A failure to reach Discord is logged, never raised."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

import aiohttp
from discord import Interaction
from discord import InteractionResponseType as Kind
from msgspec import Struct

from cogs.transport.errors import FAILURES, ErrorCode, code_of, describe, is_passing, may_have_arrived
from cogs.transport.internals import Json, mark_answered
from cogs.transport.parts import MAX_CHOICES, Screen, drop_files, note
from cogs.transport.rest import EPHEMERAL, Rest, message_with_files
from data.language.voice import Voice

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.02, 0.1, 0.3, 0.6)  # all within the 3 s that an answer has
_ORIGINAL = "/messages/@original"


class Outcome(Struct, frozen=True):
    """What became of a request."""

    arrived: bool
    message_id: int = 0  # of a new message, unless the reply that held it got lost
    code: int = 0  # of Discord's refusal
    is_in_doubt: bool = False  # it is not known to have arrived, but an attempt that seemed to fail may have

    @property
    def is_blocked(self) -> bool:
        return self.code == ErrorCode.BLOCKED_BY_AUTOMOD


class Answers:
    """If a server's AutoMod blocks a screen, the person is told so privately."""

    def __init__(self, rest: Rest) -> None:
        self._rest = rest
        self.listeners: list[Callable[[Interaction], None]] = []  # told of each answer whose token can now be used
        self.voice: Callable[[Interaction], Voice] = lambda _: Voice("en")  # the wiring puts the person's own here

    async def tell(self, interaction: Interaction, screen: Screen, *, public: bool = False) -> int | None:
        """Like `post`. Returns the message's id, 0 if only the id got lost, and None if the message did."""
        outcome = await self.post(interaction, screen, public=public)
        return outcome.message_id if outcome.arrived else None

    async def update(self, interaction: Interaction, screen: Screen) -> bool:
        """Like `edit`. Returns whether the screen arrived."""
        outcome = await self.edit(interaction, screen)
        return outcome.arrived

    async def post(self, interaction: Interaction, screen: Screen, *, public: bool) -> Outcome:
        """Sends a new message, as the answer or after it."""
        outcome = await self._post(interaction, screen, 0 if public else EPHEMERAL)
        if outcome.is_blocked:
            await self._explain_block(interaction)
        return outcome

    async def edit(self, interaction: Interaction, screen: Screen) -> Outcome:
        """Changes the message that was clicked, or the answer that was already given or promised."""
        if interaction.response.is_done():
            outcome = await _send_screen(partial(self._by_token, interaction, "PATCH", _ORIGINAL), screen)
        else:
            outcome = await _send_screen(partial(self._respond, interaction, Kind.message_update), screen)
            if outcome.code == ErrorCode.UNKNOWN_MESSAGE or outcome.is_blocked:
                # Without an answer the person would read "This interaction failed", though their press has counted.
                await self._respond(interaction, Kind.deferred_message_update, {})
        if outcome.is_blocked:
            await self._explain_block(interaction)
        return outcome

    async def deliver(self, interaction: Interaction, screen: Screen) -> None:
        """Sends a private message: the one that `defer` has promised, or else a new one."""
        if interaction.response.type is Kind.deferred_channel_message:
            await self.update(interaction, screen)
        else:
            await self.tell(interaction, screen)

    async def acknowledge(self, interaction: Interaction) -> bool:
        """Answers a click and leaves its message as it is."""
        if interaction.response.is_done():
            return True
        outcome = await self._respond(interaction, Kind.deferred_message_update, {})
        return outcome.arrived

    async def suggest(self, interaction: Interaction, choices: Iterable[tuple[str, str]]) -> list[Any]:
        """Answers an autocomplete with (name, value) pairs. Returns what is left for discord.py to send."""
        data = {"choices": [{"name": name, "value": value} for name, value in choices][:MAX_CHOICES]}
        await self._respond(interaction, Kind.autocomplete_result, data)
        return []

    async def defer(self, interaction: Interaction) -> None:
        """Promises a private message, for work that may take over 3 s. `update` delivers it."""
        await self._respond(interaction, Kind.deferred_channel_message, {"flags": EPHEMERAL})

    async def delete(self, interaction: Interaction) -> None:
        """Deletes the message of a click that has been acknowledged."""
        await self._by_token(interaction, "DELETE", _ORIGINAL, None)

    async def _explain_block(self, interaction: Interaction) -> None:
        why = note(self.voice(interaction)("delivery.blocked_by_automod"))
        await self._post(interaction, why, EPHEMERAL)

    async def _post(self, interaction: Interaction, screen: Screen, flags: int) -> Outcome:
        if interaction.response.is_done():
            return await _send_screen(partial(self._by_token, interaction, "POST", ""), screen, flags)
        return await _send_screen(partial(self._respond, interaction, Kind.channel_message), screen, flags)

    async def _by_token(
        self, interaction: Interaction, method: str, path: str, body: Json | None, screen: Screen | None = None
    ) -> Outcome:
        channel_id = interaction.channel_id or 0
        request = partial(self._rest.by_token, method, interaction.token, channel_id, path, body, screen)
        return await _persist(interaction, request)

    async def _respond(self, interaction: Interaction, kind: Kind, data: Json, screen: Screen | None = None) -> Outcome:
        mark_answered(interaction, kind)
        body = {"type": kind.value, "data": data}
        outcome = await _persist(interaction, partial(self._rest.callback, interaction, body, screen))
        if outcome.is_in_doubt and kind is Kind.channel_message:
            # If the message is there after all, nothing else would ever tell of it, and it would go stale.
            outcome = await self._by_token(interaction, "GET", _ORIGINAL, None)
        if outcome.is_blocked:
            mark_answered(interaction, None)
        elif outcome.arrived and kind not in (Kind.autocomplete_result, Kind.deferred_channel_message):
            for listener in self.listeners:
                listener(interaction)
        return outcome


async def _send_screen(send: Callable[[Json, Screen], Awaitable[Outcome]], screen: Screen, flags: int = 0) -> Outcome:
    """A screen with files that fails is sent again without them."""
    outcome = await send(message_with_files(screen, flags), screen)
    if screen.files and not outcome.arrived and not outcome.is_blocked:
        return await _send_screen(send, drop_files(screen), flags)
    return outcome


async def _persist(interaction: Interaction, request: Callable[[], Awaitable[Any]]) -> Outcome:
    """Repeats the request a few times, for as long as its failure may pass."""
    pauses = list(RETRY_PAUSES)
    is_in_doubt = False
    while True:
        try:
            return Outcome(arrived=True, message_id=_message_id_in(await request() or {}))
        except FAILURES as error:
            if code_of(error) == ErrorCode.ALREADY_ANSWERED:
                return Outcome(arrived=True)  # an attempt that seemed to fail did arrive
            is_in_doubt |= may_have_arrived(error)
            if not (pauses and _is_worth_repeating(error)):
                log.warning("An answer in channel %s did not get through: %s", interaction.channel_id, describe(error))
                return Outcome(arrived=False, code=code_of(error), is_in_doubt=is_in_doubt)
        await asyncio.sleep(pauses.pop(0))


def _is_worth_repeating(error: Exception) -> bool:
    """After a time-out it is too late. A reply that was cut short shows that the request did arrive."""
    return is_passing(error) and not isinstance(error, TimeoutError | aiohttp.ClientPayloadError)


def _message_id_in(reply: Json) -> int:
    """A follow-up's reply is the message itself, and a first answer's wraps it."""
    message = reply.get("resource", {}).get("message", reply)
    return int(message.get("id", 0))

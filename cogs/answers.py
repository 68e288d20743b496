"""Answering an interaction with a screen. A failure to reach Discord is logged, never raised."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import discord
from discord import InteractionResponseType as Kind

from cogs.delivery.rest import EPHEMERAL, FAILURES, UNKNOWN_MESSAGE, code_of, describe, is_passing, message
from cogs.screens.parts import Screen

if TYPE_CHECKING:
    from cogs.client import Dimnjak

    Interaction: TypeAlias = discord.Interaction[Dimnjak]
else:
    Interaction = discord.Interaction  # discord.py reads a command's annotations at run time

log = logging.getLogger(__name__)

RETRY_PAUSES = (0.02, 0.1, 0.3, 0.6)  # all within the 3 s that an answer has
PATIENCE = 8
ALREADY_ANSWERED = 40060


async def tell(interaction: Interaction, screen: Screen, *, public: bool = False) -> int | None:
    """Answer with a new message. Returns its id: 0 if that got lost, and None if the answer did."""
    data = _with_files(screen, 0 if public else EPHEMERAL)
    result = await _respond(interaction, Kind.channel_message, data, screen)
    return None if result is None else int(result.get("resource", {}).get("message", {}).get("id", 0))


async def update(interaction: Interaction, screen: Screen) -> bool:
    """Answer a click by changing the message that was clicked."""
    updated = await _respond(interaction, Kind.message_update, _with_files(screen), screen) is not None
    if not updated and interaction.extras.get("failure") == UNKNOWN_MESSAGE:
        await acknowledge(interaction)  # it was deleted under the finger, which is no reason to show an error
    return updated


async def acknowledge(interaction: Interaction) -> None:
    """Answer a click and leave its message as it is. `finish` can change it later."""
    await _respond(interaction, Kind.deferred_message_update, {})


async def suggest(interaction: Interaction, choices: Iterable[tuple[str, str]]) -> None:
    """Answer an autocomplete with (name, value) pairs."""
    data = {"choices": [{"name": name, "value": value} for name, value in choices][:25]}
    await _respond(interaction, Kind.autocomplete_result, data)


async def defer(interaction: Interaction, *, public: bool = False) -> None:
    """Promise a new message for work that may take over 3 s. `finish` delivers it."""
    await _respond(interaction, Kind.deferred_channel_message, {"flags": 0 if public else EPHEMERAL})


async def finish(interaction: Interaction, screen: Screen) -> None:
    """Replace the answer that was already given or promised."""
    rest, body = interaction.client.rest, _with_files(screen)
    await _persist(interaction, lambda: rest.by_token("PATCH", interaction.token, "/messages/@original", body, screen))


async def tell_anyway(interaction: Interaction, screen: Screen) -> int | None:
    """A private message, whether or not the interaction has had its answer."""
    if not interaction.response.is_done():
        return await tell(interaction, screen)
    rest, body = interaction.client.rest, message(screen, EPHEMERAL)
    sent = await _persist(interaction, lambda: rest.by_token("POST", interaction.token, "", body))
    return int(sent["id"]) if sent else None


def _with_files(screen: Screen, flags: int = 0) -> dict[str, Any]:
    attachments = [{"id": index, "filename": name} for index, (name, _) in enumerate(screen.files)]
    return message(screen, flags) | {"attachments": attachments}


async def _respond(
    interaction: Interaction, kind: Kind, data: dict[str, Any], screen: Screen | None = None
) -> dict[str, Any] | None:
    interaction.response._response_type = kind  # or discord.py would answer an autocomplete again
    body = {"type": kind.value, "data": data}
    try:
        async with asyncio.timeout(PATIENCE):  # the message's other edits wait for this one
            return await _persist(interaction, lambda: interaction.client.rest.callback(interaction, body, screen))
    except TimeoutError:
        interaction.extras["failure"] = 0
        log.warning("An answer in channel %s timed out", interaction.channel_id)
        return None


async def _persist(interaction: Interaction, request: Callable[[], Awaitable[Any]]) -> dict[str, Any] | None:
    for pause in (*RETRY_PAUSES, None):
        try:
            return await request() or {}
        except FAILURES as error:
            if code_of(error) == ALREADY_ANSWERED:
                return {}  # an attempt that seemed to fail did arrive
            if pause is None or not is_passing(error):
                interaction.extras["failure"] = code_of(error)
                log.warning("An answer in channel %s did not get through: %s", interaction.channel_id, describe(error))
                break
            await asyncio.sleep(pause)
    return None

"""The messages and emojis that the trials make, kept track of so that none stays behind."""

import asyncio
import re
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from secrets import token_hex
from typing import Any, TypeVar

import discord

from cogs.host.doctor.channel import Channel
from cogs.host.doctor.findings import Finding, ok, problem
from cogs.transport.errors import FAILURES
from cogs.transport.parts import Screen
from tests.questionnaire.sending import Sender

T = TypeVar("T")

TEST_EMOJI = re.compile(r"trial_[0-9a-f]{12}")
PATIENCE = 10  # seconds, for a request that was under way when the trials were cut off


class Made:
    """Makes the trials' messages and emojis, and remembers each so that `delete_all` can remove it."""

    def __init__(self, client: discord.Client, channel: Channel, sender: Sender) -> None:
        self._client = client
        self._channel = channel
        self._sender = sender
        self._messages: set[int] = set()
        self._deleted: set[int] = set()  # kept apart, since a message's event may come after its deletion
        self._nonces: set[str] = set()
        self._presses: set[int] = set()
        self._under_way: set[asyncio.Task[Any]] = set()

    async def post(self, screen: Screen, nonce: str = "") -> int:
        nonce = nonce or token_hex(8)
        self._nonces.add(nonce)
        return await self._shielded(self._keep(self._sender.post(screen, nonce)))

    async def reply(self, press: discord.Interaction, posting: Awaitable[int]) -> int:
        """`posting` answers `press`, or follows it up."""
        self._presses.add(press.id)
        return await self._shielded(self._keep(posting))

    async def on_message(self, message: discord.Message) -> None:
        """A post that seemed to fail may have arrived, and then only its event tells of it."""
        origin = message.interaction_metadata
        if message.author == self._client.user and (
            message.nonce in self._nonces or (origin and origin.id in self._presses)
        ):
            self._messages.add(message.id)

    async def emoji(self, image: bytes) -> discord.Emoji:
        return await self._shielded(self._client.create_application_emoji(name=f"trial_{token_hex(6)}", image=image))

    async def delete(self, message_id: int) -> None:
        with suppress(discord.NotFound):
            await self._channel.get_partial_message(message_id).delete()
        self._deleted.add(message_id)

    async def delete_all(self) -> Finding:
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=PATIENCE)
        for request in self._under_way:
            request.cancel()
        for message_id in sorted(self._messages - self._deleted):
            with suppress(*FAILURES):
                await self.delete(message_id)
        remedies = ["Delete the questionnaire's messages in the channel."] if self._messages - self._deleted else []
        if not await self._delete_emojis():
            remedies.append("In the portal, under Emojis, delete those whose names start with trial_.")
        if remedies:
            return problem("not everything could be deleted.", " ".join(remedies))
        return ok("no test message or test emoji is left.")

    async def _delete_emojis(self) -> bool:
        """They are found by name, which also finds one whose answer was lost and those of a run that was killed."""
        try:
            for emoji in await self._client.fetch_application_emojis():
                if TEST_EMOJI.fullmatch(emoji.name):
                    with suppress(discord.NotFound):
                        await emoji.delete()
        except FAILURES:
            return False
        return True

    async def _keep(self, posting: Awaitable[int]) -> int:
        message_id = await posting
        self._messages.add(message_id)
        return message_id

    async def _shielded(self, making: Coroutine[Any, Any, T]) -> T:
        """Cancelling a request would not take it back, and would lose the id of what it made."""
        request = asyncio.create_task(making)
        self._under_way.add(request)
        request.add_done_callback(self._under_way.discard)
        return await asyncio.shield(request)

"""The questionnaire's message in the channel, on which it asks one person one question at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from secrets import token_hex
from typing import Any, TypeAlias

import discord
from discord import Interaction

from cogs.transport.errors import FAILURES
from cogs.transport.parts import Part, Screen, button, note, row, screen, text
from tests.questionnaire.made import Made
from tests.questionnaire.sending import Sender

Show: TypeAlias = Callable[[Screen], Awaitable[object]]

PATIENCE = 300  # seconds; the last press's token must outlast it


class NobodyPressed(BaseException):
    """Like a cancellation, it ends all the trials, and is not one trial's failure."""


class Dialogue:
    """Its buttons' ids start with a word that no feature of the bot has, so a running bot leaves them alone."""

    press: Interaction  # the latest press of one of its buttons
    _message_id: int

    def __init__(self, made: Made, sender: Sender) -> None:
        self._made, self._sender = made, sender
        self.prefix = f"questionnaire:{token_hex(4)}:"
        self._person: int | None = None  # whoever pressed Start
        self._questions = 0
        self._showing: asyncio.Future[object] | None = None
        self._answers: dict[str, str] = {}  # the present question's, by the id of the button
        self._wanted_command: Callable[[Interaction], bool] | None = None
        self._reply: asyncio.Future[Interaction] | None = None

    async def begin(self, words: str) -> None:
        async def post(shown: Screen) -> None:
            self._message_id = await self._made.post(shown)

        await self.ask(words, "Start", show=post)

    async def tell(self, words: str) -> None:
        await self._finish_showing()
        await self._edit(note(words))

    async def confirm(self, words: str, extras: Sequence[Part | None] = (), show: Show | None = None) -> bool:
        return await self.ask(words, "Yes", "No", extras=extras, show=show) == "Yes"

    async def ask(self, words: str, *answers: str, extras: Sequence[Part | None] = (), show: Show | None = None) -> str:
        press = await self.unanswered_press(words, *answers, extras=extras, show=show)
        await press.response.defer()
        return self._answers[_button_id(press)]

    async def command_or_skip(self, words: str, wanted: Callable[[Interaction], bool]) -> Interaction | None:
        """Waits for the person's `wanted` slash command, which the running bot answers. Returns None for Skip."""
        self._wanted_command = wanted
        try:
            reply = await self.unanswered_press(words, "Skip")
        finally:
            self._wanted_command = None
        if reply is not self.press:
            return reply
        await reply.response.defer()
        return None

    async def unanswered_press(
        self, words: str, *answers: str, extras: Sequence[Part | None] = (), show: Show | None = None
    ) -> Interaction:
        """Asks, and returns the press for the caller to answer. `show` replaces the usual edit of the message."""
        self._questions += 1
        self._answers = {f"{self.prefix}{self._questions}:{place}": answer for place, answer in enumerate(answers)}
        buttons = [button(label, id_) for id_, label in self._answers.items()]
        reply: asyncio.Future[Interaction] = asyncio.get_running_loop().create_future()
        self._reply = reply
        await self._finish_showing()
        question = screen(text(words), *extras, row(*buttons))
        # discord.py sleeps after a request that uses up its rate limit, and a press cannot wait that long.
        showing = self._showing = asyncio.ensure_future((show or self._edit)(question))
        await asyncio.wait((showing, reply), return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            showing.result()
        try:
            return await asyncio.wait_for(reply, PATIENCE)
        except TimeoutError:
            raise NobodyPressed from None

    async def on_interaction(self, interaction: Interaction) -> None:
        button_id, from_person = _button_id(interaction), self._person in (None, interaction.user.id)
        if from_person and self._reply and not self._reply.done():
            if button_id in self._answers:
                self._person, self.press = interaction.user.id, interaction
                return self._reply.set_result(interaction)
            if (
                interaction.type is discord.InteractionType.application_command
                and self._wanted_command
                and self._wanted_command(interaction)
            ):
                return self._reply.set_result(interaction)
        # Discord may repeat an event, and that press has its answer coming.
        if button_id.startswith(self.prefix) and not (self._person and interaction.id == self.press.id):
            with suppress(*FAILURES):
                if from_person:
                    await interaction.response.defer()
                else:
                    await interaction.response.send_message("These are for whoever pressed Start.", ephemeral=True)
        return None

    async def _finish_showing(self) -> None:
        if self._showing:
            await asyncio.wait([self._showing])

    async def _edit(self, shown: Screen) -> None:
        await self._sender.edit(self._message_id, shown)


def _button_id(interaction: Interaction) -> str:
    data: Any = interaction.data or {}
    return str(data.get("custom_id", ""))

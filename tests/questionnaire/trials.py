"""Trying in a channel what Discord's documentation leaves open."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from secrets import token_hex

import discord
from discord import Interaction
from msgspec.structs import replace

from cogs.host.client import PERMISSIONS
from cogs.host.doctor.channel import Channel
from cogs.host.doctor.findings import Finding, advice, explain, unknown
from cogs.host.doctor.portal import lacking
from cogs.transport.errors import ErrorCode
from cogs.transport.parts import Part, Screen, button, note, picture, row, screen, text
from data.pictures.cards import card_png
from engine.cards import DECK
from tests.questionnaire.dialogue import Dialogue, Show
from tests.questionnaire.made import Made
from tests.questionnaire.rate_limits import TokenEdits
from tests.questionnaire.sending import Sender

EDITS = 35  # five more than a channel's webhooks are said to get in a minute
PING_DELAY = 10
UPLOAD_PATIENCE = 180
SAMPLE_CARD = "AS"


class Observation(Enum):
    SEEN = "seen"  # how Discord behaved, which is neither right nor wrong


def observed(words):
    return Finding(Observation.SEEN, words)


@dataclass
class Trials:
    client: discord.Client
    channel: Channel
    dialogue: Dialogue
    made: Made
    sender: Sender
    edits: TokenEdits

    def in_order(self) -> dict[str, Callable[[], Awaitable[Finding]]]:
        """The edits come first, so that no other request counts against them. The last trial needs no person."""
        return {
            "Token edits": self._many_edits,
            "Button labels": self._long_labels,
            "Repeated nonce": self._repeated_nonce,
            "File by token edit": self._file_by_token_edit,
            "File by update": self._file_by_update,
            "Emoji by token edit": self._emoji_by_token_edit,
            "Follow-up's ping": self._ping,
            "Follow-up to a deleted message": self._follow_up_after_deletion,
            "Private thread": self._private_thread,
            "Emoji upload": self._upload_deck,
        }

    async def _many_edits(self) -> Finding:
        # discord.py paces these by the limit that the headers announce, so only a hidden one refuses them.
        with self.edits.watching() as answers:
            for number in range(1, EDITS + 1):
                await self._edit_by_token(note(f"Edit {number} of {EDITS}. The questions start within a minute or so."))
                if answers.refused:
                    break
        return observed(answers.summary())

    async def _long_labels(self) -> Finding:
        words = "A test of a long message. ".ljust(3990, ".")
        if refusal := await self._refusal_of(screen(text(words), self._idle_buttons(["x"] * 5))):
            return observed(f"3,990 characters of text were refused even with short labels: {refusal}")
        if refusal := await self._refusal_of(screen(text(words), self._idle_buttons(["x" * 80] * 5))):
            return observed(f"they count toward the 4,000 characters: {refusal}")
        return observed("they do not count toward the 4,000 characters.")

    async def _repeated_nonce(self) -> Finding:
        nonce = token_hex(8)
        ids = {await self.made.post(note("A test of a nonce."), nonce) for _ in range(2)}
        for message_id in ids:
            await self.made.delete(message_id)
        return observed("it returned the first message." if len(ids) == 1 else "it made a second message.")

    async def _file_by_token_edit(self) -> Finding:
        await self.dialogue.ask("Next comes a picture.", "Show it")
        return await self._attach(self._edit_by_token)

    async def _file_by_update(self) -> Finding:
        press = await self.dialogue.unanswered_press("Now the same picture, sent in another way.", "Show it")
        finding = await self._attach(partial(self.sender.update, press))
        if not press.response.is_done():
            with suppress(discord.HTTPException):
                await press.response.defer()  # or the person would be told that the press failed
        return finding

    async def _attach(self, edit: Show) -> Finding:
        async def show(question: Screen) -> None:
            await edit(screen(*question.parts, files=(("card.png", card_png(SAMPLE_CARD)),)))

        card = picture("card.png", "A card")
        try:
            seen = await self.dialogue.confirm("Do you see a picture of the ace of spades?", [card], show)
        except discord.HTTPException as error:
            return observed(f"refused: {_refusal(error)}")
        return observed("attached and shown." if seen else "taken, but not shown.")

    async def _emoji_by_token_edit(self) -> Finding:
        emoji = await self.made.emoji(card_png(SAMPLE_CARD))
        await self.dialogue.ask("Next comes an emoji.", "Show it")
        seen = await self.dialogue.confirm(
            f"{emoji} Do you see the ace of spades, both before these words and on the grey button?",
            [self._idle_buttons(["Emoji"], emoji)],
            self._edit_by_token,
        )
        outcome = "it survived" if seen else "it was lost"
        channel = self.channel.parent if isinstance(self.channel, discord.Thread) else self.channel
        if channel and channel.permissions_for(channel.guild.default_role).external_emojis:
            return advice(
                f"{outcome}, but @everyone has Use External Emojis here.",
                "To settle it, deny @everyone that permission in this channel and run this again.",
            )
        return observed(f"{outcome}, and @everyone lacks Use External Emojis here.")

    async def _ping(self) -> Finding:
        later = f"Ping me in {PING_DELAY} s"
        words = "Next comes a ping. Discord does not notify you of a channel that you are looking at, so leave this one"
        if await self.dialogue.ask(f"{words} after you press, or watch another device.", later, "Ping me now") == later:
            await asyncio.sleep(PING_DELAY)
        press = self.dialogue.press
        sending = self.sender.follow_up(
            press, replace(note(f"{press.user.mention} A test of a ping."), pings=(press.user.id,))
        )
        ping = await self.made.reply(press, sending)
        notified = await self.dialogue.confirm("Did the ping notify you, by a sound, a banner or a red badge?")
        await self.made.delete(ping)
        return observed("it notified." if notified else "it did not notify.")

    async def _follow_up_after_deletion(self) -> Finding:
        press = await self.dialogue.unanswered_press("Next comes a reply to a message that is deleted.", "Send it")
        await self.made.reply(press, _answer(press, "A test of a deletion."))
        await press.delete_original_response()
        try:
            follow_up = await self.made.reply(press, self.sender.follow_up(press, note("A test of a follow-up.")))
        except discord.HTTPException as error:
            return observed(f"refused: {_refusal(error)}")
        marked = await self.dialogue.confirm(
            'Is there a line above "A test of a follow-up" that says a message was deleted or could not be loaded?'
        )
        await self.made.delete(follow_up)
        return observed("it says that the original is gone." if marked else "it looks like any other message.")

    async def _private_thread(self) -> Finding:
        command = await self.dialogue.command_or_skip(
            "Last: open a private thread that the bot is not in, and send `/dimnjak rules` there. "
            "Unless the bot is running, Discord will say that it did not respond, which does no harm.",
            lambda command: command.channel is not None and command.channel.type is discord.ChannelType.private_thread,
        )
        if command is None:
            return advice("skipped.")
        try:
            await self.client.fetch_channel(command.channel_id or 0)
        except discord.Forbidden:
            granted = command.app_permissions
            lacks = lacking(PERMISSIONS, granted) or "nothing that the bot needs"
            return observed(f"where the bot is shut out, app_permissions is {granted.value:#x}, which lacks {lacks}.")
        return advice("the bot has access to that thread.", "To settle it, use one in which nobody has mentioned it.")

    async def _upload_deck(self) -> Finding:
        await self.dialogue.tell("Thank you, that was all. The report is in the terminal, and this message will go.")
        images = await asyncio.to_thread(lambda: [card_png(card) for card in DECK])
        start, done = time.monotonic(), 0
        try:
            async with asyncio.timeout(UPLOAD_PATIENCE):
                for image in images:
                    await self.made.emoji(image)
                    done += 1
        except TimeoutError:
            return observed(f"only {done} of {len(images)} were uploaded in {UPLOAD_PATIENCE} s.")
        except discord.HTTPException as error:
            return unknown(f"refused after {done} of {len(images)}: {explain(error)}")
        return observed(f"{done} took {time.monotonic() - start:.1f} s.")

    async def _refusal_of(self, shown: Screen) -> str | None:
        try:
            message_id = await self.made.post(shown)
        except discord.HTTPException as error:
            return _refusal(error)
        await self.made.delete(message_id)
        return None

    async def _edit_by_token(self, shown: Screen) -> None:
        await self.sender.edit_by_token(self.dialogue.press, shown)

    def _idle_buttons(self, labels: list[str], emoji: discord.Emoji | None = None) -> Part | None:
        face = {"id": str(emoji.id), "name": emoji.name} if emoji else None
        return row(*(button(label, f"{self.dialogue.prefix}{token_hex(4)}", emoji=face) for label in labels))


async def _answer(press: Interaction, words: str) -> int:
    answer = (await press.response.send_message(words)).resource
    return (answer if isinstance(answer, discord.Message) else await press.original_response()).id


def _refusal(error: discord.HTTPException) -> str:
    """Discord's no to what was tried. An outage, a ban or a late answer settles nothing, and is raised again."""
    if error.status == 429 or error.status >= 500 or error.code == ErrorCode.UNKNOWN_INTERACTION:
        raise error
    return explain(error)

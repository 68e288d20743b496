"""The trial of `doctor --channel`: three presses on the game's screens, which travel as a game's would."""

import asyncio
import sys
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import discord
from discord import Interaction

from cogs.common.markup import CardFaces, emoji_name
from cogs.host.doctor.channel import Channel, report_cleaning
from cogs.host.doctor.findings import Finding, Report, advice, ok, problem, unknown
from cogs.host.doctor.samples import PREFIX, Samples
from cogs.transport.answers import Outcome
from cogs.transport.budget import Urgency
from cogs.transport.channel import Place
from cogs.transport.errors import FAILURES, FORBIDDEN, ErrorCode, code_of, may_have_arrived
from cogs.transport.parts import Screen, note, picture, screen, text
from cogs.transport.rest import message, message_with_files
from cogs.transport.transport import Transport
from engine.cards import DECK

PATIENCE = 300  # seconds, for each press
SLOW_ANSWER = 1  # seconds, of the 3 that Discord allows
FAREWELL = "🩺 That was all. The report is in the terminal."
NETWORK = "Check this machine's load, its network and any proxy, and run this again."


async def try_channel(client: discord.Client, transport: Transport, report: Report, channel: Channel) -> None:
    samples = Samples(f"{channel.guild.id}/{channel.id}", await _card_faces(client), transport.clock.now())
    trial = Trial(transport, report, samples)
    client.event(trial.on_interaction)
    try:
        await trial.run(channel.id)
    finally:
        await report_cleaning(report, trial.clean_up())


class Trial:
    def __init__(self, transport: Transport, report: Report, samples: Samples) -> None:
        self._rest = transport.rest
        self._answers = transport.answers
        self._report = report
        self._samples = samples
        self._first_presses: dict[str, Interaction] = {}  # by the name of the screen
        self._pressed = {name: asyncio.Event() for name in ("board", "hand", "race")}
        self._posted: list[Place] = []
        self._posts_in_doubt = 0  # They may have arrived, but their ids are not known.

    async def run(self, channel_id: int) -> None:
        """Each screen is reached from the one before, so the trial ends at the first that does not arrive."""
        samples = self._samples
        if not self._note("Board", await self._post(channel_id, samples.board), "the bot can post a table here."):
            return
        print("Go to the channel and press My cards. Ctrl-C stops and cleans up.", file=sys.stderr, flush=True)
        press = await self._press_on("board")
        if not press or not await self._time("Hand", self._answers.post(press, samples.hand, public=False)):
            return
        press = await self._press_on("hand")
        if not press or not await self._time("Fullest screen", self._answers.edit(press, samples.race)):
            return
        press = await self._press_on("race")
        if press and await self._time("Last press", self._answers.edit(press, note(FAREWELL))):
            self._note("Picture", await self._add_picture(press, channel_id), "an answer can be edited to show one.")
            self._note("Hand by DM", await self._send_dm(press.user.id), "it reached you, and is deleted again.")

    async def on_interaction(self, interaction: Interaction) -> None:
        data: Any = interaction.data or {}
        prefix, _, rest = data.get("custom_id", "").partition(":")
        name = rest.partition(":")[0]
        if prefix != PREFIX or name not in self._pressed:
            return
        # Discord may repeat an event, so the first press is known by its id.
        if self._first_presses.setdefault(name, interaction).id == interaction.id:
            self._pressed[name].set()
        else:
            await self._answers.acknowledge(interaction)

    async def clean_up(self) -> Finding:
        left = self._posts_in_doubt
        for place in self._posted:
            outcome = await _outcome_of(self._rest.change("DELETE", place, urgency=Urgency.NORMAL))
            if not outcome.arrived and outcome.code != ErrorCode.UNKNOWN_MESSAGE:
                left += 1
        if left:
            return problem("a message of the trial may be left.", "If the channel has one, delete it.")
        return ok("nothing is left that others can see.")

    async def _press_on(self, name: str) -> Interaction | None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._pressed[name].wait(), PATIENCE)
            return self._first_presses[name]
        words = f"stopped, since no button was pressed for {PATIENCE // 60} minutes."
        self._report.add("Trial", unknown(words, "Run this again when you have the channel open."))
        return None

    async def _post(self, channel_id: int, shown: Screen) -> Outcome:
        self._posts_in_doubt += 1  # Ctrl-C may come before the reply.
        outcome = await _outcome_of(self._rest.post(channel_id, message(shown), urgency=Urgency.NORMAL))
        if outcome.arrived:
            self._posted.append(Place(channel_id, outcome.message_id))
        if not outcome.is_in_doubt:
            self._posts_in_doubt -= 1
        return outcome

    async def _add_picture(self, press: Interaction, channel_id: int) -> Outcome:
        """`Answers` would hide a failure here, by sending the screen again without its file."""
        from data.pictures.cards import card_png  # The doctor must start without Pillow.

        shown = screen(text(FAREWELL), picture("card.png", "The ace of spades"), files=(("card.png", card_png("AS")),))
        body = message_with_files(shown)
        editing = self._rest.by_token("PATCH", press.token, channel_id, "/messages/@original", body, shown)
        return await _outcome_of(editing)

    async def _send_dm(self, user_id: int) -> Outcome:
        try:
            channel_id = await self._rest.open_dm(user_id, urgency=Urgency.NORMAL)
        except FAILURES as error:
            return Outcome(arrived=False, code=code_of(error))
        return await self._post(channel_id, self._samples.hand)

    async def _time(self, subject: str, answering: Awaitable[Outcome]) -> bool:
        began_at = time.monotonic()
        outcome = await answering
        seconds = time.monotonic() - began_at
        self._report.add(subject, judge_speed(seconds) if outcome.arrived else _judge_failure(outcome.code))
        return outcome.arrived

    def _note(self, subject: str, outcome: Outcome, success: str) -> bool:
        self._report.add(subject, ok(success) if outcome.arrived else _judge_failure(outcome.code))
        return outcome.arrived


def judge_speed(seconds: float) -> Finding:
    words = f"answered in {seconds * 1000:.0f} ms"
    if seconds < SLOW_ANSWER:
        return ok(f"{words}.")
    return advice(f"{words}, which players will feel. After 3 s a press fails.", NETWORK)


def _judge_failure(code: int) -> Finding:
    if not code:
        return unknown("it did not get through, and Discord gave no reason.", NETWORK)
    if code == ErrorCode.UNKNOWN_INTERACTION:
        return problem("the answer did not reach Discord within the 3 s that it allows.", NETWORK)
    if code == ErrorCode.BLOCKED_BY_AUTOMOD:
        return problem("the server's AutoMod blocked it.", "Exempt this channel, under Server Settings > AutoMod.")
    if code in (ErrorCode.CANNOT_DM, ErrorCode.NO_MUTUAL_GUILD):
        return advice(
            "your DMs are closed, so in a game you would press My cards for your hand.",
            "To get it by DM, allow Direct Messages in this server's Privacy Settings.",
        )
    if code in FORBIDDEN:
        return problem("the bot is not allowed to.", "Check its role, under Edit Channel > Permissions.")
    return problem(f"Discord refused it (code {code}).", "Upgrade Dimnjak. If that does not help, report these lines.")


async def _outcome_of(request: Awaitable[Any]) -> Outcome:
    try:
        sent = await request
    except FAILURES as error:
        return Outcome(arrived=False, code=code_of(error), is_in_doubt=may_have_arrived(error))
    return Outcome(arrived=True, message_id=int(sent["id"]) if sent else 0)


async def _card_faces(client: discord.Client) -> CardFaces:
    """As in a game, cards are text until all their emojis are there."""
    ids = {emoji.name: emoji.id for emoji in await client.fetch_application_emojis()}
    has_all = all(emoji_name(card) in ids for card in DECK)
    return CardFaces({card: ids[emoji_name(card)] for card in DECK} if has_all else None)

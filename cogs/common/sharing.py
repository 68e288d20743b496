"""Showing the channel, with one tap, what a private screen showed one person."""

from collections.abc import Awaitable, Callable

from discord import Interaction
from msgspec.structs import replace

from cogs.common.markup import shown_name
from cogs.transport.answers import Answers
from cogs.transport.installs import in_own_dm, is_forced_private, may_write
from cogs.transport.parts import Part, Screen, Style, button, screen, text
from data.language.voice import Voice
from engine.live.clock import Allowance, Clock
from engine.refusal import Refused

SHARES_A_MINUTE = 3
REPEAT_SECONDS = 600  # before the same thing can be shared in a channel again


def share_button(say: Voice, custom_id: str) -> Part:
    return button(say("share.button"), custom_id, Style.GO)


def server_name(interaction: Interaction) -> str:
    """Returns the name for a picture's header. Discord gives it only where the bot is a member."""
    return interaction.guild.name if interaction.guild else ""


class Sharing:
    def __init__(self, answers: Answers, clock: Clock) -> None:
        self._answers, self._clock = answers, clock
        self._allowance = Allowance(clock, SHARES_A_MINUTE, 60)
        self._shared_at: dict[tuple[int | None, str], float] = {}  # by channel and subject

    async def share(
        self, interaction: Interaction, say: Voice, subject: str, draw: Callable[[], Awaitable[Screen]]
    ) -> None:
        """Answer a click with a public message, in the place's voice `say`, or say privately why that cannot be.

        A `subject` that the channel has just been shown, by anyone, is refused before it is drawn.
        """
        is_read_only = not may_write(interaction)
        if is_read_only or is_forced_private(interaction):
            why = say("share.read_only" if is_read_only else "share.forced_private")
            await self._answers.tell(interaction, _with_remark(await draw(), why))
            return
        key = interaction.channel_id, subject
        self._claim(key, interaction.user.id)
        posted = None
        try:
            name = shown_name(say, interaction.user.display_name)
            remark = say("share.forward") if in_own_dm(interaction) else say("share.by", name=name)
            posted = await self._answers.tell(interaction, _with_remark(await draw(), remark), public=True)
        finally:
            if posted is None:  # it did not arrive, so they may try again
                self._shared_at.pop(key, None)

    def _claim(self, key: tuple[int | None, str], user_id: int) -> None:
        now = self._clock.now()
        self._shared_at = {shared: at for shared, at in self._shared_at.items() if now - at < REPEAT_SECONDS}
        if key in self._shared_at:
            raise Refused("shared_already")
        if not self._allowance.take(user_id):
            raise Refused("too_many_shares", n=SHARES_A_MINUTE)
        self._shared_at[key] = now


def _with_remark(shown: Screen, remark: str) -> Screen:
    return replace(shown, parts=screen(*shown.parts, text(f"-# {remark}")).parts, pings=())

"""`/dimnjak forget`, with which a person exports or erases their data."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from discord import Interaction, app_commands

from cogs.account.privacy_page import privacy_button
from cogs.common.store_cog import StoreCog
from cogs.league.upkeep import Upkeep
from cogs.transport.clicks import Click
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import Accent, Screen, Style, box, button, note, row, screen, text
from data.language.voice import Voice
from data.store.core.people import People
from data.store.privacy.erasure import erase_person
from data.store.privacy.personal_data import personal_data
from engine.rating import UNRATED_DAYS

LeaveGames: TypeAlias = Callable[[int], Awaitable[None]]  # takes a user out of one kind of running game


class PrivacyClick(Click, frozen=True):
    ID = "forget"
    verb: Literal["offer", "ask", "export", "erase"]


@dataclass(eq=False)
class Forgetting(StoreCog):
    leave_games: Sequence[LeaveGames]
    upkeep: Upkeep
    people: People

    @app_commands.command(description=described("command.forget"), extras=UNDER_DIMNJAK)
    async def forget(self, interaction: Interaction) -> None:
        await self.answers.tell(interaction, _offer(self.voice(interaction), interaction))

    async def on_click(self, interaction: Interaction, click: PrivacyClick) -> None:
        say = self.voice(interaction)
        match click.verb:
            case "offer":
                await self.answers.update(interaction, _offer(say, interaction))
            case "ask":
                await self.answers.update(interaction, _confirmation(say))
            case "export":
                await self._export(interaction, say)
            case "erase":
                await self._erase(interaction, say)

    async def _export(self, interaction: Interaction, say: Voice) -> None:
        self.admit_long_job(interaction, "export")
        await self.answers.defer(interaction)
        content = await personal_data(self.database, interaction.user.id)
        await self.finish_with_file(interaction, say("privacy.exported"), "dimnjak-data.json", content)

    async def _erase(self, interaction: Interaction, say: Voice) -> None:
        user_id = interaction.user.id
        self.admit_long_job(interaction, "erase")
        await self.answers.update(interaction, note(say("privacy.erasing")))
        for leave in self.leave_games:
            await leave(user_id)
        async with self.upkeep.erasing(user_id):
            await erase_person(self.database, user_id, self.clock.now())
        self.people.drop(user_id)
        await self.answers.update(interaction, note(say("privacy.erased")))


def _offer(say: Voice, interaction: Interaction) -> Screen:
    return screen(
        box(text(f"### {say('privacy.title')}", say("privacy.kept")), accent=Accent.GREY),
        row(button(say("privacy.export"), PrivacyClick("export").id, Style.PRIMARY), privacy_button(say, interaction)),
        row(button(say("privacy.ask"), PrivacyClick("ask").id)),
    )


def _confirmation(say: Voice) -> Screen:
    # Cancel lies where the button that led here was, so a double tap erases nothing.
    return screen(
        box(text(f"### {say('privacy.sure')}", say("privacy.consequences"), say("privacy.unrated", n=UNRATED_DAYS))),
        row(
            button(say("privacy.cancel"), PrivacyClick("offer").id),
            button(say("privacy.erase"), PrivacyClick("erase").id, Style.DANGER),
        ),
    )

"""`/dimnjak me`: a person's own settings."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.languages import LANGUAGE_CHOICES, VoiceFor
from cogs.transport.answers import Answers
from cogs.transport.clicks import Click
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import Accent, Part, Screen, box, button, divider, menu, row, screen, text
from data.language.voice import Voice, language_names, languages
from data.store.core.people import People, Preferences

Switch: TypeAlias = Literal["cards_as_words", "hands_by_dm", "pings"]
FOLLOW = "table"  # the choice in the menu that stands for no language of one's own


class OwnClick(Click, frozen=True):
    ID = "me"


class SetOwnLanguage(OwnClick, frozen=True):
    ID = "me:language"
    language: str = ""


class SetSwitch(OwnClick, frozen=True):
    switch: Switch
    on: int  # 1 or 0


@dataclass(eq=False)
class Me(commands.Cog):
    people: People
    answers: Answers
    voice: VoiceFor

    @app_commands.command(description=described("command.me"), extras=UNDER_DIMNJAK)
    @app_commands.describe(language=described("option.own_language"))
    @app_commands.choices(language=LANGUAGE_CHOICES)
    async def me(self, interaction: Interaction, language: str | None = None) -> None:
        if language:
            await self.people.change(interaction.user.id, language=language)
        await self.answers.tell(interaction, _screen(self.voice(interaction), self.people[interaction.user.id]))

    async def on_click(self, interaction: Interaction, click: OwnClick) -> None:
        user_id = interaction.user.id
        match click:
            case SetOwnLanguage(language):
                await self.people.change(user_id, language=language if language in languages() else None)
            case SetSwitch(switch, on):
                await self.people.change(user_id, **{str(switch): bool(on)})
        await self.answers.update(interaction, _screen(self.voice(interaction), self.people[user_id]))


def _screen(say: Voice, own: Preferences) -> Screen:
    choices = [(FOLLOW, say("me.language.follow")), *language_names().items()]
    return screen(
        box(
            text(f"### {say('me.title')}", say("me.language")),
            row(menu(SetOwnLanguage().id, choices, say("option.own_language"), own.language or FOLLOW)),
            *(part for switch in get_args(Switch) for part in _switch(say, switch, on=getattr(own, switch))),
            accent=Accent.GREY,
        )
    )


def _switch(say: Voice, switch: Switch, *, on: bool) -> list[Part | None]:
    """The text says how the switch stands, and the button says what a press would do."""
    now, other = ("on", "off") if on else ("off", "on")
    flip = button(say(f"me.{switch}.turn_{other}"), SetSwitch(switch, int(not on)).id)
    return [divider(), text(say(f"me.{switch}.{now}")), row(flip)]

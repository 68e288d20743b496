"""`/dimnjak rules` and How to play: the rules on one screen."""

from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.account.privacy_page import privacy_button
from cogs.common.clicks import Learn, ShowRules
from cogs.common.languages import VoiceFor, language_rows
from cogs.common.markup import CardFaces
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import Screen, Style, box, button, divider, row, screen, text
from data.language.voice import Voice, languages
from data.store.core.people import People

EXAMPLES = {
    "suit": ("2H", "6H", "9H", "KH"),
    "rank": ("8S", "8H", "8D", "8C"),
    "run": ("3S", "4H", "5C", "6D"),
    "pair_run": ("3S", "3H", "4D", "5C"),
    "short_run": ("2S", "2H", "2C", "3D"),
}


class ReadRulesIn(ShowRules, frozen=True):
    """Makes the chosen language the presser's own, and shows the rules in it."""

    ID = "rules:{}:in"
    chosen: str = ""


@dataclass(eq=False)
class Rules(commands.Cog):
    answers: Answers
    voice: VoiceFor
    faces: CardFaces
    people: People

    @app_commands.command(description=described("command.rules"), extras=UNDER_DIMNJAK)
    async def rules(self, interaction: Interaction) -> None:
        await self.answers.tell(interaction, _screen(self.voice(interaction), self.faces, interaction))

    async def on_click(self, interaction: Interaction, click: ShowRules) -> None:
        user_id = interaction.user.id
        if isinstance(click, ReadRulesIn) and click.chosen in languages():
            await self.people.change(user_id, language=click.chosen)
        shown = _screen(self.people.voice(user_id, click.language), self.faces, interaction)
        answer = self.answers.update if isinstance(click, ReadRulesIn) else self.answers.tell
        await answer(interaction, shown)


def _screen(say: Voice, faces: CardFaces, interaction: Interaction) -> Screen:
    examples = {name: faces.for_reader(say)(cards) for name, cards in EXAMPLES.items()}
    return screen(
        box(
            text(say("rules.turn")),
            divider(),
            text(say("rules.combinations", **examples)),
            divider(),
            text(say("rules.calls")),
        ),
        row(button(say("button.tutorial"), Learn(say.language).id, Style.GO), privacy_button(say, interaction)),
        *language_rows(say.language, lambda language: ReadRulesIn(say.language, language).id),
    )

"""`/dimnjak rules` and How to play: the rules on one screen."""

from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.clicks import Learn, ShowRules
from cogs.common.feature import VoiceFor
from cogs.common.markup import Faces
from cogs.common.privacy_link import privacy_button
from cogs.transport.answers import Answers
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import Screen, Style, box, button, divider, row, screen, text
from data.language.voice import Voice

EXAMPLES = {
    "suit": ("2H", "6H", "9H", "KH"),
    "rank": ("8S", "8H", "8D", "8C"),
    "run": ("3S", "4H", "5C", "6D"),
    "pair_run": ("3S", "3H", "4D", "5C"),
    "short_run": ("2S", "2H", "2C", "3D"),
}


@dataclass(eq=False)
class Rules(commands.Cog):
    answers: Answers
    voice: VoiceFor
    faces: Faces

    @app_commands.command(description=described("command.rules"), extras=UNDER_DIMNJAK)
    async def rules(self, interaction: Interaction) -> None:
        await self.answers.tell(interaction, _screen(self.voice(interaction), self.faces, interaction))

    async def on_click(self, interaction: Interaction, click: ShowRules) -> None:
        await self.answers.tell(interaction, _screen(Voice(click.language), self.faces, interaction))


def _screen(say: Voice, faces: Faces, interaction: Interaction) -> Screen:
    examples = {name: faces(cards) for name, cards in EXAMPLES.items()}
    return screen(
        box(
            text(say("rules.turn")),
            divider(),
            text(say("rules.combinations", **examples)),
            divider(),
            text(say("rules.calls")),
        ),
        row(button(say("button.tutorial"), Learn(say.language).id, Style.GO), privacy_button(say, interaction)),
    )

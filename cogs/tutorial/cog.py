"""The tutorial's buttons. Each press is answered by redrawing the private message that it was on."""

from dataclasses import dataclass

from discord import Interaction
from msgspec.structs import replace

from cogs.common.clicks import Learn
from cogs.common.markup import Faces
from cogs.transport.answers import Answers
from cogs.tutorial.screen import LessonScene, tutorial
from engine.refusal import Refused
from engine.tutorial import Lesson, Position


@dataclass
class Tutorial:
    answers: Answers
    faces: Faces

    async def on_click(self, interaction: Interaction, click: Learn) -> None:
        def lesson_at(position: Position) -> Lesson:
            return Lesson(position, interaction.user.display_name, click.language)

        position, slip = Position(click.done, click.picks, click.buried), None
        try:
            if click.verb:
                lesson = lesson_at(position)
                position = lesson.tap(*click.cards) if click.verb == "card" else lesson.press(click.verb)
        except Refused as refusal:
            slip = refusal
            if refusal.code == "wrong_grab":
                position = replace(position, picks=())
        await self.answers.update(interaction, tutorial(LessonScene(lesson_at(position), self.faces), slip))

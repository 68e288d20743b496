"""The tutorial's buttons. Each press is answered by redrawing the private message that it was on."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from cogs import answers
from cogs.answers import Interaction
from cogs.screens.tutorial import LEARN_CLICK, LessonScene, read_position, tutorial
from engine.refusal import Refused
from engine.tutorial import Lesson, Position

if TYPE_CHECKING:
    from cogs.client import Dimnjak


async def on_click(interaction: Interaction, fields: list[str]) -> None:
    """The fields are the language and then, unless the tutorial is only starting, the position and the press."""

    def lesson_at(position: Position) -> Lesson:
        return Lesson(position, interaction.user.display_name, fields[0])

    position, slip = Position(), None
    if press := fields[4:]:
        position = read_position(*fields[1:4])
        try:
            position = _after(lesson_at(position), press)
        except Refused as refusal:
            slip = refusal
            if refusal.code == "wrong_grab":
                position = replace(position, picks=())
    await answers.update(interaction, tutorial(LessonScene(lesson_at(position), interaction.client.faces), slip))


def _after(lesson: Lesson, press: list[str]) -> Position:
    match press:
        case ["card", card] | ["pool", _, card]:
            return lesson.tap(card)
        case ["pool", _]:
            return lesson.press("clear")
    return lesson.press(press[0])


async def setup(bot: "Dimnjak") -> None:
    bot.clicks[LEARN_CLICK] = on_click

"""The tutorial: a coach's words over the game's own screens, with the buttons to press in green."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from discord import Interaction
from msgspec.structs import replace

from cogs.common.clicks import Learn, PlayNow
from cogs.common.markup import CardFaces
from cogs.table.clicks import CardTap, GrabPicks, MakeMove, PoolTap, Press, TableClick
from cogs.table.screens import grabac
from cogs.table.screens.panel import hand_parts
from cogs.table.screens.scene import Scene
from cogs.transport.answers import Answers
from cogs.transport.installs import is_on_ephemeral
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, row, screen, text
from data.language.voice import Voice
from data.store.core.people import People
from engine.cards import Cards
from engine.refusal import Refused
from engine.table.picks import Picks
from engine.tutorial import LEARNER, RIVAL, STEPS, Lesson, LessonStep, Position

MOST_MOVES = 2  # With more, the coach would scroll off a phone.


class _WithoutPrompts(Voice):
    """The panel's own prompts offer every move, which would contradict the coach."""

    def __call__(self, key: str, /, **values: Any) -> str:
        return "" if key.startswith("panel.do.") else super().__call__(key, **values)


class LessonScene(Scene):
    def __init__(self, lesson: Lesson, faces: CardFaces, say: Voice) -> None:
        super().__init__(lesson.view, faces, _WithoutPrompts(say.language, cards_as_words=say.cards_as_words))
        self.lesson = lesson

    @property
    def deadline(self) -> None:
        return None

    def press(self, verb: str, cards: Cards = ()) -> str:
        at = self.lesson.position
        return Learn(self.table.language, at.done, at.picks, at.buried, verb, cards).id

    def id_of(self, click: TableClick) -> str:
        match click:
            case CardTap(card=card) | PoolTap(card=card):
                return self.press("card", (card,))
            case GrabPicks():
                return self.press("grab")
            case MakeMove(_, verb, _, cards):
                return self.press(verb, cards)
        return self.press(click.verb if isinstance(click, Press) else "off_script")

    def last_moves(self, count: int) -> str:
        return super().last_moves(min(count, MOST_MOVES))


@dataclass
class Tutorial:
    """Each press is answered by redrawing the private message that it was on."""

    answers: Answers
    faces: CardFaces
    people: People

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
        scene = LessonScene(lesson_at(position), self.faces, self.people.voice(interaction.user.id, click.language))
        on_welcome = not is_on_ephemeral(interaction)
        await (self.answers.tell if on_welcome else self.answers.update)(interaction, _screen(scene, slip))


def _screen(scene: LessonScene, slip: Refused | None = None) -> Screen:
    step = scene.lesson.position.step
    if step is None:
        return _farewell(scene)
    return screen(_coach(scene, step, slip), *_game(scene, step))


def _coach(scene: LessonScene, step: LessonStep, slip: Refused | None) -> Part:
    say, position = scene.say, scene.lesson.position
    cards = [scene.faces((card,)) for card in step.cards]
    why, do = (say(f"tutorial.{step.name}.{line}", cards=cards, rival=scene.names[RIVAL]) for line in ("why", "do"))
    nudge = say(f"tutorial.{slip.code}", tried=scene.faces(slip.cards), run=scene.faces(step.cards)) if slip else None
    return box(
        text(
            f"-# {say('tutorial.progress', number=position.done + 1, of=len(STEPS))}",
            why,
            f"👉 {do}",
            f"💡 {nudge}" if nudge else None,
        )
    )


def _game(scene: LessonScene, step: LessonStep) -> list[Part | None]:
    picks = scene.lesson.position.picks
    if step.verb == "ready":
        return [*grabac.call(scene).parts]
    if step.verb == "grab":  # No card is green here, since finding the run is the exercise.
        return [*grabac.race(scene, 0, {LEARNER: Picks(picks)}).parts]
    wanted = {scene.press("card", (card,)) for card in scene.lesson.wanted_cards} | {scene.press(step.verb, picks)}
    accent = Accent.GREEN if LEARNER in scene.table.awaited else Accent.GREY
    skip = button(scene.say("button.skip"), scene.press("skip"), Style.GO) if step.verb == "skip" else None
    return [_lit(box(*hand_parts(scene, picks, None), accent=accent), wanted), row(skip)]


def _lit(part: Part, wanted: Collection[str]) -> Part:
    if "components" in part:
        return part | {"components": [_lit(child, wanted) for child in part["components"]]}
    lit = part.get("custom_id") in wanted and not part.get("disabled")
    return part | {"style": Style.GO.value} if lit else part


def _farewell(scene: LessonScene) -> Screen:
    say = scene.say
    own, other = scene.table.points
    return screen(
        box(
            text(say("tutorial.end.title"), scene.last_moves(2), say("tutorial.end.score", own=own, other=other)),
            divider(),
            text(say("tutorial.end.next")),
        ),
        row(
            button(say("button.play_now"), PlayNow().id, Style.GO),
            scene.rules_button(),
            button(say("button.learn_again"), Learn(say.language).id),
        ),
    )

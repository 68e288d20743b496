"""The tutorial: a coach's words over the game's own screens, with the buttons to press in green."""

from collections.abc import Collection
from typing import Any

from cogs.screens import grabac
from cogs.screens.common import Scene
from cogs.screens.markup import Faces
from cogs.screens.panel import hand_parts
from cogs.screens.parts import Accent, Part, Screen, Style, box, button, divider, route, row, screen, text
from data.language.voice import Voice
from engine.refusal import Refused
from engine.table.picks import Picks
from engine.tutorial import LEARNER, RIVAL, STEPS, Lesson, Position, Step

LEARN_CLICK = "learn"
MOST_MOVES = 2  # with more, the coach would scroll off a phone


class _WithoutPrompts(Voice):
    """The panel's own prompts offer every move, which would contradict the coach."""

    def __call__(self, key: str, /, **values: Any) -> str:
        return "" if key.startswith("panel.do.") else super().__call__(key, **values)


class LessonScene(Scene):
    """Every button carries the position, so a press means the same however late or often it arrives."""

    def __init__(self, lesson: Lesson, faces: Faces) -> None:
        super().__init__(lesson.view, faces)
        self.lesson = lesson
        self.say = _WithoutPrompts(lesson.view.language)

    def click(self, verb: str, *arguments: object) -> str:
        at = self.lesson.position
        return route(
            LEARN_CLICK, self.table.language, at.done, "-".join(at.picks), "-".join(at.buried), verb, *arguments
        )

    def move_click(self, verb: str, *arguments: object) -> str:
        return self.click(verb, *arguments)

    def clock(self) -> str:
        return ""

    def last_moves(self, count: int) -> str:
        return super().last_moves(min(count, MOST_MOVES))


def read_position(done: str, picks: str, buried: str) -> Position:
    """The reverse of `LessonScene.click`."""
    return Position(int(done), *(tuple(cards.split("-")) if cards else () for cards in (picks, buried)))


def tutorial(scene: LessonScene, slip: Refused | None = None) -> Screen:
    step = scene.lesson.position.step
    if step is None:
        return _farewell(scene)
    return screen(_coach(scene, step, slip), *_game(scene, step))


def _coach(scene: LessonScene, step: Step, slip: Refused | None) -> Part:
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


def _game(scene: LessonScene, step: Step) -> list[Part | None]:
    picks = scene.lesson.position.picks
    if step.verb == "ready":
        return [*grabac.call(scene).parts]
    if step.verb == "grab":  # nothing is green here: finding the run is the exercise
        return [*grabac.race(scene, 0, {LEARNER: Picks(picks)}).parts]
    wanted = {scene.click("card", card) for card in scene.lesson.wanted_cards} | {scene.click(step.verb, *picks)}
    accent = Accent.GREEN if LEARNER in scene.table.awaited else Accent.GREY
    skip = scene.button("skip", style=Style.GO) if step.verb == "skip" else None
    return [_lit(box(*hand_parts(scene, picks, None), accent=accent), wanted), row(skip)]


def _lit(part: Part, wanted: Collection[str]) -> Part:
    if "components" in part:
        return part | {"components": [_lit(child, wanted) for child in part["components"]]}
    lit = part.get("custom_id") in wanted and not part.get("disabled")
    return part | {"style": Style.GO.value} if lit else part


def _farewell(scene: LessonScene) -> Screen:
    say = scene.say
    own, other = scene.table.banked
    return screen(
        box(
            text(say("tutorial.end.title"), scene.last_moves(2), say("tutorial.end.score", own=own, other=other)),
            divider(),
            text(say("tutorial.end.next")),
        ),
        row(scene.rules_button(), button(say("button.learn_again"), route(LEARN_CLICK, say.language))),
    )

"""Choosing the next game against the computer."""

from cogs.common.clicks import PlayNow
from cogs.table.clicks import NewSoloGame
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, row, screen, text
from data.language.voice import Voice
from engine.ladder import LEVELS, level_above, strongest
from engine.options import Language, Options
from engine.table.solo import has_won, rivals

RIVAL_COUNTS = (1, 3)


def choice(say: Voice, language: Language, options: Options, running: str | None) -> Screen:
    """`running` is the id of the table that a new game would end."""

    def levels(count: int) -> list[Part | None]:
        clicks = {level: NewSoloGame.of(language, options, (level,) * count, running or "") for level in LEVELS}
        buttons = [button(say(f"level.{level}").capitalize(), click.id) for level, click in clicks.items()]
        return [text(say("solo.rivals", n=count)), row(*buttons)]

    return screen(
        box(
            text(f"### {say('button.new_game')}", say("solo.gives_up") if running else None),
            *(part for count in RIVAL_COUNTS for part in levels(count)),
            accent=Accent.GREY,
        ),
        row(button(say("button.go_on"), PlayNow().id, Style.GO) if running else None),
    )


def new_game_button(scene: Scene) -> Part:
    table = scene.table
    return button(scene.say("button.new_game"), NewSoloGame.of(table.language, table.options, ends=table.id).id)


def again_buttons(scene: Scene) -> list[Part]:
    """A win offers the next level."""
    table, say, levels = scene.table, scene.say, rivals(scene.table)
    above = level_above(strongest(levels)) if has_won(table, table.points) else None
    same = NewSoloGame.of(table.language, table.options, levels)
    again = button(say("button.play_again"), same.id, Style.PLAIN if above else Style.GO)
    if above is None:
        return [again]
    harder = NewSoloGame.of(table.language, table.options, (above,) * len(levels))
    return [button(say("button.next_level", level=say(f"level.{above}")), harder.id, Style.GO), again]

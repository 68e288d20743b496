"""Choosing the next game against the computer."""

from cogs.common.clicks import PlayNow
from cogs.table.clicks import NewSoloGame
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, row, screen, text
from data.language.voice import Voice
from engine.ladder import LEVELS, level_above, strongest
from engine.options import Language, Options
from engine.table.outcome import would_lose
from engine.table.solo import is_ladder_win, rivals
from engine.table.state import Table

RIVAL_COUNTS = (1, 3)


def choice(say: Voice, language: Language, options: Options, running: Table | None) -> Screen:
    """`running` is the game that a new one would end."""
    ends = running.id if running else ""
    warning = f"{say('solo.gives_up')} {cost_of_giving_up(say, running)}" if running else None

    def levels(count: int) -> list[Part | None]:
        clicks = {level: NewSoloGame.of(language, options, (level,) * count, ends) for level in LEVELS}
        buttons = [button(say(f"level.{level}").capitalize(), click.id) for level, click in clicks.items()]
        return [text(say("solo.rivals", n=count)), row(*buttons)]

    return screen(
        box(
            text(
                f"### {say('button.new_game')}",
                warning,
            ),
            *(part for count in RIVAL_COUNTS for part in levels(count)),
            accent=Accent.GREY,
        ),
        row(button(say("button.go_on"), PlayNow().id, Style.GO) if running else None),
    )


def cost_of_giving_up(say: Voice, table: Table) -> str:
    return say("solo.counts_as_lost" if would_lose(table) else "solo.costs_nothing")


def ladder_rule(scene: Scene) -> str | None:
    """It stands on the panel throughout, so that neither a hint nor giving up has a cost that was not told."""
    if not scene.table.is_against_computers:
        return None
    return f"-# {scene.say('solo.rule_hinted' if scene.table.hinted else 'solo.rule')}"


def new_game_button(scene: Scene) -> Part:
    table = scene.table
    return button(scene.say("button.new_game"), NewSoloGame.of(table.language, table.options, ends=table.id).id)


def again_buttons(scene: Scene) -> list[Part]:
    """A win offers the next level."""
    table, say, levels = scene.table, scene.say, rivals(scene.table)
    above = level_above(strongest(levels)) if is_ladder_win(table) else None
    same = NewSoloGame.of(table.language, table.options, levels)
    again = button(say("button.play_again"), same.id, Style.PLAIN if above else Style.GO)
    if above is None:
        return [again]
    harder = NewSoloGame.of(table.language, table.options, (above,) * len(levels))
    return [button(say("button.next_level", level=say(f"level.{above}")), harder.id, Style.GO), again]

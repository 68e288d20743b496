"""The lobby."""

from typing import get_args

from cogs.screens.common import Scene
from cogs.screens.parts import MAX_ROW, Part, Screen, Style, box, button, menu, menus, row, screen, text
from data.language.voice import Voice, language_names
from engine.options import CLOCK_OFF, ONE_DEAL_EACH, Options
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Level, Rules

BEST_UP_TO = 6
REMOVE = "remove"


def lobby(scene: Scene) -> Screen:
    table, say = scene.table, scene.say
    seats = [
        f"{seat + 1}. {name}"
        + (f" · {say('lobby.host')}" if player.id == table.host else "")
        + (f" · {say(f'level.{player.level}')}" if player.level else "")
        for seat, (player, name) in enumerate(zip(table.players, scene.names, strict=True))
    ]
    count = len(seats)
    next_step = "alone" if count < MIN_PLAYERS else "crowded" if count > BEST_UP_TO else "ready"
    return screen(
        box(
            text(f"## {say('word.dimnjak')}", say("lobby.pitch")),
            text(f"**{say('lobby.seats', count=count, most=MAX_PLAYERS)}**", *seats),
            text(
                say(f"lobby.{next_step}", host=scene.names[table.seated(table.host)]),
                f"-# {describe_options(say, table.options)}",
                f"-# {say('board.no_reactions')}" if table.reactions_refused else None,
            ),
        ),
        row(
            scene.button("join", style=Style.PRIMARY),
            scene.button("leave"),
            button(say("button.start"), scene.click("start", table.wait), Style.GO, enabled=count >= MIN_PLAYERS),
        ),
        row(_computer_menu(scene)),
        *_rules_and_languages(scene),
    )


def _rules_and_languages(scene: Scene) -> list[Part | None]:
    names, current = language_names(), scene.say.language
    if len(names) > MAX_ROW:
        switch = menus(scene.click("language"), list(names.items()), names[current], current)
        return [row(scene.rules_button()), *switch]
    others = [button(name, scene.click("language", code)) for code, name in names.items() if code != current]
    return [row(scene.rules_button(), *others)]


def describe_options(say: Voice, options: Options) -> str:
    rules, usual = options.rules, Rules()
    return " · ".join(
        [
            say("options.each") if options.deals == ONE_DEAL_EACH else say("options.deals", n=options.deals),
            _turn_time(say, options.turn_seconds),
            say(f"options.{options.grab_by}"),
            *[
                say(f"options.{rule}.{getattr(rules, rule)}")
                for rule in Rules.__struct_fields__
                if getattr(rules, rule) != getattr(usual, rule)
            ],
        ]
    )


def _turn_time(say: Voice, seconds: int) -> str:
    if seconds == CLOCK_OFF:
        return say("options.no_clock")
    size, unit = (3600, "hours") if seconds % 3600 == 0 else (60, "minutes") if seconds % 60 == 0 else (1, "seconds")
    return say("options.turn", time=say(f"unit.{unit}", n=seconds // size))


def _computer_menu(scene: Scene) -> Part:
    say = scene.say
    computers = sum(player.level is not None for player in scene.table.players)
    choices = [(level, say("lobby.computer", level=say(f"level.{level}"))) for level in get_args(Level)]
    if computers:
        choices.append((REMOVE, say("lobby.remove_computer")))
    return menu(scene.click("computer", computers), choices, say("button.computer"))

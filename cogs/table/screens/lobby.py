"""The lobby."""

from typing import get_args

from cogs.common.languages import language_rows
from cogs.common.table_options import options_in_words
from cogs.table.clicks import Notify, SetComputers, SetLanguage
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Part, Screen, Style, box, button, menu, row, screen, text
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Level
from engine.table.seating import in_tables, may_split

BEST_UP_TO = 6


def lobby(scene: Scene, *, holds_threads: bool = False) -> Screen:
    table, say = scene.table, scene.say
    seats = [
        f"{seat + 1}. {name}"
        + (f" · {say('lobby.host')}" if player.id == table.host else "")
        + (f" · {say(f'level.{player.level}')}" if player.level else "")
        for seat, (player, name) in enumerate(zip(table.players, scene.names, strict=True))
    ]
    count = len(seats)
    splits = holds_threads and may_split(table)
    host = scene.names[table.seated(table.host)]
    if splits:
        next_step = say("lobby.split", host=host, n=len(in_tables(seats)))
    else:
        size = "alone" if count < MIN_PLAYERS else "crowded" if count > BEST_UP_TO else "ready"
        next_step = say(f"lobby.{size}", host=host)
    return screen(
        box(
            text(f"## {say('word.dimnjak')}", say("lobby.pitch")),
            text(f"**{say('lobby.seats', count=count, most=MAX_PLAYERS)}**", *seats),
            text(next_step, f"-# {options_in_words(say, table.options)}"),
        ),
        row(
            scene.button("join", Style.PRIMARY),
            scene.button("leave"),
            scene.button("start", Style.PLAIN if splits else Style.GO, table.wait, enabled=count >= MIN_PLAYERS),
        ),
        row(_computer_menu(scene)),
        *language_rows(say.language, lambda language: SetLanguage(table.id, language).id, scene.rules_button()),
        # Split comes and goes at the end of a row that is always there, so that no other button moves.
        row(
            button(say("button.notify_on"), Notify("on").id) if scene.reach == "bot" else None,
            scene.button("split", Style.GO, table.wait) if splits else None,
        ),
    )


def _computer_menu(scene: Scene) -> Part:
    say = scene.say
    computers = sum(player.level is not None for player in scene.table.players)
    choices = [(level, say("lobby.computer", level=say(f"level.{level}"))) for level in get_args(Level)]
    if computers:
        choices.append(("remove", say("lobby.remove_computer")))
    return menu(SetComputers(scene.table.id, computers).id, choices, say("button.computer"))

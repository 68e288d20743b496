"""The lobby."""

from typing import get_args

from cogs.common.languages import language_rows
from cogs.common.table_options import duration_in_words, options_in_words
from cogs.table.clicks import Notify, SetComputers, SetFormat, SetFriendly, SetLanguage, SplitAndStart, Start
from cogs.table.screens.result import tally_line
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Part, Screen, Style, box, button, menu, row, screen, text
from engine.options import Options
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Level
from engine.table.formats import FORMATS, expected_seconds, format_of, in_format
from engine.table.lobby import in_tables, may_split

BEST_UP_TO = 6


def lobby(scene: Scene, *, holds_threads: bool = False) -> Screen:
    table, say = scene.table, scene.say
    splits = holds_threads and may_split(table)
    expected = [person for person in table.last_players if table.seat_of(person.id) is None]
    seats_at_table = len(in_tables(table.seats)[0]) if splits else max(len(table.seats) + len(expected), MIN_PLAYERS)
    return screen(
        box(
            text(f"## {say('word.dimnjak')}", tally_line(scene, table.last_players) or say("lobby.pitch")),
            text(
                f"**{say('lobby.seats', count=len(table.seats), most=MAX_PLAYERS)}**",
                *(_seat_line(scene, seat) for seat in range(len(table.seats))),
                f"⏳ {say('lobby.waiting_for', names=scene.named(expected))}" if expected else None,
            ),
            text(
                _next_step(scene, splits=splits),
                f"-# {options_in_words(say, table.options)} · {_length(scene, table.options, seats_at_table)}",
            ),
        ),
        row(scene.button("join", Style.PRIMARY), scene.button("leave"), _main_button(scene, splits=splits)),
        row(_format_menu(scene, seats_at_table)),
        row(_computer_menu(scene)),
        *language_rows(say.language, lambda language: SetLanguage(table.id, language).id, scene.rules_button()),
        # The last button comes and goes at the end of the last row, so that no other moves.
        row(
            _friendly_button(scene),
            button(say("button.notify_on"), Notify("on").id) if scene.reach == "bot" else None,
            scene.button_for(Start(table.id, table.clock.wait), "button.start") if splits else None,
        ),
    )


def _seat_line(scene: Scene, number: int) -> str:
    line, seat = f"{number + 1}. {scene.names[number]}", scene.table.seats[number]
    if seat.level:
        return f"{line} · {scene.say(f'level.{seat.level}')}"
    return f"{line} · {scene.say('lobby.host')}" if seat.player == scene.table.host else line


def _next_step(scene: Scene, *, splits: bool) -> str:
    seats = scene.table.seats
    if splits:
        return scene.say("lobby.split", host=scene.host_name, n=len(in_tables(seats)))
    if len(seats) < MIN_PLAYERS:
        return scene.say("lobby.alone")
    return scene.say("lobby.crowded" if len(seats) > BEST_UP_TO else "lobby.ready", host=scene.host_name)


def _main_button(scene: Scene, *, splits: bool) -> Part:
    table = scene.table
    if splits:
        return scene.button_for(SplitAndStart(table.id, table.clock.wait), "button.split", Style.GO)
    has_enough = len(table.seats) >= MIN_PLAYERS
    return scene.button_for(Start(table.id, table.clock.wait), "button.start", Style.GO, enabled=has_enough)


def _friendly_button(scene: Scene) -> Part:
    table = scene.table
    if table.options.friendly:
        return scene.button_for(SetFriendly(table.id, "off"), "button.friendly", Style.PRIMARY)
    return scene.button_for(SetFriendly(table.id, "on"), "button.friendly")


def _format_menu(scene: Scene, seats: int) -> Part:
    say, options = scene.say, scene.table.options
    choices = [
        (each, f"{say(f'format.{each}')} · {_length(scene, in_format(options, each), seats)}") for each in FORMATS
    ]
    return menu(SetFormat(scene.table.id).id, choices, say("lobby.format"), chosen=format_of(options))


def _length(scene: Scene, options: Options, seats: int) -> str:
    return scene.say("lobby.about", time=duration_in_words(scene.say, expected_seconds(options, seats)))


def _computer_menu(scene: Scene) -> Part:
    say = scene.say
    computers = sum(seat.is_computer for seat in scene.table.seats)
    choices = [(level, say("lobby.computer", level=say(f"level.{level}"))) for level in get_args(Level)]
    if computers:
        choices.append(("remove", say("lobby.remove_computer")))
    return menu(SetComputers(scene.table.id, computers).id, choices, say("button.computer"))

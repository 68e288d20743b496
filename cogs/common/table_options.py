"""A table's options as a command takes them, and in words."""

import inspect
import re
from collections.abc import Mapping
from typing import Any, TypeVar, get_args, get_type_hints

from discord import app_commands
from msgspec.structs import replace

from cogs.transport.commands import choices, describe_options
from data.language.typed_cards import is_phrase, plain, typed_words
from data.language.typed_durations import seconds_in
from data.language.typed_marks import marked
from data.language.voice import Voice
from engine.options import (
    CLOCK_OFF,
    DAY,
    MAX_DEALS,
    MAX_TURN_SECONDS,
    MIN_TURN_SECONDS,
    ONE_DEAL_EACH,
    GrabBy,
    Options,
)
from engine.refusal import Refused
from engine.rules import Rules

T = TypeVar("T")

HOUSE_RULES = {name: get_args(values) for name, values in get_type_hints(Rules).items()}
TABLE_OPTIONS = ("deals", "turn_time", "grabac", *HOUSE_RULES)


def with_table_options(command: T) -> T:
    """Gives a command one option for each of `TABLE_OPTIONS`. They arrive in its `**typed`, for `chosen_options`."""
    callback: Any = command
    signature = inspect.signature(callback)
    *own, _ = signature.parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=str | None)
        for name in TABLE_OPTIONS
    ]
    callback.__signature__ = signature.replace(parameters=[*own, *added])  # discord.py reads a command's options here.
    rules = {name: choices(f"options.{name}", values) for name, values in HOUSE_RULES.items()}
    offer = app_commands.choices(grabac=choices("options", get_args(GrabBy)), **rules)
    return offer(describe_options(*TABLE_OPTIONS)(command))


def chosen_options(usual: Options, typed: Mapping[str, str | None]) -> Options:
    """The usual options, changed by those that were given."""
    deals, turn_time = typed["deals"], typed["turn_time"]
    return replace(
        usual,
        deals=usual.deals if deals is None else read_deals(deals),
        turn_seconds=usual.turn_seconds if turn_time is None else read_turn_time(turn_time),
        grab_by=typed["grabac"] or usual.grab_by,
        rules=replace(usual.rules, **{name: typed[name] for name in HOUSE_RULES if typed[name]}),
    )


def read_deals(typed: str) -> int:
    if is_phrase(typed, "typed.each"):
        return ONE_DEAL_EACH
    number = re.fullmatch(r"(\d{1,3}) ?(\D*)", marked(plain(typed[:40])))
    if not number or number[2] not in {"", *typed_words("typed.deals")} or not 1 <= int(number[1]) <= MAX_DEALS:
        raise Refused("bad_deals", typed=typed[:20], n=MAX_DEALS)
    return int(number[1])


def read_turn_time(typed: str) -> int:
    """`90`, `90s`, `1,5 min`, `1m30` and `minut i po` are all the same time."""
    if is_phrase(typed, "typed.off"):
        return CLOCK_OFF
    line = marked(plain(typed[:60]))
    if clock := re.fullmatch(r"(\d\d?):(\d\d)", line):
        raise Refused("turn_time_without_unit", typed=clock[0])
    seconds = seconds_in(line, bare_seconds=True)
    if seconds is None or not MIN_TURN_SECONDS <= seconds <= MAX_TURN_SECONDS:
        raise Refused("bad_turn_time", typed=typed[:20])
    return seconds


def options_in_words(say: Voice, options: Options) -> str:
    """House rules are named only where they are not the usual ones."""
    rules, usual = options.rules, Rules()
    unusual = [name for name in HOUSE_RULES if getattr(rules, name) != getattr(usual, name)]
    words = [
        say("options.friendly") if options.friendly else None,
        say("options.each") if options.deals == ONE_DEAL_EACH else say("options.deals", n=options.deals),
        _turn_time(say, options.turn_seconds),
        say(f"options.{options.grab_by}"),
        *[say(f"options.{name}.{getattr(rules, name)}") for name in unusual],
    ]
    return " · ".join(filter(None, words))


def duration_in_words(say: Voice, seconds: float) -> str:
    """Rounded, for an estimate."""
    if seconds >= 2 * DAY:
        return say("unit.days", n=round(seconds / DAY))
    if seconds >= 2 * 3600:
        return say("unit.hours", n=round(seconds / 3600))
    return say("unit.minutes", n=round(seconds / 60))


def _turn_time(say: Voice, seconds: int) -> str:
    if seconds == CLOCK_OFF:
        return say("options.no_clock")
    if seconds % 3600 == 0:
        time = say("unit.hours", n=seconds // 3600)
    elif seconds % 60 == 0:
        time = say("unit.minutes", n=seconds // 60)
    else:
        time = say("unit.seconds", n=seconds)
    return say("options.turn", time=time)

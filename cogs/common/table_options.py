"""A table's options as a command takes them, and in words."""

import re
from typing import Any, TypeVar, get_args

from discord import app_commands
from msgspec.structs import replace

from cogs.transport.commands import choices, describe_options
from data.language.typed_cards import plain, typed_words
from data.language.typed_durations import seconds_in
from data.language.voice import Voice
from engine.options import (
    CLOCK_OFF,
    MAX_DEALS,
    MAX_TURN_SECONDS,
    MIN_TURN_SECONDS,
    ONE_DEAL_EACH,
    GrabBy,
    Options,
)
from engine.refusal import Refused
from engine.rules import Ace, GrabacStart, OdzacarRule, Rules

T = TypeVar("T")


def with_table_options(command: T) -> T:
    """Describes the options `deals`, `turn_time`, `grabac`, `ace`, `odzacar` and `grabac_start`."""
    describe = describe_options("deals", "turn_time", "grabac", "ace", "odzacar", "grabac_start")
    offer = app_commands.choices(
        grabac=choices("options", get_args(GrabBy)),
        ace=choices("options.ace", get_args(Ace)),
        odzacar=choices("options.odzacar", get_args(OdzacarRule)),
        grabac_start=choices("options.grabac_start", get_args(GrabacStart)),
    )
    return offer(describe(command))


def chosen_options(
    usual: Options, deals: str | None, turn_time: str | None, grabac: str | None, **rules: str | None
) -> Options:
    """The usual options, changed by those that were given."""
    given: dict[str, Any] = {name: value for name, value in rules.items() if value}
    return replace(
        usual,
        deals=usual.deals if deals is None else read_deals(deals),
        turn_seconds=usual.turn_seconds if turn_time is None else read_turn_time(turn_time),
        grab_by=grabac or usual.grab_by,
        rules=replace(usual.rules, **given),
    )


def read_deals(typed: str) -> int:
    words = plain(typed).strip()
    if words in typed_words("typed.each"):
        return ONE_DEAL_EACH
    number = re.fullmatch(r"(\d{1,3}) ?(\D*)", words)
    if not number or number[2] not in {"", *typed_words("typed.deals")} or not 1 <= int(number[1]) <= MAX_DEALS:
        raise Refused("bad_deals", typed=typed[:20], n=MAX_DEALS)
    return int(number[1])


def read_turn_time(typed: str) -> int:
    """`90`, `90s`, `1,5 min` and `1m 30s` are all the same time."""
    words = " ".join(plain(typed[:40]).split())
    if words in typed_words("typed.off"):
        return CLOCK_OFF
    seconds = seconds_in(words, bare_seconds=True)
    if seconds is None or not MIN_TURN_SECONDS <= seconds <= MAX_TURN_SECONDS:
        raise Refused("bad_turn_time", typed=typed[:20])
    return seconds


def options_in_words(say: Voice, options: Options) -> str:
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

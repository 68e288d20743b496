"""The keys and values that the source asks for, against the English catalogue."""

import re
from collections import defaultdict
from itertools import product
from typing import get_args, get_type_hints

import pytest

from cogs.common.table_options import HOUSE_RULES, TABLE_OPTIONS
from cogs.common.zones import ZONES
from data.language.hints import Wording
from data.language.narration import narrate
from data.language.voice import Voice, languages
from engine.actions import Move
from engine.cards import RANKS, SUITS
from engine.computer.advice import Fact, Hint
from engine.deal import Phase
from engine.events import Event
from engine.table.seat import COMPUTER_NAMES
from engine.tutorial import STEPS
from tests.support.catalogues import ENGLISH_TEXTS, placeholders
from tests.support.source_keys import Source

LESSON_SLIPS = {"off_script", "wrong_grab"}  # refusals that the tutorial words for itself
PHASES = set(get_args(Phase))
WAITS = PHASES - {"grabac", "over"}
SAMPLES = {"seat": 0, "kind": "run"} | dict.fromkeys(("give", "take", "gave", "got", "card"), "7H")


def holes(literal):
    """What fills the holes of an f-string, where that is an attribute or anything else that cannot be followed."""
    return {
        **{f"admin.{part}.*": [literal("Deed")] for part in ("confirm", "did", "done")},
        "advice.move.*": [[move.__name__.lower() for move in get_args(Move)]],
        "advice.fact.*": [literal("Claim")],
        "advice.rule.*": [literal("Kind")],
        "advice.suit.*": [SUITS],
        "report.decider.*": [literal("Cause")],
        "card.rank.*": [RANKS],
        "card.suit.*": [SUITS],
        "me.*.*": [literal("Switch"), ["on", "off"]],
        "me.*.turn_*": [literal("Switch"), ["on", "off"]],
        "closed.*": [literal("Closure") - {"finished"}],
        "button.*": [literal("PressVerb")],
        "computer.*": [COMPUTER_NAMES],
        "daily.ending.*": [literal("Ending")],
        "daily.kind.*": [literal("Kind")],
        "grabac.how.*": [literal("GrabBy")],
        "kind.*": [literal("Kind")],
        "level.*": [literal("Level")],
        "options.*": [literal("GrabBy")],
        "panel.do.*": [
            ["swap", "take", "leave", "keep", "declare", "odzacar", "odzacar_picked", "remont", "remont_picked"]
        ],
        "panel.title.*": [WAITS],
        "ping.*": [PHASES - {"over"}],
        "invitation.*": [literal("Occasion")],
        "tournament.button.*": [literal("TournamentVerb")],
        "tournament.ended.*": [["unplayed", "void", "too_few", "never_started", "missed", "cancelled", "no_rooms"]],
        "tournament.own.*": [["opening", "watching", "waiting", "last_round", "out"]],
        "report.grade.*": [literal("Grade")],
        "format.*": [literal("Format")],
        "put_out.*": [literal("Sanction")],
        "tournament.by.*": [["moved", "ended_round", "cancelled"]],
        "tournament.ping.*": [["opened", "moved", "check_in"]],
        "panel.*": [["odzacar_ready", "odzacar_early", "odzacar_spent"]],
        "role.*": [literal("RoleFault")],
        "set_up.region.*": [ZONES],
        "standings.by.*": [literal("Measure")],
        "standings.period.*": [literal("Period")],
        "standings.score.*": [literal("Measure") - {"rating"}],
        "terminal.call.*": [["ready", "odzacar_early", "odzacar_spent", "odzacar_used", "odzacar_off"]],
        "terminal.kind.*": [literal("Kind")],
        "terminal.suit_letter.*": [SUITS],
        "tutorial.*": [LESSON_SLIPS],
        "tutorial.*.*": [[step.name for step in STEPS], ["why", "do"]],
        "typed.*": [literal("Verb") | literal("Request")],
        "typed.month.*": [range(1, 13)],
        "typed.rank.*": [RANKS],
        "typed.suit.*": [SUITS],
        "typed.weekday.*": [range(1, 8)],
        "waiting.*": [{*WAITS, "swapped"}],
    }


@pytest.fixture(scope="module")
def source():
    source = Source()
    source.families = {
        shape: {shape.replace("*", "{}").format(*values) for values in product(*fillings)}
        for shape, fillings in holes(source.literal).items()
    }
    # A house rule needs no line here.
    source.families["table options"] = {f"option.{name}" for name in TABLE_OPTIONS}
    source.families["options.*.*"] = {
        f"options.{name}.{value}" for name, values in HOUSE_RULES.items() for value in values
    }
    return source


@pytest.fixture(scope="module")
def uses(source):
    return [use for use in source.uses() if use.key.removeprefix("refused.") not in LESSON_SLIPS]


class Listener(Voice):
    def __init__(self, language="en"):
        super().__init__(language)
        self.keys = set()

    def __call__(self, key, /, **values):
        self.keys.add(key)
        return super().__call__(key, **values)


def samples(union):
    for kind in get_args(union):
        hints = get_type_hints(kind)
        fields = [
            get_args(hints[field]) if field == "cause" else [SAMPLES.get(field, ("7H", "8H"))]
            for field in kind.__struct_fields__
        ]
        yield from (kind(*values) for values in product(*fields))


def narrated(language="en"):
    """The keys of all events, which come from the names of their classes."""
    say = Listener(language)
    for event in samples(Event):
        narrate(say, event, ["Ana"])
    return say.keys


def needs(key):
    forms = ENGLISH_TEXTS[key]
    return {re.match(r"\w*", name)[0] for name in placeholders(forms)} | ({"n"} if len(forms) > 1 else set())


def test_every_key_that_the_source_can_ask_for_exists(source, uses):
    assert {(use.key, use.place) for use in uses if use.key not in ENGLISH_TEXTS} == set()
    assert {key for keys in source.families.values() for key in keys} - ENGLISH_TEXTS.keys() == set()


def test_every_string_that_looks_like_a_key_is_one(source):
    groups = "|".join({key.partition(".")[0] for key in ENGLISH_TEXTS})
    beginnings = {key[: dot.start()] for key in ENGLISH_TEXTS for dot in re.finditer(r"\.", key)}
    alike = {text for text in source.strings() if re.fullmatch(rf"({groups})(\.\w+)+(?<!\.png|\.csv)(?<!\.json)", text)}
    assert alike - ENGLISH_TEXTS.keys() - beginnings == set()


def test_every_built_key_can_match_a_text(source):
    assert {shape for shape in source.shapes() if not any(re.fullmatch(shape, key) for key in ENGLISH_TEXTS)} == set()


def test_no_text_is_unused(source, uses):
    unused = ENGLISH_TEXTS.keys() - {use.key for use in uses} - source.strings() - narrated()
    unused -= source.families["table options"]
    assert unused == set(), "Remove these from every catalogue, or say in `holes` what their f-string is filled with"


def test_every_call_gives_the_values_that_its_text_needs(uses):
    # A variable may hold other keys at each call, so of a function's calls that may ask for a key, one must do.
    lacking = defaultdict(list)
    for use in uses:
        if use.key in ENGLISH_TEXTS and use.given is not None:
            lacking[use.key, use.place].append(needs(use.key) - use.given)
    assert {asked: names for asked, names in lacking.items() if all(names)} == {}


@pytest.mark.parametrize("language", languages())
def test_every_event_and_every_hint_can_be_said(language, source):
    assert narrated(language) >= {key for key in ENGLISH_TEXTS if key.startswith("event.")}
    for move, claim in product(samples(Move), source.literal("Claim")):
        assert Wording(Voice(language), ["Ana"]).hint(Hint(move, Fact(claim, kind="run")))


@pytest.mark.parametrize("language", languages())
def test_descriptions_and_labels_fit_discord(language, uses):
    limits = {key: 100 for key in ENGLISH_TEXTS if key.startswith(("command.", "option."))}
    limits |= {use.key: 100 for use in uses if use.asker == "described"}
    limits |= {key: 80 for key in ENGLISH_TEXTS if key.startswith(("button.", "language.name"))}
    limits |= {use.key: 80 for use in uses if use.receiver in ("button", "link")}
    for key, limit in limits.items():
        assert 0 < len(Voice(language)(key, **dict.fromkeys(needs(key), 100))) <= limit, key


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ("say('a' if x else 'b')", {"a", "b"}),
        ("def f(x):\n kind = 'b' if x else 'c'\n scene.say(f'a.{kind}')", {"a.b", "a.c"}),
        ("Size: TypeAlias = Literal['s', 'l']\ndef f(size: Size): say(f'a.{size}')", {"a.s", "a.l"}),
        ("def f(p, vs): [described(f'{p}.{v}') for v in vs]\nf('a', ['x'])\nf('b', ['y'])", {"a.x", "b.y"}),
        ("def why(): return 'late'\ndef f(): raise Refused(why())", {"refused.late"}),
        ("Voice(language)('a')", {"a"}),
    ],
)
def test_the_check_follows_keys(code, keys):
    assert {use.key for use in Source({"sample.py": code}).uses()} == keys

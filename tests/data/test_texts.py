import re
from pathlib import Path
from string import Formatter

import polib
import pytest

from data.language.cyrillic import to_cyrillic
from data.language.voice import CATALOGUES, Voice

ROOT = Path(__file__).parents[2]
SOURCE = "\n".join(
    path.read_text("utf-8")
    for folder in ("cogs", "console", "data", "engine")
    for path in (ROOT / folder).rglob("*.py")
)


def catalogue():
    return {
        entry.msgctxt: {
            "en": list(filter(None, (entry.msgid, entry.msgid_plural))),
            "sr": list(entry.msgstr_plural.values()) or [entry.msgstr],
        }
        for entry in polib.pofile(CATALOGUES / "sr.po")
    }


def placeholders(forms):
    return [{name for _, name, _, _ in Formatter().parse(form) if name} for form in forms]


def test_every_text_is_in_both_languages_with_the_same_placeholders():
    for key, entry in catalogue().items():
        assert entry.keys() == {"en", "sr"}, key
        english, serbian = ([forms] if isinstance(forms, str) else forms for forms in (entry["en"], entry["sr"]))
        assert (len(english) in (1, 2), len(serbian) in (1, 3)) == (True, True), key
        assert set().union(*placeholders(english)) - {"n"} == set().union(*placeholders(serbian)) - {"n"}, key


def test_every_refusal_and_every_text_named_in_the_source_exists():
    keys = {f"refused.{code}" for code in re.findall(r'Refused\(\s*"(\w+)"', SOURCE)}
    keys |= set(re.findall(r"""\b(?:say|described)\(\s*["']([\w.]+)["']""", SOURCE))
    assert len(keys) > 100
    assert keys - catalogue().keys() == {"refused.off_script", "refused.wrong_grab"}  # the tutorial words its own


@pytest.mark.parametrize(
    ("n", "words"), [(1, "1 bod"), (2, "2 boda"), (5, "5 bodova"), (12, "12 bodova"), (21, "21 bod"), (0, "0 bodova")]
)
def test_serbian_plurals(n, words):
    assert Voice("sr")("unit.points", n=n) == words


def test_cyrillic_leaves_names_commands_and_cards_alone():
    assert to_cyrillic("Odžačar, DALJE, Njega {name} `/swap` K♠ Kec") == "Оџачар, ДАЉЕ, Њега {name} `/swap` K♠ Кец"
    assert Voice("sr-Cyrl")("event.passed", name="Ana") == "Ana каже Даље"


def test_no_cyrillic_word_is_left_half_latin():
    for key, entry in catalogue().items():
        for form in [entry["sr"]] if isinstance(entry["sr"], str) else entry["sr"]:
            assert not re.search(r"[а-џ][a-z]|[a-z][а-џ]", to_cyrillic(form), re.IGNORECASE), key

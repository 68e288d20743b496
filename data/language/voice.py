"""Texts in each language. A language is one gettext catalogue, in which a text's key is its `msgctxt`."""

import re
from collections.abc import Callable
from functools import cache
from gettext import c2py
from pathlib import Path
from typing import Any

import polib

from data.language.cyrillic import to_cyrillic
from engine.options import Language

ENGLISH = "en"
CATALOGUES = Path(__file__).with_name("catalogues")


class Voice:
    """Says texts in one language: `say("unit.points", n=2)`. The value `n` picks among plural forms."""

    def __init__(self, language: Language, *, cards_as_words: bool = False) -> None:
        self.language = language if language in languages() else ENGLISH
        self.cards_as_words = cards_as_words  # for a screen reader

    def __call__(self, key: str, /, **values: Any) -> str:
        forms, plural = _text(self.language, key)
        if not values:
            return forms[0]
        return forms[plural(values["n"]) if len(forms) > 1 else 0].format_map(values)


@cache
def languages() -> list[Language]:
    """English, then the rest by their codes."""
    codes = [path.stem for path in CATALOGUES.glob("*.po") if re.fullmatch(r"[a-z]{2,3}([-_@]\w+)*", path.stem)]
    return sorted(codes, key=lambda code: (code != ENGLISH, code))


def language_names() -> dict[Language, str]:
    return {language: Voice(language)("language.name") for language in languages()}


@cache
def _text(language: Language, key: str) -> tuple[list[str], Callable[[int], int]]:
    texts, plural, latin = _catalogue(language)
    if key in texts:
        forms = texts[key]
    elif latin in languages() and key in _catalogue(latin)[0]:
        forms = [to_cyrillic(form) for form in _catalogue(latin)[0][key]]
    else:
        texts, plural, _ = _catalogue(ENGLISH)
        forms = texts[key]
    return [form.replace("[[", "").replace("]]", "") for form in forms], plural


@cache
def _catalogue(language: Language) -> tuple[dict[str, list[str]], Callable[[int], int], Language | None]:
    """The forms of each finished text, the plural rule, and the language that the rest is transliterated from."""
    file = polib.pofile(CATALOGUES / f"{language}.po", encoding="utf-8")
    if language == ENGLISH:
        texts = {entry.msgctxt: list(filter(None, (entry.msgid, entry.msgid_plural))) for entry in file}
    else:
        texts = {e.msgctxt: list(e.msgstr_plural.values()) or [e.msgstr] for e in file.translated_entries()}
    rule = file.metadata["Plural-Forms"].partition("plural=")[2].rstrip("; ")
    return texts, c2py(rule), file.metadata.get("X-Cyrillic-Of")

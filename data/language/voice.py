"""Texts in each language. A language is one gettext catalogue, in which a text's key is its `msgctxt`."""

import re
from collections.abc import Callable
from functools import cache
from gettext import c2py
from pathlib import Path
from typing import Any, NamedTuple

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
        forms, plural_rule = _text(self.language, key)
        if not values:
            return forms[0]
        form = forms[plural_rule(values["n"])] if len(forms) > 1 else forms[0]
        return form.format_map(values)


class _Catalogue(NamedTuple):
    texts: dict[str, list[str]]  # the plural forms of each finished text, by its key
    plural_rule: Callable[[int], int]  # from a number to the index of its form
    cyrillic_of: Language | None  # the language whose texts are transliterated where this one has none


@cache
def languages() -> list[Language]:
    """English, then the rest by their codes."""
    codes = [path.stem for path in CATALOGUES.glob("*.po") if re.fullmatch(r"[a-z]{2,3}([-_@]\w+)*", path.stem)]
    return sorted(codes, key=lambda code: (code != ENGLISH, code))


def language_names() -> dict[Language, str]:
    return {language: Voice(language)("language.name") for language in languages()}


@cache
def _text(language: Language, key: str) -> tuple[list[str], Callable[[int], int]]:
    """A text's forms and the rule that picks one. A text that the language lacks is given in English."""
    catalogue = _catalogue(language)
    latin = catalogue.cyrillic_of
    if key in catalogue.texts:
        forms = catalogue.texts[key]
    elif latin in languages() and key in _catalogue(latin).texts:
        forms = [to_cyrillic(form) for form in _catalogue(latin).texts[key]]
    else:
        catalogue = _catalogue(ENGLISH)
        forms = catalogue.texts[key]
    # Double brackets only keep a word from being transliterated.
    return [form.replace("[[", "").replace("]]", "") for form in forms], catalogue.plural_rule


@cache
def _catalogue(language: Language) -> _Catalogue:
    file = polib.pofile(CATALOGUES / f"{language}.po", encoding="utf-8")
    texts = {}
    if language == ENGLISH:  # the source language, whose texts are the ids themselves
        for entry in file:
            texts[entry.msgctxt] = [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]
    else:
        for entry in file.translated_entries():
            texts[entry.msgctxt] = list(entry.msgstr_plural.values()) or [entry.msgstr]
    rule = file.metadata["Plural-Forms"].partition("plural=")[2].rstrip("; ")
    return _Catalogue(texts, c2py(rule), file.metadata.get("X-Cyrillic-Of"))

"""Finding the words on a screen that are not of its language."""

import re
from functools import cache

from data.language.voice import _text
from tests.support.catalogues import ENGLISH_TEXTS

WORD = re.compile(r"[^\W\d_]{2,}")
NOT_WORDS = re.compile(r"<[^<>]*>|`[^`]*`")


@cache
def vocabulary(language):
    forms = [form for key in ENGLISH_TEXTS for form in _text(language, key)[0] if not key.startswith("typed.")]
    return {word.lower() for form in forms for word in WORD.findall(re.sub(r"\{.*?\}|`.*?`", " ", form))}


def foreign_words(shown, language, names):
    written = " ".join([shown.text, *(button.get("label", "") for button in shown.buttons)])
    known = vocabulary(language) | {name.lower() for name in names}
    return {word for word in WORD.findall(NOT_WORDS.sub(" ", written)) if word.lower() not in known}

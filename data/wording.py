"""Texts in each language. They live in data/texts/*.toml, with English and Serbian side by side."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

from engine.options import Language

Forms: TypeAlias = str | list[str]  # a list holds the plural forms, chosen by the value `n`

LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "sr": "Srpski", "sr-Cyrl": "Српски"}

_LETTERS = dict(zip(["lj", "nj", "dž", *"abcčćdđefghijklmnoprsštuvzž"], "љњџабцчћдђефгхијклмнопрсштувзж", strict=True))
# Placeholders, `code`, [[foreign words]] and cards (K♠) stay in Latin script.
_PIECE = re.compile(r"(\{.*?\}|`.*?`|\[\[.*?\]\]|[AJQK][♠♥♦♣])|lj|nj|dž|\w", re.IGNORECASE)


def to_cyrillic(latin: str) -> str:
    def convert(piece: re.Match[str]) -> str:
        letter = None if piece[1] else _LETTERS.get(piece[0].lower())
        if letter is None:
            return piece[0]
        return letter.upper() if piece[0][0].isupper() else letter

    return _PIECE.sub(convert, latin)


@cache
def catalogue() -> dict[str, dict[str, Forms]]:
    """Every text by its dotted key, then by `en` and `sr`."""

    def entries(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, dict[str, Forms]]]:
        for name, value in table.items():
            if "en" in value:
                yield prefix + name, value
            else:
                yield from entries(f"{prefix}{name}.", value)

    sources = [path.read_text("utf-8") for path in (files("data") / "texts").iterdir()]
    return {key: entry for source in sources for key, entry in entries("", tomllib.loads(source))}


@cache
def _forms(language: Language, key: str) -> list[str]:
    entry = catalogue()[key]["en" if language == "en" else "sr"]
    forms = [entry] if isinstance(entry, str) else entry
    if language == "sr-Cyrl":
        forms = [to_cyrillic(form) for form in forms]
    return [form.replace("[[", "").replace("]]", "") for form in forms]


class Voice:
    """Says texts in one language: `say("unit.points", n=2)`."""

    def __init__(self, language: Language) -> None:
        self.language: Language = language

    def __call__(self, key: str, /, **values: Any) -> str:
        forms = _forms(self.language, key)
        return forms[self._plural(values["n"]) if len(forms) > 1 else 0].format_map(values)

    def _plural(self, n: int) -> int:
        if self.language == "en":
            return int(n != 1)
        if 11 <= n % 100 <= 14:
            return 2
        return 0 if n % 10 == 1 else 1 if 2 <= n % 10 <= 4 else 2

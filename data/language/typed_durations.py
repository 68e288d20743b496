"""Lengths of time as people type them: `90s`, `1,5 min`, `2 sata 30 minuta`."""

import re

from data.language.typed_cards import typed_words

_UNITS = {1: "typed.seconds", 60: "typed.minutes", 3600: "typed.hours", 86400: "typed.days"}
_AMOUNT = re.compile(r"(\d{1,6}(?:[.,]\d{1,2})?) ?([^\W\d]*)\.? ?")


def seconds_in(words: str, *, bare_seconds: bool = False) -> int | None:
    """None unless `words`, plain and singly spaced, are a duration. `bare_seconds` allows a number on its own."""
    amounts = _AMOUNT.findall(words)
    bare = "s" if bare_seconds and len(amounts) == 1 else "?"  # in `1h 30` the unit of the 30 would be a guess
    sizes = [
        next((size for size, key in _UNITS.items() if (unit or bare) in typed_words(key)), 0) for _, unit in amounts
    ]
    if not amounts or _AMOUNT.sub("", words) or not all(sizes):
        return None
    return round(sum(float(number.replace(",", ".")) * size for (number, _), size in zip(amounts, sizes, strict=True)))

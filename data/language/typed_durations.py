"""Lengths of time as people type them: `90s`, `1,5 min`, `2 sata 30 minuta`."""

import re

from data.language.typed_cards import typed_words

_UNITS = {1: "typed.seconds", 60: "typed.minutes", 3600: "typed.hours", 86400: "typed.days"}
_AMOUNT = re.compile(r"(\d{1,6}(?:[.,]\d{1,2})?) ?([^\W\d]*)\.? ?")


def seconds_in(words: str, *, bare_seconds: bool = False) -> int | None:
    """The seconds that `words` name, or None if they are no duration. `bare_seconds` allows a number on its own.

    The words must have been through `plain`, and have single spaces between them.
    """
    amounts = _AMOUNT.findall(words)
    if not amounts or _AMOUNT.sub("", words):
        return None
    total = 0.0
    for number, unit in amounts:
        size = next((size for size, key in _UNITS.items() if unit in typed_words(key)), None)
        if not unit and bare_seconds and len(amounts) == 1:  # in `1h 30` the unit of the 30 would be a guess
            size = 1
        if size is None:
            return None
        total += float(number.replace(",", ".")) * size
    return round(total)

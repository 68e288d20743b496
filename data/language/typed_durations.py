"""Lengths of time as people type them: `90s`, `1,5 min`, `1m30`, `sat i po`."""

import re

from data.language.typed_cards import typed_words
from data.language.typed_marks import rewritten

_UNITS = {1: "typed.seconds", 60: "typed.minutes", 3600: "typed.hours", 86400: "typed.days"}
_NEXT_SMALLER = {60: 1, 3600: 60, 86400: 3600}
_AS_AMOUNTS = {
    "HALFBEFORE": "HALF",
    r"^(?=[a-z])": "1 ",  # `an hour`
    r"^HALF": "0.5",
    r"^(\d+) ?([a-z]*) AND HALF": r"\1.5 \2",  # `two and a half hours`, `sat i po`
    r" AND | +": " ",
    r"^(\d+):([0-5]\d):([0-5]\d)$": r"\1h \2m \3s",
    r"^(\d+):([0-5]\d) ?([a-z]+)$": r"\1\3 \2",  # `1:30 min`
}
# Other pairs of decimals are left unread, since `1.30 min` may mean 78 or 90 seconds.
_AMOUNT = re.compile(r"(\d{1,6}(?:[.,](?:25|75|\d))?)(?!\d) ?([^\W\d]*)(?:\.(?!\d))? ?")


def seconds_in(line: str, *, bare_seconds: bool = False) -> int | None:
    """The seconds that a `marked` line names, or None if it is no duration. `bare_seconds` allows a lone number."""
    line = rewritten(line, _AS_AMOUNTS)
    amounts = _AMOUNT.findall(line)
    if not amounts or _AMOUNT.sub("", line):
        return None
    total = 0.0
    implied = 1 if bare_seconds and len(amounts) == 1 else None  # the unit of a number that has none
    for number, unit in amounts:
        size = next((size for size, key in _UNITS.items() if unit in typed_words(key)), None) if unit else implied
        if size is None:
            return None
        total += float(number.replace(",", ".")) * size
        implied = _NEXT_SMALLER.get(size) if unit else None  # `1h 30`
    return round(total)

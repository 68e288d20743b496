"""The words of times and durations, in any language, as marks: `sutra u osam uveče` is `DAYS1 8 EVENING`.

Marks are capitals, so they cannot clash with what was typed, which `plain` has lowered.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeAlias

from data.language.typed_cards import plain, typed_words
from data.language.voice import Voice, languages

Rewrites: TypeAlias = Mapping[str, str | Callable[[re.Match[str]], str]]

_MARKS = {
    "typed.time.filler": "",
    "typed.time.and": "AND",
    "typed.time.in": "IN",
    "typed.time.half": "HALF",
    "typed.time.and_a_half": "AND HALF",
    "typed.time.a_week": "7 days",
    "typed.time.half_past": "HALFPAST",
    "typed.time.half_before": "HALFBEFORE",
    "typed.time.next": "NEXT",
    "typed.time.today": "DAYS0",
    "typed.time.tomorrow": "DAYS1",
    "typed.time.in_two_days": "DAYS2",
    "typed.time.tonight": "DAYS0 NIGHT",
    "typed.time.am": "AM",
    "typed.time.pm": "PM",
    "typed.time.morning": "MORNING",
    "typed.time.evening": "EVENING",
    "typed.time.night": "NIGHT",
    "typed.time.ordinal": "TH",
    "typed.time.noon": "NOON",
    "typed.time.midnight": "MIDNIGHT",
}
_IN_WORD = "[ .'’]"  # a word may be typed in pieces: `p.m.`, `o'clock`, `pre podne`
_PUNCTUATION = r'[@!?()~`"„“”]|,(?!\d)| [,:–-]'  # what stands inside a number stays


def marked(words: str, *, calendar: bool = False) -> str:
    """`words` must have been through `plain`. The names of days and months are marked only with `calendar`."""
    pattern, marks = _vocabulary(calendar)
    line = pattern.sub(lambda word: f" {marks[re.sub(_IN_WORD, '', word[1])]} ", " ".join(words.split()))
    line = re.sub(r"TENS(\d)[ -]+(?:AND +)?(?:WEEKDAY\d)?([1-9])\b", r"\1\2", line)  # `twenty-five`
    line = re.sub(r"TENS(\d)", r"\g<1>0", line)
    return " ".join(re.sub(_PUNCTUATION, " ", line).split())


@cache
def _vocabulary(calendar: bool) -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern that finds the known words, and the mark for each.

    A weekday with a second meaning keeps both marks. `sat` is Saturday or Serbian for an hour, so it is `WEEKDAY6H`,
    and `pet` is Friday or five, so it is `WEEKDAY55`.
    """
    marks = {re.sub(_IN_WORD, "", word): mark for key, mark in _MARKS.items() for word in typed_words(key) - {"-"}}
    for say in map(Voice, languages()):
        for number, forms in enumerate(plain(say("typed.numbers")).split(), 1):
            marks |= dict.fromkeys(forms.split("/"), str(number))
        for tens, forms in enumerate(plain(say("typed.tens")).split(), 2):
            marks |= dict.fromkeys(forms.split("/"), f"TENS{tens}")
    if calendar:
        marks |= dict.fromkeys(typed_words("typed.hours"), "H") | dict.fromkeys(typed_words("typed.minutes"), "MIN")
        marks |= {word: f"MONTH{month}" for month in range(1, 13) for word in typed_words(f"typed.month.{month}")}
        for day in range(1, 8):
            marks |= {word: f"WEEKDAY{day}{marks.get(word, '')}" for word in typed_words(f"typed.weekday.{day}")}
    spellings = "|".join(f"{_IN_WORD}?".join(map(re.escape, word)) for word in sorted(marks, key=len, reverse=True))
    return re.compile(rf"(?<![^\W\d])({spellings})(?![^\W\d])\.?"), marks


def rewritten(line: str, rules: Rewrites) -> str:
    """Applies each pattern and its replacement, in order."""
    for pattern, replacement in rules.items():
        line = re.sub(pattern, replacement, line)
    return line

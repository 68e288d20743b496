"""Time zones as people shorten them: `CET`, `UTC+1`."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

# People write CET or EST all year for the time on their clocks, so each stands for a place, with its summer time.
_SHORT_NAMES = {
    "UTC": "utc gmt",
    "Europe/Belgrade": "cet cest",
    "Europe/London": "uk bst",
    "Europe/Lisbon": "wet",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "America/New_York": "et est edt",
    "America/Chicago": "ct cst cdt",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt",
    "Australia/Sydney": "aest aedt",
}
ABBREVIATIONS = {name: zone for zone, names in _SHORT_NAMES.items() for name in names.split()}
_OFFSET = r"(?:utc|gmt) ?(?P<sign>[-+−]) ?(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>00|30|45))?(?!\d)"
OFFSET = re.compile(_OFFSET, re.IGNORECASE | re.ASCII)
_SPELLINGS = "|".join(r"\.?".join(name) + r"\.?" for name in ABBREVIATIONS)
SHORT_ZONE = re.compile(rf"(?<![^\W\d])(?ai:{_OFFSET}|{_SPELLINGS})(?![^\W\d])")


def zone_of(found: re.Match[str]) -> tzinfo:
    """The zone that `SHORT_ZONE` or `OFFSET` has found."""
    if not found["sign"]:
        return ZoneInfo(ABBREVIATIONS[found[0].lower().replace(".", "")])
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    return timezone(offset if found["sign"] == "+" else -offset)

"""Times as people type them: `friday 8pm`, `sutra u 20h`, `in 30 min`. Anything unclear is refused.

Known words of any language are first replaced by marks in capitals, so `sutra u 20h` becomes `DAYS1 20 H`. The
patterns then take the day and the clock out of that line. `typed` is the text as a refusal quotes it.
"""

import re
from calendar import monthrange
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from data.language.names import printable
from data.language.typed_cards import plain, typed_words
from data.language.typed_durations import seconds_in
from engine.refusal import Refused

MAX_TYPED = 60
MAX_DAYS_AHEAD = 60
_NIGHT_ENDS = 5  # `tonight at 4` is after midnight, and `tonight at 5` before it

# The mark for the words of each text. Capitals cannot clash with what was typed, which `plain` has lowered.
_MARKS = {
    "typed.time.filler": "",
    "typed.time.in": "IN",
    "typed.time.half": "HALF",
    "typed.time.today": "DAYS0",
    "typed.time.tomorrow": "DAYS1",
    "typed.time.in_two_days": "DAYS2",
    "typed.time.tonight": "DAYS0 NIGHT",
    "typed.time.am": "AM",
    "typed.time.pm": "PM",
    "typed.time.night": "NIGHT",
    "typed.time.oclock": "H",
    "typed.time.noon": "NOON",
    "typed.time.midnight": "MIDNIGHT",
}
_IN_WORD = "[ .'’]"  # a word may be typed in pieces: `p.m.`, `o'clock`, `pre podne`
_NOT_IN_NUMBER = r"(?<![\w:.])"
_DAY_DOT_MONTH = rf"{_NOT_IN_NUMBER}(?P<day>\d\d?)\. ?(?P<month>1[0-2]|0?[1-9])"
_YEAR = r"(?: ?(?P<year>20\d\d)\b\.?)?"
# In order: `2027-01-15`, `15 jan`, `jan 15`, `15.1.`, `15.01` and `15/1`.
_DATES = (
    r"\b(?P<year>20\d\d)(?P<iso>-)(?P<month>\d\d?)-(?P<day>\d\d?)(?:t|\b)",
    rf"{_NOT_IN_NUMBER}(?P<day>\d\d?)\.? MONTH(?P<month>\d+){_YEAR}",
    rf"MONTH(?P<month>\d+) (?P<day>\d\d?)(?![\w:.]| [AP]M){_YEAR}",
    rf"{_DAY_DOT_MONTH}\.(?!\d\d?\b){_YEAR}",
    rf"{_DAY_DOT_MONTH}(?= \d){_YEAR}",  # without its second dot, `15.01` is a date only if a time follows
    rf"{_NOT_IN_NUMBER}(?P<day>\d\d?)(?P<slash>/)(?P<month>\d\d?)(?:/(?P<year>20\d\d))?\b",
)


def read_time(typed: str, now: float, zone: ZoneInfo) -> float:
    """A Unix time after `now`. Raises `Refused`, naming what is wrong."""
    if len(typed) > MAX_TYPED:
        raise Refused("time_too_long", limit=MAX_TYPED)
    words = plain(typed).strip()
    typed = printable(typed, MAX_TYPED)
    first, _, rest = _marked(words, calendar=False).partition(" ")
    if pasted := re.fullmatch(r"<t:(-?\d+)(?::[a-z])?>", words):  # Discord's own timestamp
        moment = float(pasted[1])
    elif first == "IN":
        rest = re.sub("^HALF", "0.5", rest)
        seconds = seconds_in(rest if rest[:1].isdigit() else f"1 {rest}")  # `in an hour`
        if seconds is None:
            raise Refused("time_unreadable", typed=typed)
        moment = now + seconds
    else:
        local_now = datetime.fromtimestamp(now, zone).replace(tzinfo=None)
        wall = _wall_time(_marked(words, calendar=True), local_now, typed)
        # The two folds differ only in the hour that a change of the clocks skips or repeats.
        moment, other = (wall.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
        if moment != other:
            raise Refused("time_skipped" if moment > other else "time_repeated", typed=typed)
    if moment <= now:
        raise Refused("time_past", typed=typed)
    if moment > now + timedelta(days=MAX_DAYS_AHEAD).total_seconds():
        raise Refused("time_too_far", typed=typed, n=MAX_DAYS_AHEAD)
    return moment


def week_after(moment: float, now: float, zone: ZoneInfo) -> float:
    """The first time after `now` with the weekday and clock of `moment`.

    A time that the clocks skip comes that much later, and one that they repeat counts only the first time.
    """
    start = datetime.fromtimestamp(moment, zone).replace(fold=0)
    weeks = (datetime.fromtimestamp(now, zone) - start).days // 7
    while (found := (start + timedelta(weeks=weeks)).timestamp()) <= now:
        weeks += 1
    return found


@cache
def _vocabulary(calendar: bool) -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern that finds the known words, and the mark for each.

    A duration is read without the `calendar`, since `sat` is both Saturday and Serbian for an hour. With it, `sat`
    keeps both marks, as `WEEKDAY6H`.
    """
    marks = {re.sub(_IN_WORD, "", word): mark for key, mark in _MARKS.items() for word in typed_words(key)}
    if calendar:
        marks |= dict.fromkeys(typed_words("typed.hours"), "H")
        marks |= {word: f"MONTH{month}" for month in range(1, 13) for word in typed_words(f"typed.month.{month}")}
        for day in range(1, 8):
            marks |= {word: f"WEEKDAY{day}{marks.get(word, '')}" for word in typed_words(f"typed.weekday.{day}")}
    spellings = "|".join(f"{_IN_WORD}?".join(map(re.escape, word)) for word in sorted(marks, key=len, reverse=True))
    return re.compile(rf"(?<![^\W\d])({spellings})(?![^\W\d])\.?"), marks


def _marked(words: str, *, calendar: bool) -> str:
    pattern, marks = _vocabulary(calendar)
    line = pattern.sub(lambda word: f" {marks[re.sub(_IN_WORD, '', word[1])]} ", " ".join(words.split()))
    return " ".join(re.sub(r",(?!\d)|[@!]", " ", line).split())


def _take(line: str, *patterns: str) -> tuple[dict[str, str], str]:
    """The groups of the first pattern that is found, and the line without it."""
    for pattern in patterns:
        if found := re.search(pattern, line):
            return found.groupdict(""), " ".join(f"{line[: found.start()]} {line[found.end() :]}".split())
    return {}, line


def _wall_time(line: str, now: datetime, typed: str) -> datetime:
    """The local date and time that a marked line names. Where several days fit, it is the next of them."""
    line = re.sub(r"IN (?=AM|PM|NIGHT)", "", line)  # `8 in the evening`
    written, line = _take(line, *_DATES)
    relative, line = _take(line, r"DAYS(?P<days>\d)")
    if written or relative or line.count("WEEKDAY") > 1:
        line = re.sub(r"(?<=\d )WEEKDAY\dH", "H", line)  # in `sutra u 21 sat` the day is given, so `sat` is an hour
    elif re.fullmatch(r"\d\d? WEEKDAY\dH( \w+)?", line):  # `21 sat` may be on Saturday, or not
        raise Refused("time_unreadable", typed=typed)
    named, line = _take(line, r"WEEKDAY(?P<weekday>\d)H?")
    # Each way of giving the day narrows down the days that may be meant, from today to a week ahead.
    days = [now.date() + timedelta(days=ahead) for ahead in range(8)]
    if written:
        days = [_date(written, now.date(), typed)]
    if relative:
        days = [day for day in days if (day - now.date()).days == int(relative["days"])]
    if named:
        days = [day for day in days if day.isoweekday() == int(named["weekday"])]
    if not days:
        raise Refused("time_two_days", typed=typed)
    if (written or relative or named) and line in ("", "AM", "PM", "NIGHT"):
        raise Refused("time_missing", typed=typed)
    clock = _clock(line, typed, is_iso=bool(written.get("iso")))
    if "NIGHT" in line and clock < timedelta(hours=_NIGHT_ENDS):
        if days[0] != now.date() or named or written:  # `friday night at 1` may be on Saturday
            raise Refused("time_ambiguous", typed=typed)
        days.append(now.date() + timedelta(days=1))
    moments = [datetime.combine(day, time()) + clock for day in days]
    return next((moment for moment in moments if moment > now), moments[0])


def _date(written: dict[str, str], today: date, typed: str) -> date:
    """A date without a year is the nearest such date, so that yesterday is refused as past, not as far ahead."""
    day, month = int(written["day"]), int(written["month"])
    if written.get("slash"):  # either number may be the month, unless one is above 12
        if day != month and max(day, month) <= 12:
            raise Refused("time_ambiguous_date", typed=typed)
        month, day = sorted((day, month))
    years = [int(written["year"])] if written["year"] else range(today.year - 1, today.year + 2)
    dates = [date(year, month, day) for year in years if 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]]
    if not dates:
        raise Refused("time_no_such_date", typed=typed)
    return min(dates, key=lambda each: abs(each - today))


def _clock(line: str, typed: str, *, is_iso: bool) -> timedelta:
    """The time since the day began. `midnight` and `24:00` are at its end."""
    line = re.sub(r"(12 )?NOON", "12 PM", line)
    line = re.sub(r"(12 )?MIDNIGHT", "24", line)
    found, line = _take(line, r"\b(?P<part>AM|PM|NIGHT)\b")
    part = found.get("part")
    if part == "NIGHT":  # `tonight at 9pm`
        found, line = _take(line, r"\b(?P<part>AM|PM|NIGHT)\b")
        part = found.get("part", part)
    clock = re.fullmatch(r"(?P<hour>[01]?\d|2[0-4])(?:(?:[:.,]| H )(?P<minute>[0-5]\d)(?::00)?)?(?: H)?\.?", line)
    if not clock:
        raise Refused("time_unreadable", typed=typed)
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if (hour == 24 and minute) or (hour > 12 and part == "AM") or (hour == 0 and part == "PM"):
        raise Refused("time_unreadable", typed=typed)
    if 1 <= hour <= 12:
        is_24_hour_clock = clock["hour"].startswith("0") or (is_iso and hour >= 10)
        if part:
            after_midnight = part == "NIGHT" and hour % 12 < _NIGHT_ENDS
            hour = hour % 12 if part == "AM" or after_midnight else hour % 12 + 12
        elif not is_24_hour_clock:
            raise Refused("time_ambiguous", typed=typed)
    return timedelta(hours=hour, minutes=minute)

"""Times as people type them: `friday 8pm`, `sutra u 20h`, `in 30 min`. Anything unclear is refused.

Known words are first replaced by marks, so `sutra u 20h` becomes `DAYS1 20 H`. The patterns then take the day and the
clock out of that line. `typed` is the text as a refusal quotes it.
"""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from unicodedata import normalize
from zoneinfo import ZoneInfo

from data.language.names import printable
from data.language.typed_cards import plain, typed_words
from data.language.typed_durations import seconds_in
from data.language.typed_marks import Rewrites, marked, rewritten
from data.language.typed_zones import SHORT_ZONE, zone_of
from data.language.voice import Voice
from engine.refusal import Refused

MAX_TYPED = 60
MAX_DAYS_AHEAD = 60

# These are the hours that each part of the day may mean. `tonight at 4` fits twice, and so is unclear.
_HOURS_OF = {
    "AM": range(12),
    "PM": range(12, 24),
    "MORNING": range(13),
    "EVENING": (*range(15, 24), *range(4)),
    "NIGHT": (*range(16, 24), *range(6)),
}
_PART = rf"\b(?:{'|'.join(_HOURS_OF)})\b"
_AN_HOUR = r"\b\d|NOON|MIDNIGHT"
_NOT_IN_NUMBER = r"(?<![\w:.])"
_DAY_DOT_MONTH = rf"{_NOT_IN_NUMBER}(?P<day>\d\d?)\. ?(?P<month>1[0-2]|0?[1-9])"
_YEAR = r"(?: ?(?P<year>20\d\d)\b\.?)?"
_ORDINAL = r"(?:\.|-? TH)"
# In order: `2027-01-15`, `15 jan`, `jan 15`, `15.01.27`, `15.1.`, `15.01` and `15/1`.
_DATES = (
    r"\b(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t|\b)",
    rf"{_NOT_IN_NUMBER}(?P<day>\d\d?){_ORDINAL}? MONTH(?P<month>\d+){_YEAR}",
    rf"(?P<month_first>MONTH)(?P<month>\d+) (?P<day>\d\d?)(?: TH|(?![\w:.]| [AP]M)){_YEAR}",
    rf"{_DAY_DOT_MONTH}\.(?: (?=\d\d\. ))?(?P<year>[2-9]\d)\.?(?= (?!H\b)|$)",
    rf"{_DAY_DOT_MONTH}\.(?!\d\d?\b){_YEAR}",
    rf"{_DAY_DOT_MONTH}(?= \d|(?<![05])$){_YEAR}",  # `20.05` and `20.10` are times, unless a time follows
    rf"{_NOT_IN_NUMBER}(?P<day>\d\d?)(?P<slash>/|-(?=\d+-))(?P<month>\d\d?)(?:[/-](?P<year>(?:20)?\d\d))?\b",
)
# Only the quarters may go without a separator, as in `2030` and `8 30`, since other pairs may be a date.
_CLOCK = re.compile(
    r"(?P<hour>[01]?\d|2[0-4])(?:(?:[:.,]| H | ?(?=00|15|30|45))(?P<minute>[0-5]\d)(?::00)?)?(?: H)?\.?"
)
_AS_CLOCK: Rewrites = {
    r"HALFBEFORE 1\b": "12:30",
    r"HALFBEFORE (\d\d?)\b": lambda found: f"{int(found[1]) - 1}:30",  # `pola 9` is half an hour before nine
    r"HALFPAST (\d\d?)\b": r"\1:30",
    r"AND HALF(BEFORE)?\b": "AND 30",
    r"(?<=\d)(?: H)? AND (\d\d?)\b(?: MIN)?": lambda found: f":{found[1]:0>2}",  # `20 i 30`
    r"(?<= H \d\d) MIN": "",
    r"(12 )?NOON": "12 PM",
    r"(12 )?MIDNIGHT": "24",
}


def read_time(typed: str, now: float, zone: ZoneInfo) -> float:
    """A Unix time after `now`. Raises `Refused`, naming what is wrong."""
    if len(typed) > MAX_TYPED:
        raise Refused("time_too_long", limit=MAX_TYPED)
    words = plain(_without_full_stop(typed))
    typed = printable(typed, MAX_TYPED)
    first, _, rest = _mark_days_ahead(marked(words)).partition(" ")
    if pasted := re.fullmatch(r"<t:(-?\d+)(?::[a-z])?>", words):  # Discord's own timestamp
        moment = float(pasted[1])
    elif first == "IN" and (seconds := seconds_in(rest)) is not None:
        moment = now + seconds
    else:
        words, meant_zone = _take_zone(typed, zone)
        local_now = datetime.fromtimestamp(now, meant_zone).replace(tzinfo=None)
        wall = _wall_time(words, local_now, typed)
        # The two folds differ only in the hour that a change of the clocks skips or repeats.
        moment, other = (wall.replace(tzinfo=meant_zone, fold=fold).timestamp() for fold in (0, 1))
        if moment != other:
            raise Refused("time_skipped" if moment > other else "time_repeated", typed=typed)
    if moment <= now:
        raise Refused("time_past", typed=typed)
    if moment > now + timedelta(days=MAX_DAYS_AHEAD).total_seconds():
        raise Refused("time_too_far", typed=typed, n=MAX_DAYS_AHEAD)
    return moment


def readings(typed: str, now: float, zone: ZoneInfo) -> list[float]:
    """The time that was typed, or the morning's and the evening's if that is all that is unclear."""
    try:
        return [read_time(typed, now, zone)]
    except Refused as refusal:
        if refusal.code != "time_ambiguous":
            raise
        moments = []
        for part in "pm", "am":
            with suppress(Refused):
                moments.append(read_time(f"{_without_full_stop(typed)} {part}", now, zone))
        if not moments:
            raise
        return moments


def time_in_words(say: Voice, moment: float, zone: ZoneInfo) -> str:
    """`read_time` reads this back as the same minute."""
    local = datetime.fromtimestamp(moment, zone)
    hours, minutes = f"{local:%z}"[:3], f"{local:%z}"[3:]
    return say(
        "typed.time.understood",
        weekday=say(f"typed.weekday.{local.isoweekday()}").split()[0],
        day=local.day,
        month=say(f"typed.month.{local.month}").split()[0],
        year=local.year,
        clock=f"{local:%H:%M} " + f"UTC{int(hours):+}:{minutes}".removesuffix(":00"),
    )


def past_day(words: str, today: date) -> date | None:
    """The day that all of the `plain` words name, if they name one. Without a year, it is the latest such day."""
    for days_ago, key in enumerate(("typed.time.today", "typed.time.yesterday", "typed.time.two_days_ago")):
        if words in typed_words(key):
            return today - timedelta(days=days_ago)
    written, rest = _take(marked(f"{words.rstrip('.')}.", calendar=True), *_DATES)
    if not written or rest.strip("."):
        return None
    return _date(written, today - timedelta(days=182), words)  # the last twelve months are nearest to their middle


def week_after(moment: float, now: float, zone: ZoneInfo) -> float:
    """The first time after `now` with the weekday and clock of `moment`.

    A time that the clocks skip comes that much later, and one that they repeat counts only the first time.
    """
    start = datetime.fromtimestamp(moment, zone).replace(fold=0)
    weeks = (datetime.fromtimestamp(now, zone) - start).days // 7
    while (found := (start + timedelta(weeks=weeks)).timestamp()) <= now:
        weeks += 1
    return found


def _without_full_stop(typed: str) -> str:
    """A last dot stays only where it may make a day of a number: `15.`, `petak 15.`, `20h 15.10.`"""
    typed = typed.strip()
    weekdays = "|".join(word for day in range(1, 8) for word in typed_words(f"typed.weekday.{day}"))
    ends_in_day = re.search(rf"(?:(?:^|\b(?:{weekdays}),? )\d\d?|{_DAY_DOT_MONTH})\.+$", plain(typed))
    return typed if ends_in_day and "DAYS" not in marked(plain(typed)) else typed.rstrip(".… ")


def _mark_days_ahead(line: str) -> str:
    """In `za 2 dana u 20h` the days give the day, and what follows is a clock, unlike in `in 1 day 20 hours`."""
    days = "|".join(typed_words("typed.days"))
    return re.sub(rf"IN (?:WEEKDAY\d)?(\d\d?) (?:{days}) (?!AND|\d+ (?:hour|hr|min))", r"DAYS\1 ", line)


def _take_zone(typed: str, usual: ZoneInfo) -> tuple[str, tzinfo]:
    """The `plain` words without any zone that they name, and the zone that is meant."""
    # `plain` would make `čet` of Thursday look like CET, so the zone is sought in the text itself.
    text = normalize("NFKC", _without_full_stop(typed)).replace("ЦЕТ", "CET").replace("цет", "cet")
    for found in SHORT_ZONE.finditer(text):
        before, after = plain(text[: found.start()]), plain(text[found.end() :])
        rest = f"{before} {after}"
        if "WEEKDAY" in marked(found[0].lower(), calendar=True):  # `cet` is also Thursday, typed without its accent
            _, undated = _take(marked(before, calendar=True), *_DATES)
            in_capitals, after_clock = found[0].isupper(), re.search(_AN_HOUR, undated)
            if not in_capitals and not after_clock:
                continue
            line = marked(rest, calendar=True)
            has_a_day = re.search("DAYS|WEEKDAY", line) or _take(line, *_DATES)[0]
            if not (has_a_day or (in_capitals and after_clock)):
                raise Refused("time_day_or_zone", typed=typed)
        return rest, zone_of(found)
    return plain(text), usual


def _take(line: str, *patterns: str) -> tuple[dict[str, str], str]:
    """The groups of the first pattern that is found, and the line without it."""
    for pattern in patterns:
        if found := re.search(pattern, line):
            return found.groupdict(""), " ".join(f"{line[: found.start()]} {line[found.end() :]}".split())
    return {}, line


def _wall_time(words: str, now: datetime, typed: str) -> datetime:
    """The local date and time that the words name. Where several days fit, it is the next of them."""
    line = _mark_days_ahead(marked(words, calendar=True))
    line = re.sub(rf"IN (?={_PART}|DAYS|WEEKDAY\d\b)", "", line)  # `8 in the evening`, `za sutra`
    written, line = _take(line, *_DATES)
    of_month, line = _take(line, rf"{_NOT_IN_NUMBER}(?P<day>\d\d?){_ORDINAL}(?!\S)")  # `the 15th`, `petak 15.`
    relative, line = _take(line, r"DAYS(?P<days>\d+)")
    line = rewritten(line, {r"(AND|HALFBEFORE) WEEKDAY\d(\d)": r"\1 \2", r"WEEKDAY\d(\d) AND": r"\1 AND"})
    if not re.search(_AN_HOUR, line):  # with no other hour, the last `pet` is five and not Friday
        line = re.sub(r"(.*)WEEKDAY\d(\d)", r"\1\2", line)
    if written or relative or line.count("WEEKDAY") > 1:
        line = re.sub(r"(?<=\d )WEEKDAY\dH", "H", line)  # in `sutra u 21 sat` the day is given, so `sat` is an hour
    elif re.fullmatch(r"\d\d? WEEKDAY\dH( \w+)?", line):  # `21 sat` may be on Saturday, or not
        raise Refused("time_unreadable", typed=typed)
    named, line = _take(line, r"(?P<next>NEXT )?WEEKDAY(?P<weekday>\d)\w?")
    # Each way of giving the day narrows down the days that may be meant.
    days = [now.date() + timedelta(days=ahead) for ahead in range(100)]
    if written:
        days = [_date(written, now.date(), typed)]
    if of_month:
        days = [day for day in days if day.day == int(of_month["day"])]
    if relative:
        days = [day for day in days if (day - now.date()).days == int(relative["days"])]
    if named:
        days = [day for day in days if day.isoweekday() == int(named["weekday"])]
    if named.get("next"):
        days = [day for day in days if day != now.date()]
    if not days:
        raise Refused("time_two_days", typed=typed)
    if (written or of_month or relative or named) and line in ("", *_HOURS_OF):
        raise Refused("time_missing", typed=typed)
    # Whoever writes `12h`, or a date in the European way and then `10:00`, keeps the 24-hour clock.
    is_european_date = bool(written) and not written.keys() & {"month_first", "slash"}
    is_formal = bool(re.search(r"\d ?h(?![a-z])", words)) or (is_european_date and ":" in line)
    clock = _clock(rewritten(line, _AS_CLOCK), typed, is_formal=is_formal)
    if re.search("EVENING|NIGHT", line) and clock < timedelta(hours=12):
        if days[0] != now.date() or named or written or of_month:  # `friday night at 1` may be on Saturday
            raise Refused("time_ambiguous", typed=typed)
        days.append(now.date() + timedelta(days=1))
    moments = [datetime.combine(day, time()) + clock for day in days]
    return next((moment for moment in moments if moment > now), moments[0])


def _date(written: dict[str, str], near: date, typed: str) -> date:
    """A date without a year is the nearest such date, so that yesterday is refused as past, not as far ahead."""
    day, month = int(written["day"]), int(written["month"])
    if written.get("slash"):  # either number may be the month, unless one is above 12
        if day != month and max(day, month) <= 12:
            raise Refused("time_ambiguous_date", typed=typed)
        month, day = sorted((day, month))
    years = [2000 + int(written["year"][-2:])] if written["year"] else range(near.year - 1, near.year + 2)
    dates = [date(year, month, day) for year in years if 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]]
    if not dates:
        raise Refused("time_no_such_date", typed=typed)
    return min(dates, key=lambda each: abs(each - near))


def _clock(line: str, typed: str, *, is_formal: bool) -> timedelta:
    """The time since the day began. `midnight` and `24:00` are at its end."""
    clock = _CLOCK.fullmatch(" ".join(re.sub(_PART, "", line).split()))
    if not clock:
        raise Refused("time_unreadable", typed=typed)
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    hours = [hour % 12, hour % 12 + 12] if 1 <= hour <= 12 else [hour]
    for part in re.findall(_PART, line):
        hours = [each for each in hours if each % 24 in _HOURS_OF[part]]
    if not hours or (hour == 24 and minute):
        raise Refused("time_unreadable", typed=typed)
    if len(hours) == 1:
        hour = hours[0]
    elif not (clock["hour"].startswith("0") or (is_formal and hour >= 10)):  # Even `8h` is often the evening.
        raise Refused("time_ambiguous", typed=typed)
    return timedelta(hours=hour, minutes=minute)

"""Times as people type them, read in Belgrade on the evening of Wednesday 6 January 2027."""

import random
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from data.language.cyrillic import to_cyrillic
from data.language.typed_cards import plain
from data.language.typed_times import past_day, read_time, readings, time_in_words, week_after
from data.language.voice import Voice, languages
from engine.refusal import Refused

ZONE = ZoneInfo("Europe/Belgrade")


def at(wall):
    return datetime.fromisoformat(wall).replace(tzinfo=ZONE).timestamp()


NOW = at("2027-01-06 18:00")
READINGS = {
    "01-06 20:00": "20:00|20h|20|8pm|8 p.m.|8 in the evening|večeras u 8|danas u 20 časova|8 uveče|20 o'clock|wed 20",
    "01-06 20:30": "20.30|8:30 PM|20h30|20:30h|20,30|u 20.30.|20:30:00",
    "01-06 21:00": "tonight at 9|tonight at 9pm|this evening at 9|danas u 21 sat|tonight 21:00",
    "01-06 18:30": "in 30 min|in 30m|za pola sata|in half an hour",
    "01-06 19:00": "za 1 sat|za sat vremena|in an hour",
    "01-06 19:30": "za 1,5 sat|in 1h 30m|za 1 sat i 30 minuta",
    "01-07 00:00": "midnight|u ponoć|24:00|00:00|12am|tonight at 12|tonight at midnight",
    "01-07 01:00": "tonight at 1|tonight at 1am|noćas u 1|tonight 01:00",
    "01-07 08:30": "08:30|8:30am|sutra u 8:30 ujutru|8.30 pre podne",
    "01-07 12:00": "noon|12pm|12 noon|sutra u podne",
    "01-07 14:00": "in 20h|2 po podne",
    "01-07 18:00": "18:00",
    "01-07 19:00": "tomorrow 19:00|7pm tomorrow|sutra u 19h|sutra uveče u 7|četvrtak 19",
    "01-08 18:00": "za 2 dana|prekosutra u 18|the day after tomorrow at 6pm",
    "01-08 20:00": "friday 8pm|fri 20|Friday, 8 PM|u petak u 20:00|friday night at 8|8pm on friday",
    "01-09 00:00": "friday midnight",
    "01-09 20:00": "sat 20|sat 8pm|8pm sat|20:00 sat|u subotu u 20 sati",
    "01-09 21:00": "u subotu u 21 sat",
    "01-13 17:00": "wednesday 17:00",
    "01-15 09:00": "<t:1800000000:F>|<t:1800000000>",
    "01-15 10:00": "2027-01-15 10:00",
    "01-15 20:00": "2027-01-15 20:00|2027-01-15T20:00|15.1. 20:00|15.01 20.00|15. 1. 2027. u 20h|15 jan 8pm|15/1 20h"
    "|1/15 8pm|Jan 15th, 2027 at 8pm|20:00 jan 15|petak, 15. januara u 20|20.00 15.1.|15jan 20h",
    "01-15 20:10": "20.10 15.01.|15.01. 20.10",
    "03-07 18:00": "in 60 days",
}
SPOKEN = {
    "01-06 18:05": "za pet minuta|in five minutes",
    "01-06 18:25": "za dvadeset pet minuta|in twenty-five minutes",
    "01-06 19:30": "za sat i po|in an hour and a half|in 1h 30|in 1h30|za 1:30h",
    "01-06 20:00": "za dva sata|in two hours|20:00 CET|8pm CET|20h CEST|8pm (CET)|today 8pm cet|19:00 UTC|2pm EST"
    "|20:00 ЦЕТ|8pm C.E.T.|21:00 GMT+2|7pm UK time|14:00 utc-5|eight in the evening|u dvadeset časova",
    "01-06 20:05": "u 20 i 5|u 20 i pet|osam i pet uveče",
    "01-06 20:30": "danas u 20 i 30|pola 9 uveče|večeras u pola devet|half past eight pm|u 20 sati i 30 minuta"
    "|osam i po uveče|za dva i po sata|20h 30min",
    "01-06 21:00": "20:00 UTC|u dvadeset jedan",
    "01-06 23:30": "večeras u pola 12",
    "01-07 00:30": "noćas u pola 1",
    "01-07 10:30": "sutra u 10:30h|sutra 10h30",
    "01-07 12:00": "sutra u 12h",
    "01-07 12:30": "sutra u pola jedan popodne",
    "01-07 16:30": "sutra u pola pet popodne",
    "01-07 17:00": "sutra u pet popodne|u pet popodne|7.1. u pet sati popodne",
    "01-07 20:00": "sutra u osam uveče|čet 20:00|20:00 čet|20:00 ČET|чет 20:00|cet 20:00|u cet u 20h|cet 20:00 CET"
    "|8pm CET tomorrow|sutra oko 20h",
    "01-08 17:00": "u petak u pet popodne|pet u pet popodne",
    "01-08 20:00": "sledeći petak u 20h|next friday 8pm|pet 20h|20:00 pet|pet u osam uveče|friday 8pm cet",
    "01-08 20:30": "u petak u pola 9 uveče",
    "01-13 20:00": "next wednesday 20:00|iduće srede u 20h",
    "01-15 10:00": "15.1.2027. 10:00|15.1. 10:00|15 jan 10:00",
    "01-15 20:00": "15.01.27. u 20h|15.1.27 20:00|15. 01. 27. u 20h|15/1/27 20:00|15.1. 20|15.1. 20.00"
    "|15. januara 2027. godine u 20h",
}
CASUAL = {
    "01-06 18:25": "za dvadeset i pet minuta",
    "01-06 20:00": '2000|20 00|"20:00"|`20:00`|20:00?|~20h|in the evening at 8|za večeras u 8|za 2č',
    "01-06 20:30": "20 30|2030|830pm|eight thirty pm|u 8 ipo uveče|za dva ipo sata",
    "01-06 22:00": "u dvadeset i dva časa",
    "01-07 05:00": "noćas u 5 ujutru|tonight 5am",
    "01-07 20:10": "sutra u 20.10",
    "01-07 20:00": "sutra u 20|sutra u 20 ...|za sutra u 20h|sutra,20h|sutra - 20h|sutra: 20h|in 1d 2h|in 1 day 2 hours"
    "|za 1 dan 120 minuta|za 1 dan i 2 sata",
    "01-08 20:00": "za 2 dana u 20h|in two days at 8pm|za petak u 20h|u petak u 20|petak,20:00",
    "01-11 20:00": "za pet dana u 20h",
    "01-13 18:00": "in a week|za nedelju dana",
    "01-13 20:00": "za nedelju dana u 20h",
    "01-15 20:00": "the 15th at 8pm|friday 15th 8pm|petak 15. u 20h|15-og januara u 20h|15-01-2027 20:00"
    "|2027/01/15 20:00|15.1.2027. god. u 20h|20h 15.01|15th of january 8pm",
    "02-05 20:00": "5th 8pm",
}
PARTS_OF_THE_DAY = {
    "01-06 21:00": "9pm tonight|tonight at 9 in the evening",
    "01-07 00:00": "u 12 uveče|12 noću",
    "01-07 02:00": "u 2 uveče|u 2 noću|večeras u 2",
    "01-07 05:00": "noćas u 05:00",
    "01-07 12:00": "sutra pre podne u 12h",
    "01-07 16:00": "u 4 uveče|4 in the evening|sutra predveče u 4",
    "01-07 17:00": "u 5 uveče",
}
REFUSALS = {
    "day_or_zone": "20:00 cet|CET 20:00|u 20h u cet",
    "ambiguous": "8|8:30|8h|12:00|10.15|sutra u 8|pola 9|sutra u 10 sati|u pet"
    "|jan 15 10:30|2027-01-15 8:30|friday night at 1|sutra u 2 uveče"
    "|12 pre podne|sutra ujutru u 12|tomorrow morning at 12:30|u 3 uveče|večeras u 4|noćas u 5|5 noću",
    "ambiguous_date": "3/4|3/4 20:00",
    "missing": "friday|sutra|tonight|15.1.|20.10.|15 jan|2027-01-15|tomorrow morning"
    "|friday the 15th|petak 15.|15.|on the 20th|20.01",
    "two_days": "monday 15 jan 20:00|tomorrow friday 20:00",
    "no_such_date": "30.2. 20:00|2027-13-01 20:00|0 jan 20:00",
    "past": "today 17:00|tonight at 5pm|5.1. 20:00|31 dec 20:00|<t:1000:R>|in 0 min",
    "too_far": "in 61 days|1 jun 20:00|15.1.2028 20:00|<t:99999999999999999999>",
    "unreadable": "|soon|25:00|24:30|20:60|20 am|8am pm|14 noću|in 30|in|in 1:30|in 1.30 h|30 min"
    "|20:00 UTC+15|next 20:00|21 sat"
    "|20:00 21:00|half 9 pm"
    "|od 20 do 22|sledeće nedelje u 20h|20:00 CET UTC|pola 0|in 2 half hours"
    "|DAYS1 20:00|friday monday 20:00|jan 8pm|15 01|in 20|za pet",
    "too_long": "20:00" + " " * 56,
}


def cases(table):
    return [(typed, expected) for expected, line in table.items() for typed in line.split("|")]


def refusal(typed, now=NOW):
    with pytest.raises(Refused) as caught:
        read_time(typed, now, ZONE)
    return caught.value


@pytest.mark.parametrize(("typed", "wall"), cases(READINGS) + cases(SPOKEN) + cases(CASUAL) + cases(PARTS_OF_THE_DAY))
def test_what_is_read(typed, wall):
    assert read_time(typed, NOW, ZONE) == at(f"2027-{wall}")
    if typed not in ("20", "wed 20", "četvrtak 19", "fri 20", "sat 20"):  # A dot would make these days of the month.
        assert read_time(typed.rstrip(".") + ".", NOW, ZONE) == at(f"2027-{wall}")


@pytest.mark.parametrize("typed", ["večeras u 8", "u četvrtak u 20 časova", "za 2 sata", "15. januara u ponoć"])
def test_script_case_and_diacritics_do_not_matter(typed):
    assert len({read_time(each, NOW, ZONE) for each in (typed, typed.upper(), plain(typed), to_cyrillic(typed))}) == 1


@pytest.mark.parametrize(("typed", "cause"), cases(REFUSALS))
def test_what_is_refused(typed, cause):
    refused = refusal(typed)
    assert refused.code == f"time_{cause}"
    for language in languages():
        assert cause == "too_long" or typed in Voice(language)(f"refused.{refused.code}", **refused.details)


def test_a_named_zone_keeps_its_summer_time_and_its_own_day():
    july, utc = at("2027-07-07 18:00"), ZoneInfo("UTC")
    assert read_time("20:00 CET", july, utc) == at("2027-07-07 20:00")
    assert read_time("8.7. cet u 20h", july, utc) == at("2027-07-08 22:00")  # Thursday, in the server's zone
    assert read_time("today 23:00 UTC+9", at("2027-07-07 01:00"), utc) == at("2027-07-07 16:00")


def test_an_unclear_hour_has_the_readings_that_are_still_to_come():
    assert readings("sutra u 8.", NOW, ZONE) == [at("2027-01-07 20:00"), at("2027-01-07 08:00")]
    assert readings("danas u pola 9", NOW, ZONE) == [at("2027-01-06 20:30")]
    assert readings("12 pre podne", NOW, ZONE) == [at("2027-01-07 12:00"), at("2027-01-07 00:00")]
    with pytest.raises(Refused, match="time_ambiguous"):
        readings("friday night at 1", NOW, ZONE)


@pytest.mark.parametrize("language", languages())
def test_a_time_in_words_can_be_typed_back(language):
    chance = random.Random(1)
    zones = [ZONE, *map(ZoneInfo, ("UTC", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati"))]
    for _ in range(300):
        now, zone = NOW + chance.randrange(365) * 86400, chance.choice(zones)
        moment = now + chance.randint(1, 60 * 24 * 60) * 60
        words = time_in_words(Voice(language), moment, zone)
        assert read_time(words, now, zone) == moment, words


def test_a_past_day_without_a_year_is_the_latest():
    wanted = {"6.1": date(2027, 1, 6), "7.1.": date(2026, 1, 7), "3. maja": date(2026, 5, 3), "maja": None}
    assert {words: past_day(words, date(2027, 1, 6)) for words in wanted} == wanted


def test_the_day_is_the_zones():
    assert read_time("today 20:00", NOW, ZoneInfo("Pacific/Auckland")) == at("2027-01-07 08:00")


def test_around_midnight_and_new_year():
    assert read_time("tonight at 1", at("2027-01-07 00:30"), ZONE) == at("2027-01-07 01:00")
    assert read_time("2.1. 20:00", at("2026-12-30 12:00"), ZONE) == at("2027-01-02 20:00")


def test_when_the_clocks_change():
    spring, autumn = at("2027-03-27 21:00"), at("2027-10-30 21:00")
    assert read_time("20:00", spring, ZONE) == spring + 22 * 3600
    assert read_time("in 24h", spring, ZONE) == spring + 24 * 3600
    assert (refusal("02:30", spring).code, refusal("02:30", autumn).code) == ("time_skipped", "time_repeated")


def test_any_jumble_is_a_time_in_range_or_a_refusal():
    lines = [line for table in (READINGS, SPOKEN, CASUAL, PARTS_OF_THE_DAY, REFUSALS) for line in table.values()]
    pieces = " ".join(lines).replace("|", " ").split()
    pieces += "²٣.:/-’\0ſ"
    chance = random.Random(1)
    for _ in range(5000):
        typed = chance.choice(("", " ")).join(chance.choices(pieces, k=chance.randint(1, 4)))
        try:
            assert NOW < read_time(typed, NOW, ZONE) <= NOW + 60 * 86400, typed
        except Refused as refused:
            assert refused.code.removeprefix("time_") in REFUSALS


@pytest.mark.parametrize(
    ("moment", "now", "expected"),
    [
        ("01-08 20:00", "01-08 20:00", "01-15 20:00"),
        ("01-08 20:00", "02-05 19:59", "02-05 20:00"),
        ("03-26 20:00", "03-26 22:00", "04-02 20:00"),
        ("10-29 20:00", "11-05 19:30", "11-05 20:00"),
        ("03-21 02:30", "03-21 04:00", "03-28 03:30"),
        ("10-24 02:30", "10-31 02:30", "11-07 02:30"),
    ],
)
def test_a_week_later_by_the_wall_clock(moment, now, expected):
    assert week_after(at(f"2027-{moment}"), at(f"2027-{now}"), ZONE) == at(f"2027-{expected}")

"""A server's time zone as an admin types it, in January 2027."""

from random import Random

import pytest

from cogs.admin.time_zones import read_zone, zones_like
from engine.refusal import Refused

NOW = 1_800_000_000
NAMES = {
    "Europe/Belgrade": "CET|cest|Srbija|Serbia|Србија|Evropa/Beograd|Beograd, Srbija|europe / belgrade|Europe/Beograd",
    "Europe/Vienna": "Beč|bec|Austrija",
    "Europe/Berlin": "Nemačka|Germany",
    "Europe/Sarajevo": "Bosna i Hercegovina|Bosnia and Herzegovina|BiH",
    "Europe/Podgorica": "Crna Gora",
    "America/New_York": "Njujork|EST",
    "Europe/London": "UK|Engleska",
    "Asia/Kolkata": "UTC+5:30",
    "UTC": "GMT|utc",
}


@pytest.mark.parametrize(("zone", "names"), NAMES.items())
async def test_what_is_taken_is_also_offered_first(zone, names):
    for typed in names.split("|"):
        assert (await read_zone(typed, NOW), (await zones_like(typed, NOW))[0]) == (zone, zone), typed


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("UTC+1", "Europe/Belgrade", "Europe/London"),
        ("gmt -5", "America/New_York", "Asia/Karachi"),
        ("Španija", "Atlantic/Canary", "Europe/Lisbon"),
    ],
)
async def test_what_fits_several_clocks_is_offered_and_not_guessed(typed, offered, not_offered):
    assert {offered, not_offered} & set(await zones_like(typed, NOW)) == {offered}
    with pytest.raises(Refused, match="several_time_zones"):
        await read_zone(typed, NOW)


@pytest.mark.parametrize(
    ("zone", "names"),
    [
        ("America/New_York", "USA|САД|United States|UTC-5"),
        ("Europe/Lisbon", "Portugal"),
        ("Europe/Belgrade", "Evropa|beog|UTC+1"),
    ],
)
async def test_the_best_known_zone_is_offered_first(zone, names):
    for typed in names.split("|"):
        assert (await zones_like(typed, NOW))[0] == zone, typed


async def test_the_middle_of_a_name_is_no_match():
    assert await zones_like("Niš", NOW) == []  # not Tunis


async def test_an_offered_zone_can_be_typed_back():
    for zone in Random(1).sample(await zones_like("", NOW), 200):
        assert await read_zone(zone, NOW) == zone

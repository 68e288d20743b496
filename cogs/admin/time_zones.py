"""Finding the time zone that an admin types: its name, a city or a country in any of the bot's languages, or `CET`."""

import asyncio
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import chain
from zoneinfo import ZoneInfo, available_timezones

from cogs.common.zones import ZONES
from data.language.typed_cards import plain
from data.language.typed_zones import ABBREVIATIONS, OFFSET, zone_of
from data.language.voice import languages
from engine.refusal import Refused

# Zones outside these mislead: Etc/GMT+1 is an hour behind Greenwich, and EST knows no summer time.
REGIONS = ("Europe", "America", "Asia", "Australia", "Africa", "Atlantic", "Pacific", "Indian", "Arctic", "Antarctica")
CLDR_REGIONS = {"Europe": "150", "America": "019", "Asia": "142", "Australia": "AU", "Africa": "002"}
# These are everyday names of countries, which Babel lacks.
ALSO_CALLED = {"US": ["US", "USA", "SAD", "Amerika"], "GB": ["England", "Engleska", "Velika Britanija"], "BA": ["BiH"]}


async def zones_like(typed: str, now: float) -> list[str]:
    """Lists the zones that the text names, and then those with a word in their name that begins with it."""
    return await asyncio.to_thread(_like, typed, now)  # the first call reads hundreds of files


async def read_zone(typed: str, now: float) -> str:
    """A name of several zones is taken only if they keep the same time all year."""
    named = await asyncio.to_thread(_named, typed, now)
    if not named:
        raise Refused("bad_time_zone", typed=typed[:40])
    if any(_offsets(zone, now) != _offsets(named[0], now) for zone in named):
        raise Refused("several_time_zones", typed=typed[:40], zone=named[0])
    return named[0]


def _like(typed: str, now: float) -> list[str]:
    wanted = _comparable(typed)
    names = [name for name in _names() if f" {wanted}" in f" {name}"]
    names.sort(key=lambda name: not name.startswith(wanted))
    return list(dict.fromkeys([*_named(typed, now), *(zone for name in names for zone in _names()[name])]))


def _named(typed: str, now: float) -> list[str]:
    if found := OFFSET.fullmatch(typed.strip()):
        offset = zone_of(found).utcoffset(None)
        return [zone for zone in _zones() if _offsets(zone, now)[0] == offset]
    return _names().get(_comparable(typed), [])


def _offsets(zone: str, now: float) -> list[timedelta | None]:
    """Now, and in each of the next three seasons."""
    today, place = datetime.fromtimestamp(now, UTC), ZoneInfo(zone)
    return [(today + timedelta(weeks=weeks)).astimezone(place).utcoffset() for weeks in (0, 13, 26, 39)]


@cache
def _zones() -> list[str]:
    """The well-known ones come first, beginning with the game's home."""
    known = sorted(available_timezones())
    others = (zone for region in REGIONS for zone in known if zone.startswith(f"{region}/"))
    return list(dict.fromkeys(chain(*ZONES.values(), others)))


@cache
def _names() -> dict[str, list[str]]:
    """Maps each name, as it is compared, to the zones that have it."""
    from babel import Locale, localedata  # only an admin who sets a zone pays for loading it
    from babel.core import get_global

    codes = {language.replace("-", "_") for language in languages()}
    locales = [Locale.parse(code) for code in codes if localedata.exists(code)]
    zones_by_name = defaultdict(list)
    for zone in _zones():
        region, city = zone.split("/")[0], zone.split("/")[-1]
        territory = get_global("zone_territories").get(zone, "")
        names = [city, *ALSO_CALLED.get(territory, [])]
        for locale in locales:
            own_city = locale.time_zones.get(zone, {}).get("city", city)
            own_region = locale.territories.get(CLDR_REGIONS.get(region), region)
            country = locale.territories.get(territory, city)
            names += [f"{region}/{own_city}", f"{own_region}/{own_city}", own_city, country, f"{own_city}, {country}"]
        for name in dict.fromkeys(map(_comparable, names)):
            zones_by_name[name].append(zone)
    of_one_zone = {_comparable(zone): zone for zone in _zones()} | ABBREVIATIONS
    return dict(zones_by_name) | {name: [zone] for name, zone in of_one_zone.items()}


def _comparable(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", plain(name[:100]).replace("&", " and ")))

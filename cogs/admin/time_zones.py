"""Finding the time zone that an admin types."""

import asyncio
from functools import cache
from zoneinfo import available_timezones

from data.language.typed_cards import plain
from engine.refusal import Refused

HOME_ZONE = "Europe/Belgrade"
REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


async def zones_like(typed: str) -> list[str]:
    """Lists the zones whose name holds the text. One that it names in full comes first, then one named by its city."""
    zones = await asyncio.to_thread(_zones)  # the first call reads hundreds of files
    wanted = _comparable(typed)
    found = [zone for zone, name in zones.items() if wanted in name]
    return sorted(found, key=lambda zone: (zones[zone] != wanted, not _is_named(zone, typed)))


async def read_zone(typed: str) -> str:
    found = await zones_like(typed)
    if not found or not _is_named(found[0], typed):
        raise Refused("bad_time_zone", typed=typed[:40])
    return found[0]


@cache
def _zones() -> dict[str, str]:
    """Maps each zone on offer to its name as it is compared. The game's home comes first."""
    # The other names mislead: Etc/GMT+1 is an hour behind Greenwich, and EST knows no summer time.
    names = [HOME_ZONE, "UTC", *sorted(name for name in available_timezones() if name.split("/")[0] in REGIONS)]
    return {name: _comparable(name) for name in names}


def _comparable(name: str) -> str:
    return "_".join(plain(name[:100]).split()).replace("beograd", "belgrade")


def _is_named(zone: str, typed: str) -> bool:
    """Whether the text is the zone's whole name, or its part after a slash."""
    return f"/{_comparable(zone)}".endswith(f"/{_comparable(typed)}")

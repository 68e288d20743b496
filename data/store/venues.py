"""Where a table is. The engine holds it as a string that it does not look into."""

from typing import NamedTuple


class Venue(NamedTuple):
    guild_id: int
    channel_id: int

    def __str__(self) -> str:
        return f"{self.guild_id}/{self.channel_id}"


def read_venue(venue: str) -> Venue:
    return Venue(*map(int, venue.split("/")))

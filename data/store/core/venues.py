"""Where a table is. The engine holds it as a string that it does not look into."""

from random import Random
from typing import NamedTuple


class Venue(NamedTuple):
    """`guild_id` says whose standings a game counts for.

    It is negative where the app is only a person's own: minus the server's id, or in a DM minus the channel's.
    """

    guild_id: int
    channel_id: int
    solo: int = 0  # drawn by lot for a game that only its player sees, and whose only message is their panel

    def __str__(self) -> str:
        return "/".join(map(str, self if self.solo else self[:2]))

    @property
    def server_id(self) -> int:
        """As Discord knows it, and 0 in a DM."""
        return 0 if self.guild_id == -self.channel_id else abs(self.guild_id)

    @property
    def url(self) -> str:
        return f"https://discord.com/channels/{self.server_id or '@me'}/{self.channel_id}"

    @property
    def key(self) -> int:
        """A channel holds one table, and any number of private games."""
        return -self.solo or self.channel_id

    def in_private(self, rng: Random) -> "Venue":
        return self._replace(solo=1 + rng.getrandbits(62))


def read_venue(venue: str) -> Venue:
    return Venue(*map(int, venue.split("/")))

"""Where a table is. The engine holds that as a string which it never reads.

Standings and settings are stored under a `guild_id`. For a server that has added the app, that is the server's id.
Anywhere else people play through their own install, and the id is negative so that the two never mix: minus the
server's id, or in a DM minus the channel's. No other module may rely on that sign.
"""

from random import Random
from typing import NamedTuple

SQL_WITHOUT_APP = "guild_id < 0"  # the opposite of `has_app`, for a row with that column


class Venue(NamedTuple):
    guild_id: int  # says whose standings the game counts for
    channel_id: int
    solo: int = 0  # a random number for a game that only its player sees, and 0 for any other

    @classmethod
    def at(cls, server_id: int | None, channel_id: int, *, has_app: bool) -> "Venue":
        """The venue for the ids that Discord gives. A DM has no `server_id`."""
        place = server_id or channel_id
        return cls(place if has_app else -place, channel_id)

    def __str__(self) -> str:
        channel = f"{self.guild_id}/{self.channel_id}"
        return f"{channel}/{self.solo}" if self.solo else channel

    @property
    def has_app(self) -> bool:
        """Whether this is in a server that has added the app."""
        return has_app(self.guild_id)

    @property
    def server_id(self) -> int:
        """The server's id as Discord knows it, or 0 in a DM."""
        is_dm = self.guild_id == -self.channel_id
        return 0 if is_dm else abs(self.guild_id)

    @property
    def url(self) -> str:
        return f"https://discord.com/channels/{self.server_id or '@me'}/{self.channel_id}"

    @property
    def key(self) -> int:
        """What a running table is stored under. For a table that the channel can see, it is the channel's id.

        A channel also holds any number of private games. Their keys are negative, so none can be a channel's id.
        """
        return -self.solo if self.solo else self.channel_id

    def in_private(self, rng: Random) -> "Venue":
        """The venue of a new private game in the same channel."""
        return self._replace(solo=1 + rng.getrandbits(62))


def read_venue(venue: str) -> Venue:
    return Venue(*map(int, venue.split("/")))


def has_app(guild_id: int) -> bool:
    return guild_id > 0


def without_app(guild_id: int) -> int:
    """The id under which the same place stores what people played there through their own installs."""
    return -abs(guild_id)

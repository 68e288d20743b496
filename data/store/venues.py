"""Where a table is. The engine holds it as a string that it does not look into."""

from typing import NamedTuple


class Venue(NamedTuple):
    """`guild_id` says whose standings a game counts for.

    It is negative where the app is only a person's own: minus the server's id, or in a DM minus the channel's.
    """

    guild_id: int
    channel_id: int
    solo: int = 0  # sets apart a table whose only message is one person's panel: their id, or else its own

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
        return table_key(self.channel_id, self.solo)


def table_key(channel_id: int, solo: int = 0) -> int:
    """A channel holds one table, and any number of solo games."""
    return -(channel_id ^ solo) if solo else channel_id


def read_venue(venue: str) -> Venue:
    return Venue(*map(int, venue.split("/")))

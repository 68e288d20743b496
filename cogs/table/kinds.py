"""The kinds of message that a table has, and how they are stored."""

from typing import Literal, TypeAlias

from msgspec import Struct

from cogs.transport.channel import Place


class _Kind(Struct, frozen=True, gc=False, array_like=True, tag=True):
    pass


class Board(_Kind, frozen=True):
    """The one public message."""


class Sheet(_Kind, frozen=True):
    """Cards of a live race that are not on the board."""

    race: str
    index: int


class Ping(_Kind, frozen=True):
    wait: int
    user_id: int = 0  # whose DM it is in, when the channel cannot have it


class AwayPing(_Kind, frozen=True):
    seat: int
    user_id: int = 0  # as for a ping


class RaceNews(_Kind, frozen=True):
    """Tells everyone how a Grabac went that they raced alone."""

    match: int
    deal: int
    user_id: int = 0  # as for a ping


class Invitation(_Kind, frozen=True):
    """Pings people to a lobby, or to a table that was dealt for them."""

    match: int


class Panel(_Kind, frozen=True):
    user_id: int
    dm: bool  # or else an ephemeral message


class OwnSheet(_Kind, frozen=True):
    """Cards of a race alone."""

    user_id: int
    index: int


Notice: TypeAlias = Ping | AwayPing | RaceNews  # which go by DM when the channel cannot have them
MessageKind: TypeAlias = Board | Sheet | Notice | Invitation | Panel | OwnSheet
Occasion: TypeAlias = Literal["notify", "challenge", "rematch", "dealt"]
BOARD = Board()


class Stored(Struct, omit_defaults=True):
    messages: list[tuple[MessageKind, Place]] = []
    leftovers: list[Place] = []
    closed_dms: set[int] = set()
    untold: set[int] = set()  # have closed DMs, and have not opened My cards yet
    news: RaceNews | None = None  # the last that was posted
    news_by_dm: set[RaceNews] = set()
    told_of: int = 0  # the last wait that those who are waited for were told of
    had_bot: bool = False  # its server
    guarded: bool = False  # the channel is of a kind that can shut the bot out and still be played in
    unreachable: bool = False  # by the bot's own requests
    barred: set[int] = set()  # lost their seat for being out of the server, and have not been seen in it since
    invited: list[int] = []
    occasion: Occasion = "dealt"
    called: bool = False  # the players have been pinged to a table that was dealt for them
    holds_threads: bool = False  # the channel does, so a lobby can split
    rematch_of: str = ""  # a table that had closed, whose Rematch buttons lead here

    def forget(self, user_id: int) -> bool:
        """Whether they were named here."""
        known = user_id in {*self.closed_dms, *self.barred, *self.invited}
        self.invited = [other for other in self.invited if other != user_id]
        self.news_by_dm = {news for news in self.news_by_dm if news.user_id != user_id}
        for people in self.closed_dms, self.untold, self.barred:
            people.discard(user_id)
        return known

"""A channel that the bot posts in, and what is known of it."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

REMEMBERED = 32  # message ids, enough to outlast any event that is still on its way


class Token(Struct, omit_defaults=True):
    """An interaction's token. Requests made with it are outside the global limit."""

    value: str
    until: float
    follow_ups: int | None = None  # how many more it may post, where Discord counts them
    private: bool = False  # whatever it posts is ephemeral

    def count_follow_up(self) -> None:
        if self.follow_ups:
            self.follow_ups -= 1

    def give_up(self) -> None:
        """A token that Discord has refused must not be used again."""
        self.until = 0


class Place(Struct, omit_defaults=True):
    """Where a message is, and the token that can edit it."""

    channel_id: int
    message_id: int  # 0 while only the token knows it
    token: Token | None = None
    original: bool = False  # the token calls it @original
    ephemeral: bool = False
    reactions: int = 0  # how many the bot has added

    @property
    def needs_token(self) -> bool:
        """Whether the bot cannot change this message by a request of its own."""
        return self.ephemeral or not self.message_id


class Channel:
    """A DM's id is not known until `open` has been awaited, and nobody's token posts in it."""

    def __init__(self, channel_id: int, open_dm: Callable[[], Awaitable[int]] | None = None) -> None:
        self.id = channel_id
        self._open_dm = open_dm
        self.token: Token | None = None  # the newest of an interaction here
        self.reachable = True  # by the bot's own requests
        self.doubtful = False  # a post that failed may have arrived
        self.discarded: list[int] = []  # the ids of messages that are being deleted, or have been
        self._known: list[int] = []  # those of messages that were kept up to date
        self._sighted: list[int] = []  # those of the bot's messages that were seen here since the last `strays`

    @property
    def is_dm(self) -> bool:
        return self._open_dm is not None

    async def open(self) -> int:
        if not self.id and self._open_dm:
            self.id = await self._open_dm()
        return self.id

    def lend(self, token: Token) -> None:
        """Offers a token for posting here. The newest that can post in public is kept."""
        is_newer = self.token is None or (token.until >= self.token.until and token.value != self.token.value)
        if is_newer and not token.private:
            self.token = token

    def know(self, place: Place) -> None:
        """Notes that this message is kept up to date, and borrows its token."""
        if place.channel_id == self.id and not self.is_dm:
            if place.token:
                self.lend(place.token)
            if not place.ephemeral and place.message_id not in self._known:
                self._known = [*self._known[-REMEMBERED:], place.message_id]

    def discard(self, message_id: int) -> None:
        self.discarded = [*self.discarded[-REMEMBERED:], message_id]

    def sight(self, message_id: int) -> None:
        """A post that seemed to fail may have arrived, and then only its gateway event or a click tells of it."""
        self._sighted.append(message_id)

    def strays(self, is_posting: Callable[[], bool]) -> set[int]:
        """The sighted messages that nothing keeps up to date. A post that is under way would pass for one."""
        if not self._sighted or is_posting():
            return set()
        strays = set(self._sighted).difference(self._known, self.discarded)
        self._sighted = []
        return strays

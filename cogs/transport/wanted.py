"""What a synced message should show, and how urgently."""

from collections.abc import Callable, Hashable

from msgspec import Struct

from cogs.transport.budget import Urgency
from cogs.transport.parts import Screen


class Wanted(Struct):
    # A function is called only if the screen is needed, which it is not when the key facts rule out an edit.
    shows: Screen | Callable[[], Screen]
    # The message's `version_shown` becomes this once the screen and its reactions are there.
    version: int
    urgency: Urgency = Urgency.NORMAL
    # What the message must never show wrongly. If these are given, an edit under the global limit is made only
    # when they change. With `only_key_facts`, that holds for an edit by a token too.
    key_facts: Hashable = None
    only_key_facts: bool = False
    # Without this, only a message that is already there is kept up to date.
    may_post: bool = True
    # If the message has no token, it may be posted anew with a lent one, which spares the global limit.
    may_move: bool = False
    reactions: tuple[str, ...] = ()
    # A second copy would do harm, so the bot posts it itself: only then can a nonce rule one out.
    once: bool = False

    @property
    def screen(self) -> Screen:
        if not isinstance(self.shows, Screen):
            self.shows = self.shows()
        return self.shows

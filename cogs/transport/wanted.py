"""What a synced message should show, and how urgently."""

from collections.abc import Callable, Hashable

from msgspec import Struct

from cogs.transport.budget import Urgency
from cogs.transport.parts import Screen


class Wanted(Struct):
    """What a message should show."""

    shows: Screen | Callable[[], Screen]  # a function is not called if the key facts rule out an edit
    version: int  # which `version_shown` becomes once all of this is there
    urgency: Urgency = Urgency.NORMAL
    key_facts: Hashable = None  # if set, an edit under the global limit is worth it only when this changes
    only_key_facts: bool = False  # and then so is any other edit
    may_post: bool = True
    may_move: bool = False  # posting anew with a borrowed token beats editing under the global limit
    reactions: tuple[str, ...] = ()
    once: bool = False  # posted by the bot itself, whose nonce rules out a twin

    @property
    def screen(self) -> Screen:
        if not isinstance(self.shows, Screen):
            self.shows = self.shows()
        return self.shows

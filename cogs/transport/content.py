"""What a synced message is known to show."""

import msgspec
from msgspec import Struct

from cogs.transport.wanted import Wanted


class _Shown(Struct, gc=False):
    digest: int | None  # of the whole screen, unless only its key facts mattered when it was sent
    key_facts: object


class Content:
    """Discord may apply overlapping writes in either order, so after those nothing is known until the next write."""

    __slots__ = ("_blocked", "_has_overlapped", "_shown", "_writes")

    def __init__(self) -> None:
        self._shown: _Shown | None = None
        self._blocked: int | None = None  # the digest of the last screen, if AutoMod blocked it
        self._writes = 0  # under way
        self._has_overlapped = False

    @property
    def is_known(self) -> bool:
        return self._shown is not None

    @property
    def is_being_written(self) -> bool:
        return self._writes > 0

    def matches(self, wanted: Wanted, *, is_edit_free: bool) -> bool:
        """Whether it is close enough. An edit that costs nothing of the global limit is made for any change."""
        if self._shown is None:
            return False
        if wanted.key_facts is not None and (wanted.only_key_facts or not is_edit_free):
            return wanted.key_facts == self._shown.key_facts
        return _digest(wanted) == self._shown.digest

    def was_blocked(self, wanted: Wanted) -> bool:
        return self._blocked is not None and self._blocked == _digest(wanted)

    def note_blocked(self, wanted: Wanted) -> None:
        self._blocked = _digest(wanted)

    def forget(self) -> None:
        self._shown = None

    def begin_write(self) -> None:
        self._has_overlapped = self.is_being_written
        self._writes += 1
        self._shown = None

    def end_write(self, shown: Wanted | None) -> None:
        """`shown` is None unless that screen has surely arrived."""
        self._writes -= 1
        if shown is None:
            return
        self._blocked = None
        if not self._has_overlapped:
            self._shown = _Shown(None if shown.only_key_facts else _digest(shown), shown.key_facts)


def _digest(wanted: Wanted) -> int:
    return hash(msgspec.json.encode(wanted.screen.parts))

"""How late a table's screens are, so that nobody loses time or a race by it."""

from collections.abc import Iterable
from math import inf

from cogs.table.kinds import MessageKind, Panel
from engine.table.state import BEFORE_RACE, RACING, Table


class OwedHands:
    """The people who are waited for, and whose panel does not say so yet."""

    def __init__(self) -> None:
        self.people: set[int] = set()
        self._wait, self._since = (0, 0.0), 0.0

    def note_wait(self, table: Table, by_dm: Iterable[int], now: float) -> None:
        if self._wait != (table.wait, table.since):
            self._wait, self._since = (table.wait, table.since), now
            self.people = {table.players[seat].id for seat in table.awaited}.intersection(by_dm)

    def note_shown(self, user_id: int, now: float) -> float:
        """Returns how long it took."""
        self.people.remove(user_id)
        return now - self._since


class PoolScreens:
    """When each screen of a live race had caught up with the last grab."""

    def __init__(self) -> None:
        self.panels: set[Panel] = set()  # were pressed in this Grabac, and so may be raced on
        self._shown: dict[MessageKind, tuple[float, float]] = {}  # since which grab, and when

    def note_press(self, table: Table, panel: Panel) -> None:
        if table.stage in (*BEFORE_RACE, *RACING):
            self.panels.add(panel)

    def note_shown(self, table: Table, kind: MessageKind, now: float) -> None:
        if table.stage not in RACING:
            self._shown.clear()
            if table.stage not in BEFORE_RACE:
                self.panels.clear()
        elif self._shown.get(kind, (0, 0))[0] != table.since:
            self._shown[kind] = table.since, now

    def last_shown_at(self, table: Table, kinds: Iterable[MessageKind]) -> float:
        shown = [self._shown.get(kind, (0, 0)) for kind in kinds]
        return max(at if since == table.since else inf for since, at in shown)

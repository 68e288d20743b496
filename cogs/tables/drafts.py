"""What players have begun but not done: picked cards, and the last private word to each. Never stored."""

from collections.abc import Hashable

from cogs.screens.panel import essence
from engine.cards import Cards
from engine.table.taps import stamp
from engine.table.view import TableView


class Drafts:
    """Each entry is tied to the moment that it was made for, and lapses with it."""

    def __init__(self) -> None:
        self._picks: dict[int, tuple[str, Cards, bool]] = {}
        self._notices: dict[int, tuple[Hashable, str]] = {}
        self._reactions: dict[tuple[int, int, str], bool] = {}

    def picks(self, table: TableView, seat: int) -> Cards:
        return self._current(table, seat)[0]

    def was_late(self, table: TableView, seat: int) -> bool:
        return self._current(table, seat)[1]

    def pick(self, table: TableView, seat: int, cards: Cards, *, late: bool = False) -> None:
        self._picks[seat] = _moment(table), cards, late

    def notice(self, table: TableView) -> str | None:
        about, words = self._notices.get(table.seat or 0, (None, None))
        return words if words and about == essence(table) else None

    def notify(self, table: TableView, words: str) -> None:
        self._notices[table.seat or 0] = essence(table), words

    def is_new_reaction(self, message_id: int, seat: int, emoji: str, added: bool) -> bool:
        """A reaction can only go on and off in turn, so the same change twice is one event sent twice."""
        key = message_id, seat, emoji
        repeated = self._reactions.get(key) == added
        self._reactions[key] = added
        return not repeated

    def forget_reactions(self) -> None:
        self._reactions.clear()

    def _current(self, table: TableView, seat: int) -> tuple[Cards, bool]:
        moment, cards, late = self._picks.get(seat, ("", (), False))
        return (cards, late) if moment and moment == _moment(table) else ((), False)


def _moment(table: TableView) -> str:
    return stamp(table, "card" if table.stage == "play" else "pool")

"""What players have begun but not done: picked cards, and the last private word to each. Never stored."""

from collections import defaultdict
from collections.abc import Hashable

from cogs.screens.panel import essence
from engine.cards import Cards
from engine.table.picks import Picks, protect
from engine.table.state import RACING, Table
from engine.table.taps import stamp
from engine.table.view import TableView


class Drafts:
    """Each entry is tied to the moment that it was made for, and lapses with it."""

    def __init__(self) -> None:
        self._picks: dict[int, tuple[str, Cards]] = {}
        self.race: defaultdict[int, Picks] = defaultdict(Picks)  # by seat
        self._notices: dict[int, tuple[Hashable, str]] = {}
        self._reactions: dict[tuple[int, int, str], bool] = {}

    def picks(self, table: TableView, seat: int) -> Cards:
        moment, cards = self._picks.get(seat, ("", ()))
        return cards if moment and moment == stamp(table, "card") else ()

    def pick(self, table: TableView, seat: int, cards: Cards) -> None:
        self._picks[seat] = stamp(table, "card"), cards

    def protect(self, table: Table, user_id: int | None = None) -> None:
        """A tap in Grabac of this person's, or of anyone's, may have gone astray."""
        for seat, player in enumerate(table.players):
            if user_id in (None, player.id) and (table.stage in RACING or seat in table.runs):
                self.race[seat] = protect(self.race[seat])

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

    def forget_race(self) -> None:
        self.race.clear()
        self.forget_reactions()

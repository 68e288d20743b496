"""The cards that a table's players have tapped, which are no moves yet and are never stored."""

from collections import defaultdict

from engine.cards import Cards
from engine.table.picks import Picks, protect
from engine.table.state import RACING, Table
from engine.table.taps import stamp
from engine.table.view import TableView


class Picking:
    def __init__(self) -> None:
        self.race: defaultdict[int, Picks] = defaultdict(Picks)  # by seat
        self._picks: dict[int | None, tuple[str, Cards]] = {}

    def picks(self, view: TableView) -> Cards:
        """Before Grabac. They lapse with the moment that they were made for."""
        moment, cards = self._picks.get(view.seat, ("", ()))
        return cards if moment and moment == stamp(view, "card") else ()

    def pick(self, view: TableView, cards: Cards) -> None:
        self._picks[view.seat] = stamp(view, "card"), cards

    def protect(self, table: Table, user_id: int | None = None) -> None:
        """A tap in Grabac of this person's, or of anyone's, may have gone astray."""
        for seat, player in enumerate(table.players):
            if user_id in (None, player.id) and (table.stage in ("countdown", *RACING) or seat in table.runs):
                self.race[seat] = protect(self.race[seat])

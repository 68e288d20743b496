"""What one audience may know of a table."""

from msgspec.structs import replace

from engine.cards import Cards, in_order
from engine.events import Grabbed
from engine.table.state import RACING, Public, Table
from engine.view import View, view_of


class TableView(Public, frozen=True, kw_only=True):
    seat: int | None  # None for the public
    awaited: tuple[int, ...]
    deal: View | None
    pool_size: int  # as Grabac laid it out, which is known while the cards are still face down


def table_view(table: Table, seat: int | None = None) -> TableView:
    deal = view_of(table.deal, seat) if table.deal else None
    pool_size = 0
    if deal and deal.phase == "grabac":
        pool_size = len(laid_out(deal))
        if table.stage not in RACING:
            deal = replace(deal, pool=())
    public = {field: getattr(table, field) for field in Public.__struct_fields__}
    return TableView(**public, seat=seat, awaited=table.awaited, deal=deal, pool_size=pool_size)


def laid_out(view: View) -> Cards:
    """The pool as it was first laid out, taken cards included."""
    return in_order(view.pool + tuple(card for e in view.events if type(e) is Grabbed for card in e.cards))

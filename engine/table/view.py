"""What one audience may know of a table."""

from functools import lru_cache
from operator import attrgetter
from random import Random

from msgspec.structs import replace

from engine.cards import Cards, shuffled
from engine.events import Grabbed
from engine.table.race_alone import own_deal
from engine.table.state import RACING, Public, Run, Table
from engine.view import View, view_of

_public_values = attrgetter(*Public.__struct_fields__)


class TableView(Public, frozen=True, kw_only=True):
    seat: int | None  # None for the public
    awaited: tuple[int, ...]
    deal: View | None
    pool_size: int  # as Grabac laid it out, which is known while the cards are still face down
    layout: Cards  # the face-up pool by place, taken cards included
    run: Run | None  # this seat's race alone, and then `deal` holds its grabs and nobody else's


def table_view(table: Table, seat: int | None = None) -> TableView:
    run = table.runs.get(seat) if seat is not None and table.stage == "alone" else None
    own = own_deal(table, seat) if run and seat is not None else table.deal
    deal = view_of(own, seat) if own else None
    layout: Cards = ()
    if deal and (run or deal.phase == "grabac"):
        layout = laid_out(deal, table.lot, seat if run else None)
    face_up = run or table.stage in RACING
    return TableView(
        **dict(zip(Public.__struct_fields__, _public_values(table), strict=True)),
        seat=seat,
        awaited=table.awaited,
        deal=replace(deal, pool=()) if deal and layout and not face_up else deal,
        pool_size=len(layout),
        layout=layout if face_up else (),
        run=run,
    )


def laid_out(view: View, lot: int, seat: int | None = None) -> Cards:
    """The pool as it was first laid out: for everyone, or for a seat that races alone."""
    cards = {*view.pool, *(card for event in view.events if type(event) is Grabbed for card in event.cards)}
    return tuple([card for card in _order(lot, seat) if card in cards])


@lru_cache(maxsize=1024)
def _order(lot: int, seat: int | None) -> Cards:
    return shuffled(Random(f"{lot} {seat}"))

"""A player's moves and taps, the same whether they come by command, button or reaction."""

from cogs.runtime import now
from cogs.tables.live import LiveTable
from engine.cards import Card, Cards
from engine.refusal import Refused
from engine.table import match, taps
from engine.table.state import RACING, RUNNING, Table
from engine.table.view import TableView, table_view


async def make_move(live: LiveTable, user_id: int, verb: taps.Verb, cards: Cards, stamp: str | None = None) -> None:
    """`stamp` is a button's. A command means the table as it is."""
    async with live.held() as table:
        seat, view = _view(table, user_id, verb, stamp)
        match.current_deal(table)
        assert view.deal
        await live.commit(match.move(table, taps.moves_for(view.deal, verb, cards), now()))
        live.drafts.pick(view, seat, ())


async def tap_card(live: LiveTable, user_id: int, card: Card, stamp: str) -> None:
    """One of the taps that make up a swap, a remont or an Odžačar card."""
    async with live.held() as table:
        seat, view = _view(table, user_id, "card", stamp)
        await _tap(live, view, seat, card)
    live.display.refresh_panels(user_id)


async def tap_pool(live: LiveTable, user_id: int, card: Card | None, stamp: str | None = None) -> None:
    """A tap in Grabac, or Clear. How it went shows on the player's line, as a new message would move the cards."""
    async with live.held() as table:
        seat, view = _view(table, user_id, "pool", None)
        if table.stage not in RACING or stamp not in (None, taps.stamp(view, "pool")):
            raise Refused("race_over")
        assert view.deal
        if card is None or seat in view.deal.out:
            live.drafts.pick(view, seat, ())
        else:
            try:
                await _tap(live, view, seat, card)
            except Refused:
                live.drafts.pick(view, seat, (), late=True)
    live.display.refresh_race()


async def say_ready(live: LiveTable, user_id: int) -> None:
    await live.change(lambda table, moment: match.ready(table, table.seated(user_id), moment))


async def show_up(live: LiveTable, user_id: int, *, even_if_left: bool = False) -> None:
    """Looking at one's cards takes the seat back from the computer."""

    def step(table: Table, moment: float) -> Table:
        seat = table.seat_of(user_id) if even_if_left else None
        if seat is None:
            seat = table.seated(user_id)
        if table.deal is None:
            raise Refused("not_started")
        return match.attend(table, seat, moment) if table.players[seat].away and table.stage in RUNNING else table

    await live.change(step)


def _view(table: Table, user_id: int, verb: str, stamp: str | None) -> tuple[int, TableView]:
    seat = table.seated(user_id)
    view = table_view(table, seat)
    if stamp is not None and stamp != taps.stamp(view, verb):
        raise Refused("stale")
    return seat, view


async def _tap(live: LiveTable, view: TableView, seat: int, card: Card) -> None:
    assert view.deal
    late = live.drafts.was_late(view, seat)
    picks, moves = taps.tap(view.deal, live.drafts.picks(view, seat), card, late=late)
    if moves:
        await live.commit(match.move(live.table, moves, now()))
    elif view.players[seat].away:
        await live.commit(match.attend(live.table, seat, now()))
    live.drafts.pick(view, seat, picks, late=late and not moves)

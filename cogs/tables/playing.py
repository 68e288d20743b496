"""A player's moves and taps, the same whether they come by command, button or reaction."""

from cogs.runtime import now, rng
from cogs.tables.live import LiveTable
from engine.cards import Card, Cards
from engine.refusal import Refused
from engine.table import absence, live_race, match, race_alone, seating, taps, timeouts
from engine.table.picks import Picks
from engine.table.picks import tap_pool as pick
from engine.table.state import RACING, Table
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
        assert view.deal
        picks, moves = taps.tap(view.deal, live.drafts.picks(view, seat), card)
        if (after := match.move(match.attend(table, seat), moves, now())) is not table:
            await live.commit(after)
        live.drafts.pick(view, seat, picks)
    live.display.refresh_panels(user_id)


async def tap_pool(live: LiveTable, user_id: int, card: Card | None, stamp: str | None = None) -> None:
    """A tap in Grabac, or Clear. How it went shows on the player's line, as a new message would move the cards."""
    async with live.held() as table:
        seat, view = _view(table, user_id, "pool", None)
        racing = table.stage in RACING or (view.run and not view.run.over)
        if not racing or stamp not in (None, taps.stamp(view, "pool")):
            raise Refused("race_over")
        assert view.deal
        picks, grab = Picks(), None
        if card and seat not in view.deal.out:
            picks, grab = pick(view.deal, live.drafts.race[seat], card)
        after = race_alone.start_clock(match.attend(table, seat), seat, now())
        if grab:
            after = race_alone.grab(after, grab, now()) if view.run else match.move(after, [grab], now())
        before, live.drafts.race[seat] = live.drafts.race[seat], picks
        try:
            if after is not table:
                await live.commit(after)
        except BaseException:
            live.drafts.race[seat] = before
            live.drafts.protect(table, user_id)
            raise
    live.display.refresh_race(user_id)


async def race_on_own(live: LiveTable, user_id: int) -> None:
    await live.change(lambda table, moment: race_alone.begin(table, table.seated(user_id), moment))


async def claim(live: LiveTable, user_id: int, what: str | None = None) -> None:
    """The win, or the seats of those who sit on their move. A button says which it was for."""

    def step(table: Table, moment: float) -> Table:
        seat = table.seated(user_id)
        if what == "claim" or (what is None and not absence.overdue(table, table.awaited)):
            return absence.claim(table, seat, moment)
        return timeouts.hand_over(table, seat, moment, rng)

    await live.change(step)


async def withdraw_vote(live: LiveTable, user_id: int) -> None:
    await live.change(lambda table, _: absence.withdraw_vote(table, table.seated(user_id)))


async def say_ready(live: LiveTable, user_id: int) -> None:
    await live.change(lambda table, moment: live_race.ready(table, table.seated(user_id), moment))


async def show_up(live: LiveTable, user_id: int, *, even_if_left: bool = False) -> None:
    """Looking at one's cards takes the seat back from the computer."""

    def step(table: Table, _: float) -> Table:
        if not even_if_left:
            table.seated(user_id)
        after = seating.come_back(table, user_id)
        if table.deal is None:
            raise Refused("not_started")
        return after

    await live.change(step)


def _view(table: Table, user_id: int, verb: str, stamp: str | None) -> tuple[int, TableView]:
    seat = table.seated(user_id)
    view = table_view(table, seat)
    if stamp is not None and stamp != taps.stamp(view, verb):
        raise Refused("stale")
    return seat, view

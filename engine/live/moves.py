"""A person's moves and taps, the same by command, button, reaction or terminal."""

from engine.cards import Card, Cards
from engine.live.table import LiveTable
from engine.refusal import Refused
from engine.table import absence, match, race_alone, seating, taps, timeouts
from engine.table.picks import protect, tap_pool
from engine.table.state import RACING, Table
from engine.table.view import TableView, table_view

NOTICING_SECONDS = 4  # from a grab being on every screen until it has been noticed
LATE_SCREEN_SECONDS = 0.25


async def make_move(live: LiveTable, user_id: int, verb: taps.Verb, cards: Cards, stamp: str | None = None) -> None:
    """`stamp` is a button's. A command means the table as it is."""
    async with live.held() as (table, now):
        _, view = _view(table, user_id, verb, stamp)
        match.current_deal(table)
        assert view.deal
        await live.commit(match.move(table, taps.moves_for(view.deal, verb, cards), now))
        live.pick(view, ())


async def tap_card(live: LiveTable, user_id: int, card: Card, stamp: str) -> None:
    """One of the taps that make up a swap, a remont or an Odžačar card."""
    async with live.held() as (table, now):
        seat, view = _view(table, user_id, "card", stamp)
        assert view.deal
        picks, moves = taps.tap(view.deal, live.picks(view), card)
        if (after := match.move(match.attend(table, seat), moves, now)) is not table:
            await live.commit(after)
        live.pick(view, picks)


async def tap_in_race(
    live: LiveTable, user_id: int, card: Card | None, stamp: str | None = None, *, doubtful: bool = False
) -> None:
    """A tap on a card of the pool, or on Clear. A `doubtful` one may not have been their own."""
    async with live.held() as (table, now):
        seat, view = _view(table, user_id, "pool", None)
        racing = table.stage in RACING or (view.run and not view.run.over)
        if not racing or stamp not in (None, taps.stamp(view, "pool")):
            raise Refused("race_over")
        assert view.deal
        race = live.race_picks
        before = protect(race[seat]) if doubtful else race[seat]
        shown_at = table.since if view.run else min(live.services.link.pool_shown_at(table), now)
        just_grabbed = now - shown_at < NOTICING_SECONDS
        lagged = just_grabbed and shown_at - table.since > LATE_SCREEN_SECONDS
        race[seat], grab = tap_pool(view.deal, before, card, just_grabbed=just_grabbed, lagged=lagged)
        race[seat] = protect(race[seat]) if doubtful else race[seat]
        try:
            after = race_alone.start_clock(match.attend(table, seat), seat, now)
            if grab:
                after = race_alone.grab(after, grab, now) if view.run else match.move(after, [grab], now)
            if after is not table:
                await live.commit(after)
        except BaseException:
            race[seat] = protect(before)
            raise


async def show_up(live: LiveTable, user_id: int, *, even_if_left: bool = False) -> None:
    """Looking at one's cards takes the seat back from the computer."""

    def change(table: Table, _: float) -> Table:
        if not even_if_left:
            table.seated(user_id)
        after = seating.come_back(table, user_id)
        if table.deal is None:
            raise Refused("not_started")
        return after

    await live.change(change)


async def claim(live: LiveTable, user_id: int, *, seats: bool) -> None:
    """The win, or else the seats of those who sit on their move."""

    def hand_over(table: Table, seat: int, now: float) -> Table:
        return timeouts.hand_over(table, seat, now, live.services.rng, told=live.services.link.always_tells(table))

    await live.act(user_id, hand_over if seats else absence.claim)


def _view(table: Table, user_id: int, verb: str, stamp: str | None) -> tuple[int, TableView]:
    seat = table.seated(user_id)
    view = table_view(table, seat)
    if stamp is not None and stamp != taps.stamp(view, verb):
        raise Refused("stale")
    return seat, view

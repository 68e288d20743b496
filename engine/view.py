"""What one audience may know of a deal. Screens, autocomplete and computer players see nothing else."""

from engine.actions import Move
from engine.cards import Card, Cards
from engine.deal import Deal, PublicDeal
from engine.events import Event, Received
from engine.play import legal_moves


class View(PublicDeal, frozen=True, kw_only=True):
    awaited: tuple[int, ...]
    reserve_size: int
    events: tuple[Event, ...]
    seat: int | None  # None for the public, whose hand is empty
    hand: Cards
    given: Card | None
    legal: frozenset[type[Move]]


def view_of(deal: Deal, seat: int | None = None) -> View:
    return View(
        rules=deal.rules,
        dealer=deal.dealer,
        phase=deal.phase,
        turn=deal.turn,
        awaited=deal.awaited,
        swapped=deal.swapped,
        passes=deal.passes,
        turns_ended=deal.turns_ended,
        dry_turns=deal.dry_turns,
        callers=deal.callers,
        centre=deal.centre,
        reserve_size=len(deal.reserve),
        scores=deal.scores,
        pool=deal.pool,
        out=deal.out,
        events=tuple([e for e in deal.events if type(e) is not Received or e.seat == seat]),
        seat=seat,
        hand=() if seat is None else deal.hands[seat],
        given=deal.given[seat] if deal.given and seat is not None else None,
        legal=frozenset() if seat is None else legal_moves(deal, seat),
    )

"""How everyone's chance to win went through a deal, and what happened on the way."""

from math import ceil

from msgspec import Struct

from engine.actions import Action, Odzacar, Sulundar
from engine.deal import Deal
from engine.record import Record, replay
from engine.report.chances import chances

MOST_MOMENTS = 200  # besides those at which someone scores


class Moment(Struct, frozen=True):
    chances: tuple[float, ...]  # by seat
    scores: tuple[int, ...]
    declarer: int | None = None  # has just called Sulundar
    caller: int | None = None  # has just called Odžačar
    racing: bool = False  # Grabac has begun


def timeline(record: Record) -> tuple[Moment, ...]:
    """The moments from the deal as dealt to its last action. A very long deal is thinned out."""
    last = len(record.actions)
    stride = max(1, ceil(last / MOST_MOMENTS))
    moments = []
    for done, deal in enumerate(replay(record)):
        action = deal.actions[-1] if done else None
        always_shown = done == last or deal.turn is None or isinstance(action, Sulundar)
        # A secret choice of a card changes nobody's chances.
        is_choosing = deal.phase == "odzacar" and not isinstance(action, Odzacar)
        if always_shown or (done % stride == 0 and not is_choosing):
            moments.append(_moment(deal, action))
    return tuple(moments)


def _moment(deal: Deal, action: Action | None) -> Moment:
    return Moment(
        chances(deal),
        deal.scores,
        declarer=action.seat if isinstance(action, Sulundar) else None,
        caller=action.seat if isinstance(action, Odzacar) else None,
        racing=deal.turn is None,
    )

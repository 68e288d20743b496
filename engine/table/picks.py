"""A person's taps in Grabac. Only four cards that they knowingly picked can put them out.

People tap in fours without looking up. Once a tap has gone astray, the fours that arrive may not be the ones that
they mean, so they are protected: a wrong four is only late, until a score or Clear shows them in step again.
"""

from msgspec import Struct
from msgspec.structs import replace

from engine.actions import Grab
from engine.cards import HAND_SIZE, Card, Cards
from engine.combinations import kind_of
from engine.events import Grabbed
from engine.view import View


class Picks(Struct, frozen=True):
    cards: Cards = ()
    protected: bool = False
    late: bool = False  # their last four was
    taps: Cards = ()  # the latest that are known to have come one after another
    doubted: int = 0  # for this many taps, the last score may yet prove to have been made out of step
    grabs: int = 0  # how many there had been at the last tap


def protect(picks: Picks) -> Picks:
    """A tap was, or may have been, lost, dropped, refused or not their own."""
    return replace(picks, protected=True, taps=())


def tap_pool(
    view: View, picks: Picks, card: Card | None, *, just_grabbed: bool = False, lagged: bool = False
) -> tuple[Picks, Grab | None]:
    """The picks after a tap on a card or on Clear, and the grab that it completes, if any.

    If someone has `just_grabbed`, this person's screen may have shown those cards when they chose their four. If it
    has `lagged`, that goes for their own grab too.
    """
    assert view.seat is not None
    grabs = [event for event in view.events if type(event) is Grabbed]
    if card is None or view.seat in view.out:
        return Picks(grabs=len(grabs)), None
    own = any(event.seat == view.seat and card in event.cards for event in grabs)
    if picks.taps[-1:] == (card,) and own:
        return picks, None  # the second half of a double tap on their own grab
    doubled, taps = picks.taps[-1:] == (card,), (*picks.taps, card)[-HAND_SIZE:]
    may_have_gone = (just_grabbed or bool(picks.cards)) and len(grabs) != picks.grabs  # a card that they meant to tap
    may_have_gone |= lagged and bool(picks.taps) and not picks.cards
    protected = picks.protected or may_have_gone or (picks.doubted > 0 and _scores(taps, view))
    # A card that a rival has taken stays among the picks, so that the fourth tap is late rather than wrong.
    cards = tuple(pick for pick in picks.cards if pick != card) if card in picks.cards else (*picks.cards, card)
    after = Picks(picks.cards if own else cards, protected, False, taps, max(picks.doubted - 1, 0), len(grabs))
    after = protect(after) if doubled or own else after
    if len(after.cards) < HAND_SIZE:
        return after, None
    if not set(cards) <= set(view.pool) or (after.protected and not _scores(cards, view)):
        return Picks(protected=True, late=True, taps=after.taps, grabs=len(grabs)), None
    # Four that scored by chance can straddle two that were meant, which the next three taps would show.
    unproven = after.protected and len(after.taps) < HAND_SIZE
    doubted = after.protected * (HAND_SIZE - 1)
    # Their next four too may be chosen on a screen that lacks a rival's latest grab.
    seen = len(grabs) + (not (just_grabbed and grabs and grabs[-1].seat != view.seat))
    return Picks(protected=unproven, taps=after.taps, doubted=doubted, grabs=seen), Grab(view.seat, cards)


def _scores(cards: Cards, view: View) -> bool:
    return len(set(cards)) == HAND_SIZE and kind_of(cards, view.rules.ace) is not None

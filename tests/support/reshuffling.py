"""Deals that differ only in what one viewer cannot see."""

from msgspec.structs import replace

from engine import events
from engine.actions import Give
from engine.cards import DECK, in_order


def reshuffled(deal, viewer, rng):
    """The same deal to this viewer, with the other hands, the reserve and every secret choice drawn anew."""
    others = [seat for seat in range(deal.seats) if seat != viewer]
    hidden = [card for seat in others for card in deal.hands[seat]] + list(deal.reserve)
    rng.shuffle(hidden)
    hands = tuple(
        in_order(hidden.pop() for _ in hand) if seat in others else hand for seat, hand in enumerate(deal.hands)
    )

    def anew(item):
        if isinstance(item, Give) and item.seat in others:
            return Give(item.seat, rng.choice(DECK))
        if isinstance(item, events.Received) and item.seat in others:
            return events.Received(item.seat, *rng.sample(DECK, 2))
        return item

    return replace(
        deal,
        deck=tuple(rng.sample(DECK, len(DECK))),
        hands=hands,
        reserve=tuple(hidden),
        given=tuple(
            rng.choice(hands[seat]) if card and seat in others else card for seat, card in enumerate(deal.given)
        ),
        actions=tuple(map(anew, deal.actions)),
        events=tuple(map(anew, deal.events)),
    )

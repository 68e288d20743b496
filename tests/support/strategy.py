"""A sensible player that knows only what its screens show, for tests and benchmarks."""

from functools import cache
from itertools import combinations

from engine.cards import DECK, in_order
from engine.combinations import combinations_in, points_of


def fields(button):
    """A table button's verb and arguments."""
    return button.get("custom_id", "").split(":")[2:]


def enabled(buttons, verb):
    return [button for button in buttons if fields(button)[:1] == [verb] and not button.get("disabled")]


def card_of(button):
    return fields(button)[-1]


def centre_and_hand(buttons):
    cards = [card_of(button) for button in buttons if fields(button)[:1] == ["card"]]
    return cards[:4], cards[4:]


def unpicked(buttons, cards):
    picked = {card_of(button) for button in enabled(buttons, "card") if button["style"] == 1}
    return [card for card in cards if card not in picked]


def pool_of(buttons):
    return [card_of(button) for button in enabled(buttons, "pool") if card_of(button) in DECK]


@cache
def _outs(triple):
    return sum(points_of((*triple, card), "both") for card in DECK if card not in triple)


def warm_up():
    """Do at once the seconds of work that the first thousands of moves would do."""
    for triple in combinations(in_order(DECK), 3):
        _outs(triple)


def _worth(hand):
    return _worth_in_order(in_order(hand))


@cache
def _worth_in_order(hand):
    return points_of(hand, "both"), sum(map(_outs, combinations(hand, 3)))


def next_move(buttons):
    """What to do on a hand panel, as a verb and its cards, or None if the panel is not waiting."""
    centre, hand = centre_and_hand(buttons)
    tappable = {card_of(button) for button in enabled(buttons, "card")}
    if enabled(buttons, "dalje"):
        if enabled(buttons, "sulundar"):
            return "sulundar", ()
        swaps = [(give, take) for give in hand for take in centre]
        best = max(swaps, key=lambda swap: _worth({*hand, swap[1]} - {swap[0]}))
        return ("swap", best) if _worth({*hand, best[1]} - {best[0]}) > _worth(hand) else ("dalje", ())
    if tappable & set(hand):
        return "give", (min(hand, key=lambda card: -_outs(in_order(set(hand) - {card}))),)
    return ("remont", tuple(centre[:2])) if tappable else None


def next_grab(pool):
    return next(combinations_in(pool, "both"), None)

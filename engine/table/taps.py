"""From what a person pressed or typed to the moves that they meant."""

from typing import Literal, TypeAlias

from engine.actions import Dalje, Give, Grab, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import Card, Cards
from engine.play import REMONT_SIZE
from engine.refusal import Refused
from engine.view import View

Verb: TypeAlias = Literal["swap", "dalje", "sulundar", "odzacar", "give", "remont", "grab"]


def moves_for(view: View, verb: Verb, cards: Cards) -> list[Move]:
    seat = view.seat
    assert seat is not None
    match verb:
        case "swap":
            return [Swap(seat, *cards)]
        case "dalje":
            return [Dalje(seat)]
        case "sulundar":
            return [Sulundar(seat)]
        case "odzacar":
            if not cards:
                return [Odzacar(seat)]
            return [Give(seat, *cards)] if view.phase == "odzacar" else [Odzacar(seat), Give(seat, *cards)]
        case "give":
            return [Give(seat, *cards)]
        case "remont":
            return [Remont(seat, cards)]
        case "grab":
            return [Grab(seat, cards)]


def tappable(view: View) -> Cards:
    """The cards of the hand and the centre that a move could name now."""
    hand = view.hand if Swap in view.legal or Give in view.legal else ()
    centre = view.centre if Swap in view.legal or Remont in view.legal else ()
    return hand + centre


def tap(view: View, picks: Cards, card: Card) -> tuple[Cards, Verb | None]:
    """The picks after a tap on a card of the hand or the centre, and the move that they now make, if any."""
    if card not in tappable(view):
        raise Refused("stale")
    if card in picks:
        return tuple(pick for pick in picks if pick != card), None
    if view.phase == "remont":
        return (*picks, card), "remont" if len(picks) + 1 == REMONT_SIZE else None
    if view.phase == "turn" and picks and (picks[0] in view.hand) != (card in view.hand):
        give, take = (card, picks[0]) if card in view.hand else (picks[0], card)
        return (give, take), "swap"
    return (card,), None  # An Odžačar card is final, so it takes a press of its own to give it.

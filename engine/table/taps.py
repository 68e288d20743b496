"""From what a person pressed or typed to the moves that they meant."""

from typing import Literal, TypeAlias

from engine.actions import Dalje, Give, Grab, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import Card, Cards
from engine.events import Called, Declared
from engine.play import REMONT_SIZE
from engine.refusal import Refused
from engine.table.view import TableView
from engine.view import View

Verb: TypeAlias = Literal["swap", "dalje", "sulundar", "odzacar", "give", "remont", "grab"]


def stamp(table: TableView, verb: str) -> str:
    """What a button was offered for. A press counts only while its stamp is still this one.

    Each stamp changes with whatever would give the press another meaning, and with nothing that
    other players do meanwhile.
    """
    deal = table.deal
    serial = f"{table.match}.{table.deal_number}"
    if deal is None or verb in ("grab", "pool"):
        return serial
    if verb == "sulundar":
        return f"{serial}.{[e.seat for e in deal.events if type(e) is Declared].count(deal.seat or 0)}"
    if verb == "odzacar":
        return f"{serial}.{len([e for e in deal.events if type(e) is Called])}"
    return f"{table.wait}{'s' if deal.swapped and deal.phase == 'turn' else ''}"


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
            call: list[Move] = [] if cards and view.phase == "odzacar" else [Odzacar(seat)]
            return call + [Give(seat, card) for card in cards]
        case "give":
            return [Give(seat, *cards)]
        case "remont":
            return [Remont(seat, cards)]
        case "grab":
            return [Grab(seat, cards)]


def tappable(view: View) -> Cards:
    """The cards of the hand and the centre that a move could name now."""
    hand = () if view.legal.isdisjoint((Swap, Give)) else view.hand
    return hand + (() if view.legal.isdisjoint((Swap, Remont)) else view.centre)


def tap(view: View, picks: Cards, card: Card) -> tuple[Cards, list[Move]]:
    """A tap on a card of the hand or the centre: the picks after it, and the move that it completes, if any."""
    if card not in tappable(view):
        raise Refused("stale")
    if card in picks:
        return tuple(pick for pick in picks if pick != card), []
    picked = (*picks, card)
    if view.phase == "remont":
        return ((), moves_for(view, "remont", picked)) if len(picked) == REMONT_SIZE else (picked, [])
    if view.phase == "turn" and picks and (picks[0] in view.hand) != (card in view.hand):
        return (), moves_for(view, "swap", picked[::-1] if card in view.hand else picked)
    return (card,), []  # an Odžačar card is final, so it takes a press of its own to give it

"""A typed line as moves. Whether they are allowed is for the engine to say."""

import re
from typing import Literal, TypeAlias

from data.language.names import printable
from data.language.typed_cards import plain, read_cards
from engine.actions import Dalje, Give, Grab, Move, Odzacar, Remont, Sulundar, Swap
from engine.cards import HAND_SIZE, Cards
from engine.options import Language
from engine.refusal import Refused
from engine.view import View

Request: TypeAlias = Literal["look", "hint", "help", "quit"]

_REQUEST_WORDS: dict[Request, tuple[str, ...]] = {
    "look": ("", "look", "hand", "board", "ruka", "sto"),
    "hint": ("hint", "savet"),
    "help": ("help", "?", "rules", "pomoc", "pravila"),
    "quit": ("quit", "q", "exit", "kraj", "izlaz"),
}
_MOVE_WORDS: dict[type[Move], tuple[str, ...]] = {
    Swap: ("swap", "zameni", "zamena", "menjam"),
    Dalje: ("dalje", "pass", "keep"),
    Sulundar: ("sulundar",),
    Odzacar: ("odzacar", "odjacar", "odzachar"),
    Give: ("give", "daj", "dajem"),
    Remont: ("remont",),
    Grab: ("grab", "grabac", "zgrabi", "grabim"),
}
_REQUESTS = {word: request for request, words in _REQUEST_WORDS.items() for word in words}
_MOVES = {word: move for move, words in _MOVE_WORDS.items() for word in words}
_FIRST_WORD = re.compile(r"[\s/]*([^\s,:!.]*)[\s,:!.]*(.*)", re.DOTALL)
_QUOTED = 24


def request_in(line: str) -> Request | None:
    return _REQUESTS.get(plain(line).strip(" /!."))


def moves_in(line: str, seat: int, view: View, language: Language) -> tuple[Move, ...]:
    """One move, or a call of Odžačar with its card. Raises `Refused`."""
    word, rest = _FIRST_WORD.findall(line)[0]
    if move := _MOVES.get(plain(word)):
        return _with_cards(move, read_cards(rest, language), seat, view)
    try:
        cards = read_cards(line, language)
    except Refused as refusal:
        if word.isalpha() and refusal.code == "unreadable_card" and refusal.details["typed"] == word:
            raise Refused("unknown_command", typed=printable(word, _QUOTED)) from refusal
        raise
    return _with_cards(_meant_by_bare(cards, view), cards, seat, view)


def _meant_by_bare(cards: Cards, view: View) -> type[Move]:
    if view.phase == "grabac" or len(cards) == HAND_SIZE:
        return Grab
    return Give if view.phase == "odzacar" else Remont if view.phase == "remont" else Swap


def _with_cards(move: type[Move], cards: Cards, seat: int, view: View) -> tuple[Move, ...]:
    if move is Swap and len(cards) == 2:
        give, take = cards
        backwards = give in view.centre and take in view.hand
        return (Swap(seat, take, give) if backwards else Swap(seat, give, take),)
    if move is Dalje and not cards:
        return (Dalje(seat),)
    if move is Sulundar:
        return (Sulundar(seat),)
    if move is Odzacar and not cards:
        return (Odzacar(seat),)
    if move in (Odzacar, Give) and len(cards) == 1:
        calls = move is Odzacar and view.phase != "odzacar"
        return (*[Odzacar(seat)] * calls, Give(seat, cards[0]))
    if move is Remont:
        return (Remont(seat, cards),)
    if move is Grab:
        return (Grab(seat, cards),)
    raise Refused("type_two" if move is Swap else "type_none" if move is Dalje else "type_one")

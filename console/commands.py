"""A typed line as a verb and its cards. Whether they are allowed is for the engine to say."""

import re
from typing import Literal, TypeAlias

from data.language.names import printable
from data.language.typed_cards import plain, read_cards
from engine.cards import HAND_SIZE, Cards
from engine.options import Language
from engine.refusal import Refused
from engine.table.taps import Verb
from engine.view import View

Request: TypeAlias = Literal["look", "hint", "help", "quit"]

_REQUEST_WORDS: dict[Request, tuple[str, ...]] = {
    "look": ("", "look", "hand", "board", "ruka", "sto"),
    "hint": ("hint", "savet"),
    "help": ("help", "?", "rules", "pomoc", "pravila"),
    "quit": ("quit", "q", "exit", "kraj", "izlaz"),
}
_VERB_WORDS: dict[Verb, tuple[str, ...]] = {
    "swap": ("swap", "zameni", "zamena", "menjam"),
    "dalje": ("dalje", "pass", "keep"),
    "sulundar": ("sulundar",),
    "odzacar": ("odzacar", "odjacar", "odzachar"),
    "give": ("give", "daj", "dajem"),
    "remont": ("remont",),
    "grab": ("grab", "grabac", "zgrabi", "grabim"),
}
_REQUESTS = {word: request for request, words in _REQUEST_WORDS.items() for word in words}
_VERBS = {word: verb for verb, words in _VERB_WORDS.items() for word in words}
_FIRST_WORD = re.compile(r"[\s/]*([^\s,:!.]*)[\s,:!.]*(.*)", re.DOTALL)
_QUOTED = 24


def request_in(line: str) -> Request | None:
    return _REQUESTS.get(plain(line).strip(" /!."))


def move_in(line: str, view: View, language: Language) -> tuple[Verb, Cards]:
    """Raises `Refused`."""
    word, rest = _FIRST_WORD.findall(line)[0]
    verb = _VERBS.get(plain(word))
    try:
        cards = read_cards(rest if verb else line, language)
    except Refused as refusal:
        if not verb and word.isalpha() and refusal.code == "unreadable_card" and refusal.details["typed"] == word:
            raise Refused("unknown_command", typed=printable(word, _QUOTED)) from refusal
        raise
    verb = verb or _meant_by_bare(cards, view)
    if verb == "swap" and len(cards) != 2:
        raise Refused("type_two")
    if verb == "dalje" and cards:
        raise Refused("type_none")
    if (verb == "give" and len(cards) != 1) or (verb == "odzacar" and len(cards) > 1):
        raise Refused("type_one")
    backwards = verb == "swap" and cards[0] in view.centre and cards[1] in view.hand
    return verb, cards[::-1] if backwards else cards


def _meant_by_bare(cards: Cards, view: View) -> Verb:
    if view.phase == "grabac" or len(cards) == HAND_SIZE:
        return "grab"
    return "give" if view.phase == "odzacar" else "remont" if view.phase == "remont" else "swap"

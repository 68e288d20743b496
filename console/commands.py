"""A typed line as a verb and its cards. Whether they are allowed is for the engine to say."""

import re
from typing import Literal, TypeAlias, get_args

from data.language.names import printable
from data.language.typed_cards import plain, read_cards, typed_words
from engine.cards import HAND_SIZE, Cards
from engine.options import Language
from engine.refusal import Refused
from engine.table.taps import Verb
from engine.view import View

Request: TypeAlias = Literal["look", "hint", "help", "quit"]

_FIRST_WORD = re.compile(r"[\s/]*([^\s,:!.]*)[\s,:!.]*(.*)", re.DOTALL)
_QUOTED = 24


def request_in(line: str) -> Request | None:
    word = plain(line).strip(" /!.")
    return next((each for each in get_args(Request) if word in typed_words(f"typed.{each}")), None) if word else "look"


def move_in(line: str, view: View, language: Language) -> tuple[Verb, Cards]:
    """Raises `Refused`."""
    word, rest = _FIRST_WORD.findall(line)[0]
    verb = next((verb for verb in get_args(Verb) if plain(word) in typed_words(f"typed.{verb}")), None)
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

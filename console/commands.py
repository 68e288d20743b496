"""A typed line as a verb and its cards. Whether they are allowed is for the engine to say."""

import re
from typing import Literal, TypeAlias, get_args

from data.language.names import printable
from data.language.typed_cards import MOST_QUOTED, plain, read_cards, typed_words
from engine.cards import HAND_SIZE, Cards
from engine.options import Language
from engine.refusal import Refused
from engine.table.taps import Verb
from engine.view import View

Request: TypeAlias = Literal["look", "hint", "help", "quit"]

_FIRST_WORD = re.compile(r"[\s/]*([^\s,:!.]*)[\s,:!.]*(.*)", re.DOTALL)


def as_command(line: str) -> str:
    """The line as `typed_words` spells a command: `/Help!` is `help`."""
    return plain(line).strip(" /!.")


def request_in(line: str) -> Request | None:
    """What the line asks for, if it is no move. An empty line asks to see the table."""
    word = as_command(line)
    if not word:
        return "look"
    return next((each for each in get_args(Request) if word in typed_words(f"typed.{each}")), None)


def move_in(line: str, view: View, language: Language) -> tuple[Verb, Cards]:
    """The move that the line names. Raises `Refused` if it is unreadable, or has the wrong number of cards."""
    word, rest = _FIRST_WORD.findall(line)[0]
    verb = next((verb for verb in get_args(Verb) if plain(word) in typed_words(f"typed.{verb}")), None)
    try:
        cards = read_cards(rest if verb else line, language)
    except Refused as refusal:
        # A first word that is neither a verb nor a card was probably meant as a command.
        if not verb and word.isalpha() and refusal.code == "unreadable_card" and refusal.details["typed"] == word:
            raise Refused("unknown_command", typed=printable(word, MOST_QUOTED)) from refusal
        raise
    verb = verb or _verb_for_cards_alone(cards, view)
    if verb == "swap" and len(cards) != 2:
        raise Refused("type_two")
    if verb == "dalje" and cards:
        raise Refused("type_none")
    if (verb == "give" and len(cards) != 1) or (verb == "odzacar" and len(cards) > 1):
        raise Refused("type_one")
    if verb == "swap" and cards[0] in view.centre and cards[1] in view.hand:
        return verb, (cards[1], cards[0])
    return verb, cards


def _verb_for_cards_alone(cards: Cards, view: View) -> Verb:
    if view.phase == "grabac" or len(cards) == HAND_SIZE:
        return "grab"
    if view.phase == "odzacar":
        return "give"
    return "remont" if view.phase == "remont" else "swap"

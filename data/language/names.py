"""The names of people and cards. People's text is cut down to what is safe to print."""

import unicodedata

from data.language.voice import Voice
from engine.cards import RANKS, Card, rank_of, suit_of
from engine.table.seat import COMPUTER_NAMES

_JOINER = "\u200d"  # holds an emoji sequence together
_UNPRINTABLE = ("Cc", "Cf", "Cs")  # Unicode's categories of control codes, invisible formatting and surrogates


def player_name(say: Voice, name: str, *, computer: bool = False) -> str:
    """A stored name as it is shown: a computer's in the reader's script, and a stand-in for an erased one."""
    if computer and name in COMPUTER_NAMES:
        return say(f"computer.{name}")
    return name or say("word.erased")


def card_name(say: Voice, card: Card) -> str:
    return say("card.name", rank=say(f"card.rank.{RANKS[rank_of(card)]}"), suit=say(f"card.suit.{suit_of(card)}"))


def printable(text: str, limit: int) -> str:
    """One line of at most `limit` characters, with no control codes or changes of direction."""
    one_line = " ".join(text.split())
    kept = (sign for sign in one_line if sign == _JOINER or unicodedata.category(sign) not in _UNPRINTABLE)
    line = "".join(kept).strip() or "?"
    return line if len(line) <= limit else line[: limit - 1].rstrip(_JOINER + " ") + "…"

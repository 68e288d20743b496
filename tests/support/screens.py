"""Reading a table's messages, from either Discord."""

import re

from engine.cards import SYMBOLS
from tests.support import strategy
from tests.support.wire.message import once_a_version

_SUIT_OF = {symbol: suit for suit, symbol in SYMBOLS.items()}
_DRAWN = re.compile(r"<:card_(\w+):\d+>|(10|[2-9AJQK])([♠♥♦♣])\ufe0e?")
_VERB = re.compile(rb'"custom_id":"[^:"]*:[^:"]*:([^:"]*)')
_LEGEND_ENTRY = re.compile(r"([🇦-🇹]) ((?:10|[2-9AJQK])[SHDC])")
_AWAITED_NAME = re.compile(r"⏳ ([^·\n]+)")
_PICK_LINE = re.compile(r"^\*\*(.+)\*\* \d+ · .*", re.MULTILINE)
_NOT_A_LETTER = re.compile(r"[\W_]")


def with_codes(text):
    """The text with each card, emoji or not, as its code."""
    return _DRAWN.sub(lambda card: card[1] or card[2] + _SUIT_OF[card[3]], text)


@once_a_version
def verbs(message):
    return frozenset(map(bytes.decode, _VERB.findall(message.components_json)))


@once_a_version
def is_board(message):
    """Or else it is a further sheet of Grabac, or a sheet's last word."""
    buttons = message.buttons if "pool" in verbs(message) else ()
    sheets = {fields[2] for fields in map(strategy.fields, buttons) if fields[:1] == ["pool"]}
    return sheets <= {"0"} and not message.text.startswith("-#")


def asks_for_move(panel):
    return ":dalje:" in panel.enabled_ids or ":card:" in panel.enabled_ids


def offers(message, verb):
    return verb in verbs(message) and bool(strategy.enabled(message.buttons, verb))


def pool_on(messages):
    """Each card that can be grabbed by a button, with its message and that button."""
    return {
        strategy.card_of(button): (message, button)
        for message in messages
        if "pool" in verbs(message)
        for button in strategy.enabled(message.buttons, "pool")
        if _is_card(button)
    }


def legend_on(messages):
    """Each card that can be grabbed by a reaction, with its message and letter."""
    return {
        card: (message, letter)
        for message in messages
        if "🇦 ".encode() in message.components_json
        for letter, card in _LEGEND_ENTRY.findall(with_codes(message.text))
    }


def button_under_pool(message):
    """The one button of a race that is not a card, or None if the race is not on."""
    return next((button for button in strategy.enabled(message.buttons, "pool") if not _is_card(button)), None)


def _is_card(pool_button):
    return len(strategy.fields(pool_button)) == 4


def is_called(person, board):
    """Whether the call to Grabac shows that it waits for this person."""
    return any(_stands_for(name, person) for name in _AWAITED_NAME.findall(board.text))


def line_of(person, text):
    """This person's line in a race, or "" if they have none."""
    return next((line[0] for line in _PICK_LINE.finditer(text) if _stands_for(line[1], person)), "")


def _stands_for(shown_name, person):
    """A screen escapes a name's markup, and cuts a long name short."""
    shown, whole = _NOT_A_LETTER.sub("", shown_name), _NOT_A_LETTER.sub("", person.name)
    return whole.startswith(shown) if "…" in shown_name else whole == shown


def is_paused(board):
    return b"Paused until everyone is back" in board.components_json

"""The game record: one deal as JSON, and its replay."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.actions import Action, Give, Grab, Remont, Swap
from engine.cards import DECK, INDEX, Cards
from engine.deal import Deal, new_deal
from engine.play import apply
from engine.refusal import Refused
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules

MAX_RECORD_BYTES = 1_000_000
MAX_ACTIONS = 10_000  # no deal under the default rules needs as many

# msgspec's messages for the commonest faults, so that these can be told in any language.
_KNOWN_FAULTS = {
    "unknown_action": r"Invalid value (?P<value>.*) - at `(?P<path>.*)\.do`",
    "unknown_value": r"Invalid enum value (?P<value>.*) - at `(?P<path>.*)`",
    "missing_key": r"Object missing required field `(?P<key>\w+)`(?: - at `(?P<path>.*)`)?",
    "wrong_type": r"Expected `(?P<expected>.*)`, got `(?P<found>.*?)`(?: - at `(?P<path>.*)`)?",
}


class NotARecord(ValueError):
    """The cause, as a code. Its wording is the text `record.<code>`, filled with `details`."""

    def __init__(self, code: str, **details: int | str) -> None:
        super().__init__(code, details)
        self.code = code
        self.details = details


class Record(Struct, frozen=True, kw_only=True):
    format: Literal[1]
    players: tuple[str, ...]
    dealer: int
    rules: Rules = Rules()
    deck: Cards
    actions: tuple[Action, ...]


def record_of(deal: Deal, names: Sequence[str]) -> Record:
    return Record(
        format=1,
        players=tuple(names),
        dealer=deal.dealer,
        rules=deal.rules,
        deck=deal.deck,
        actions=deal.actions,
    )


def write_record(record: Record) -> bytes:
    return msgspec.json.encode(record)


def check_size(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise NotARecord("too_big", limit=MAX_RECORD_BYTES)


def read_record(content: str | bytes) -> Record:
    """Raises `NotARecord`. Whether the actions keep the rules shows only in the replay."""
    check_size(len(content))
    record = _decode(content)
    seats = len(record.players)
    if not MIN_PLAYERS <= seats <= MAX_PLAYERS:
        raise NotARecord("players", found=seats, least=MIN_PLAYERS, most=MAX_PLAYERS)
    if not 0 <= record.dealer < seats:
        raise NotARecord("dealer", found=str(record.dealer), last=seats - 1)
    if len(record.actions) > MAX_ACTIONS:
        raise NotARecord("too_many_actions", found=len(record.actions), limit=MAX_ACTIONS)
    _check_deck(record.deck)
    for index, action in enumerate(record.actions):
        _check_cards(_cards_named(action), f"$.actions[{index}]")
    return record


def replay(record: Record) -> Iterator[Deal]:
    """The deal as dealt, then after each action. Raises `Refused` at the first that breaks the rules."""
    deal = new_deal(record.deck, len(record.players), record.dealer, record.rules)
    yield deal
    for action in record.actions:
        deal = apply(deal, action)
        yield deal


def replay_accepted(record: Record) -> tuple[Deal, Refused | None]:
    """The deal after the last action that the rules accept, and their refusal of the next, if there is one."""
    deal = new_deal(record.deck, len(record.players), record.dealer, record.rules)
    for action in record.actions:
        try:
            deal = apply(deal, action)
        except Refused as refusal:
            return deal, refusal
    return deal, None


def _decode(content: str | bytes) -> Record:
    try:
        # Unlike msgspec's own decoder, `json` takes a byte order mark and names the line of an error.
        fields = json.loads(content)
        record = msgspec.convert(fields, Record)
    except UnicodeError as error:
        raise NotARecord("not_text") from error
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise NotARecord("empty") from error
        raise NotARecord("not_json", line=error.lineno, column=error.colno) from error
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        for code, pattern in _KNOWN_FAULTS.items():
            if fault := re.fullmatch(pattern, str(error)):
                raise NotARecord(code, **fault.groupdict("$")) from error
        raise NotARecord("malformed", cause=str(error)) from error
    if "odzacar" in fields.get("rules", {}):
        return record
    # The record format fixes what the missing key means, whatever a new table defaults to.
    return replace(record, rules=replace(record.rules, odzacar="limited"))


def _check_deck(deck: Cards) -> None:
    _check_cards(deck, "$.deck")
    copies = Counter(deck)
    missing = " ".join(card for card in DECK if not copies[card])
    repeated = " ".join(card for card in DECK if copies[card] > 1)
    if missing or repeated:
        raise NotARecord("deck", found=len(deck), missing=missing or "-", repeated=repeated or "-")


def _cards_named(action: Action) -> Cards:
    match action:
        case Swap(_, give, take):
            return give, take
        case Give(_, card):
            return (card,)
        case Remont(_, cards) | Grab(_, cards):
            return cards
    return ()


def _check_cards(cards: Cards, path: str) -> None:
    for card in cards:
        if card not in INDEX:
            raise NotARecord("unknown_card", value=repr(card), path=path)

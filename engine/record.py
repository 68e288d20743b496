"""The game record: one deal as JSON, and its replay."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from engine.actions import Action, Give, Grab, Remont, Swap
from engine.cards import DECK, INDEX, Cards
from engine.deal import Deal, new_deal
from engine.play import apply
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules

MAX_RECORD_BYTES = 1_000_000
MAX_ACTIONS = 10_000


class NotARecord(ValueError):
    """The message names the cause."""


class Record(Struct, frozen=True, kw_only=True):
    format: Literal[1]
    players: Annotated[tuple[str, ...], Meta(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    dealer: int
    rules: Rules = Rules()
    deck: Cards
    actions: Annotated[tuple[Action, ...], Meta(max_length=MAX_ACTIONS)]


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


def read_record(text: str | bytes) -> Record:
    try:
        record = msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise NotARecord(str(error)) from error
    _check_cards(record.deck, "$.deck")
    for index, action in enumerate(record.actions):
        _check_cards(_cards_named(action), f"$.actions[{index}]")
    copies = Counter(record.deck)
    if faults := [f"{card} is there {copies[card]} times" for card in DECK if copies[card] != 1]:
        raise NotARecord(f"The deck is not the 52 cards: {', '.join(faults[:4])}")
    if not 0 <= record.dealer < len(record.players):
        raise NotARecord(f"The dealer, {record.dealer}, is no seat: they are 0 to {len(record.players) - 1}")
    return record


def replay(record: Record) -> Iterator[Deal]:
    """The deal as dealt, then after each action. Raises `Refused` at the first that breaks the rules."""
    deal = new_deal(record.deck, len(record.players), record.dealer, record.rules)
    yield deal
    for action in record.actions:
        deal = apply(deal, action)
        yield deal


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
            raise NotARecord(f"Unknown card {card[:20]!r} - at `{path}`")

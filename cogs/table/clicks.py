"""The ids of a table's buttons and menus."""

from typing import Literal

from cogs.transport.clicks import Click
from engine.cards import Card, Cards
from engine.options import GrabBy, Language
from engine.rules import Ace, GrabacStart, Level, OdzacarRule
from engine.table.taps import Verb


class TableClick(Click, frozen=True):
    ID = "t"
    table: str


class CardTap(TableClick, frozen=True):
    ID = "t:{}:card"
    stamp: str  # what the button was offered for
    card: Card


class PoolTap(TableClick, frozen=True):
    ID = "t:{}:pool"
    stamp: str
    sheet: int
    card: Card = ""  # none is Clear


class MakeMove(TableClick, frozen=True):
    verb: Verb
    stamp: str
    cards: Cards = ()


class OnPanel(TableClick, frozen=True):
    verb: Literal["refresh", "back", "hint", "own_claim", "own_hand_over", "own_unvote"]


class OnBoard(TableClick, frozen=True):
    verb: Literal["hand", "join", "leave", "alone", "claim", "hand_over", "unvote"]


class Numbered(TableClick, frozen=True):
    verb: Literal["start", "stop", "stop_now", "resign", "down"]
    number: int  # the wait that Start is for, the place of a face-down card, or else the match


class Ready(TableClick, frozen=True):
    ID = "t:{}:ready"
    source: Literal["board", "ping"]


class SetLanguage(TableClick, frozen=True):
    ID = "t:{}:language"
    language: Language = ""
    chosen: Language = ""  # in a further menu, whose number then comes first


class SetComputers(TableClick, frozen=True):
    ID = "t:{}:computer"
    count: int  # so far
    choice: Level | Literal["remove", ""] = ""


class Rematch(TableClick, frozen=True):
    """It carries the table's options, since it may be pressed long after the table has closed."""

    ID = "t:{}:rematch"
    language: Language
    deals: int
    turn_seconds: int
    grab_by: GrabBy
    ace: Ace
    odzacar: OdzacarRule
    grabac_start: GrabacStart

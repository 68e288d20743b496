"""The ids of a table's buttons and menus."""

from typing import Literal, TypeAlias

from msgspec import convert
from msgspec.structs import astuple

from cogs.common.clicks import PlayNow
from cogs.transport.clicks import Click
from engine.cards import Card, Cards
from engine.options import Language, Options
from engine.rules import Level, Rules
from engine.table.formats import Format
from engine.table.taps import Verb

PressVerb: TypeAlias = Literal["hand", "refresh", "back", "hint", "ready", "alone", "join", "leave", "unvote"]
# The message that a button is on, where that changes its answer. "ask" is the question which table is meant.
Origin: TypeAlias = Literal["", "board", "panel", "ping", "note", "ask"]
# A pool is laid out on numbered sheets, of which the first is the board, or else whole on a player's panel.
PoolPlace: TypeAlias = int | Literal["panel"]


class TableClick(Click, frozen=True):
    ID = "t"
    table: str


class CardTap(TableClick, frozen=True):
    ID = "t:{}:card"
    stamp: str  # This says what the button was offered for.
    card: Card


class PoolTap(TableClick, frozen=True):
    ID = "t:{}:pool"
    stamp: str
    place: PoolPlace
    card: Card


class GrabPicks(TableClick, frozen=True):
    ID = "t:{}:pool"
    stamp: str
    place: PoolPlace


class FaceDown(TableClick, frozen=True):
    """It cannot be pressed, but each button needs an id of its own."""

    ID = "t:{}:down"
    position: int


class MakeMove(TableClick, frozen=True):
    verb: Verb
    stamp: str
    cards: Cards = ()


class Press(TableClick, frozen=True):
    verb: PressVerb
    origin: Origin = ""


class Start(TableClick, frozen=True):
    ID = "t:{}:start"
    wait: int


class SplitAndStart(TableClick, frozen=True):
    ID = "t:{}:split"
    wait: int


class Stop(TableClick, frozen=True):
    ID = "t:{}:stop"
    match_number: int


class ConfirmStop(TableClick, frozen=True):
    ID = "t:{}:stop_now"
    match_number: int | Literal[""] = ""  # A lobby has none.


class Resign(TableClick, frozen=True):
    ID = "t:{}:resign"
    match_number: int


class SetLanguage(TableClick, frozen=True):
    ID = "t:{}:language"
    language: Language = ""


class SetComputers(TableClick, frozen=True):
    ID = "t:{}:computer"
    count: int  # The lobby had this many computers.
    choice: Level | Literal["remove", ""] = ""


class SetFormat(TableClick, frozen=True):
    ID = "t:{}:format"
    format: Format | Literal[""] = ""


class SetFriendly(TableClick, frozen=True):
    ID = "t:{}:friendly"
    switch: Literal["on", "off"]


class Rematch(TableClick, frozen=True, forbid_unknown_fields=False):
    """It may be pressed long after its table has closed, so whatever else its id holds is ignored."""

    ID = "t:{}:rematch"


class NewSoloGame(PlayNow, frozen=True):
    """It carries the game's options, since it may be pressed long after its table has closed."""

    ID = "solo:deal"
    language: Language
    deals: int
    rules: tuple[str, ...]  # the house rules' values, in their order
    ends: str = ""  # The table with this id is given up for the new game.
    rivals: tuple[Level, ...] = ()  # With none, the player is asked.

    @classmethod
    def of(cls, language: Language, options: Options, rivals: tuple[Level, ...] = (), ends: str = "") -> "NewSoloGame":
        return cls(language, options.deals, astuple(options.rules), ends, rivals)

    @property
    def options(self) -> Options:
        return Options(self.deals, rules=convert(dict(zip(Rules.__struct_fields__, self.rules, strict=False)), Rules))


class Notify(Click, frozen=True):
    ID = "notify"
    switch: Literal["on", "off"]

"""The ids of a table's buttons and menus."""

from typing import Literal, TypeAlias, get_args

from cogs.common.clicks import PlayNow
from cogs.transport.clicks import Click
from engine.cards import Card, Cards
from engine.options import GrabBy, Language, Options
from engine.rules import Ace, GrabacStart, Level, OdzacarRule, Rules
from engine.table.taps import Verb

PanelVerb: TypeAlias = Literal["refresh", "back", "hint", "claim", "hand_over", "unvote"]
BoardVerb: TypeAlias = Literal[
    "hand", "join", "leave", "start", "stop", "stop_now", "resign", "ready", "alone", "split"
]
ON_PANEL = -1  # as a sheet


class TableClick(Click, frozen=True):
    ID = "t"
    table: str

    @property
    def is_for_panel(self) -> bool:
        """Whether, made on a private message, it is answered with the panel. An outdated id is."""
        if type(self) is PoolTap:
            return self.sheet == ON_PANEL
        if type(self) is Press:
            return self.about == "panel" or (self.verb not in get_args(BoardVerb) and self.about != "note")
        return type(self) not in (SetLanguage, SetComputers)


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


class Press(TableClick, frozen=True):
    verb: PanelVerb | BoardVerb | Literal["down"]
    about: str = ""  # the wait that Start is for, the match to stop or resign, where the button is, or a card's place


class SetLanguage(TableClick, frozen=True):
    ID = "t:{}:language"
    language: Language = ""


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
    channel_id: int | Literal[""] = ""  # where, if the button is in a DM


class Afresh(PlayNow, frozen=True):
    """It carries the game's options, since it may be pressed long after its table has closed."""

    ID = "solo:new"
    language: Language
    deals: int
    ace: Ace
    odzacar: OdzacarRule
    grabac_start: GrabacStart
    ends: str  # the table that is to be given up for it
    rivals: tuple[Level, ...] = ()  # with none, it asks

    @classmethod
    def of(cls, language: Language, options: Options, rivals: tuple[Level, ...] = (), ends: str = "-") -> "Afresh":
        rules = options.rules
        return cls(language, options.deals, rules.ace, rules.odzacar, rules.grabac_start, ends, rivals)

    @property
    def options(self) -> Options:
        return Options(self.deals, rules=Rules(self.ace, self.odzacar, self.grabac_start))


class Notify(Click, frozen=True):
    ID = "notify"
    switch: Literal["on", "off"]

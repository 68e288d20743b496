"""The buttons that lead from one feature to another."""

from cogs.transport.clicks import Click
from engine.cards import Cards
from engine.options import Language


class ShowRules(Click, frozen=True):
    ID = "rules"
    language: Language


class Learn(Click, frozen=True):
    """It carries the tutorial's position, so a press means the same however late or often it arrives."""

    ID = "learn"
    language: Language
    done: int = 0
    picks: Cards = ()
    buried: Cards = ()
    verb: str = ""
    cards: Cards = ()


class OpenReview(Click, frozen=True):
    ID = "review"
    match_id: str
    number: int


class PlayNow(Click, frozen=True):
    """By itself, it goes on with one's solo game, or else deals one at the level that is due."""

    ID = "solo"

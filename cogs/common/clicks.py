"""The buttons that lead between features which may not import each other."""

from cogs.transport.clicks import Click
from engine.cards import Cards
from engine.options import Language


class ShowRules(Click, frozen=True):
    ID = "rules"
    language: Language


class Learn(Click, frozen=True):
    """Carries the tutorial's position, so that a press means the same however late or often it arrives."""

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
    """Goes on with the presser's solo game, or else deals one at the level that is due."""

    ID = "solo"

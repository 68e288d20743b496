"""The buttons and menus of a review.

An empty `seat` is the reader's own, or nobody's if they did not play. It is an empty string and not None, because
the fields of a click are written into its id.
"""

from typing import Literal, TypeAlias

from cogs.common.clicks import OpenReview
from engine.cards import Cards

Direction: TypeAlias = Literal["open", "start", "back", "next", "chance", "end"]
Seat: TypeAlias = int | Literal[""]


class TurnTo(OpenReview, frozen=True):
    """Shows the deal after this many of its actions."""

    verb: Direction  # which button, since two may lead to the same step
    position: int
    seat: Seat = ""  # whose report to return to


class ChooseDeal(OpenReview, frozen=True):
    ID = "review:{}:{}:deal"
    chosen: int | Literal[""] = ""


class ShowReport(OpenReview, frozen=True):
    ID = "review:{}:{}:report"
    seat: Seat = ""


class ShowVerdict(OpenReview, frozen=True):
    ID = "review:{}:{}:verdict"
    seat: int
    action: int


class TryAgain(OpenReview, frozen=True):
    """Asks for a better move than that action. `verb` and `cards` say what was pressed on that question's panel."""

    ID = "review:{}:{}:try"
    seat: int
    action: int
    picks: Cards = ()
    verb: str = ""
    cards: Cards = ()


class ShareReport(OpenReview, frozen=True):
    ID = "review:{}:{}:share"

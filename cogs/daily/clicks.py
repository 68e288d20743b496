"""The puzzle's buttons. They are on private messages only, and name no card that the message does not show."""

from typing import Literal

from cogs.common.daily_link import ClickedDay, OpenDaily
from engine.cards import Cards


class PuzzleTap(OpenDaily, frozen=True):
    """It carries the picks that its screen shows, which say whether it picks its card or puts it back."""

    ID = "daily:tap"
    day: ClickedDay
    practice: int
    stamp: int
    verb: Literal["card", "undo", "clear", "ask", "stay", "give_up"]
    picks: Cards = ()
    card: str = ""


class ShareAttempt(OpenDaily, frozen=True):
    ID = "daily:share"
    day: ClickedDay


class OtherDays(OpenDaily, frozen=True):
    ID = "daily:days"


class OpenDay(OpenDaily, frozen=True):
    ID = "daily:day"
    day: ClickedDay  # chosen in a menu

"""The buttons of the puzzle, of its list and of the morning post's settings."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from cogs.transport.clicks import Click
from engine.cards import Cards

ClickedDay: TypeAlias = Annotated[int, Meta(ge=0, le=10**6)]  # a `Day` that is sure to be a valid date
TapVerb: TypeAlias = Literal["card", "undo", "clear", "ask", "stay", "give_up"]


class OpenDaily(Click, frozen=True):
    """Opens today's puzzle as a new private message."""

    ID = "daily"


class PuzzleTap(OpenDaily, frozen=True):
    """A tap on the private puzzle. The picks that its screen showed say whether it picks a card or puts it back."""

    ID = "daily:tap"
    day: ClickedDay
    practice: int  # 1 or 0
    stamp: int  # the attempt's, by which a tap on an outdated screen is known
    verb: TapVerb  # `ask` leads to the question whether to give up, and `stay` says no to it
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


class ShowDailyList(Click, frozen=True):
    ID = "solvers"
    day: ClickedDay
    page: int = 0
    as_new_message: int = 0  # It is 1 if the button is on another screen, which the list must not replace.


class MorningClick(Click, frozen=True):
    """Shows the morning post's settings."""

    ID = "morning"


class SetMorning(MorningClick, frozen=True):
    ID = "morning:set"
    verb: Literal["here", "off"]

"""The buttons and menus of leaderboards, and of the league's settings."""

from typing import Literal

from cogs.transport.clicks import Click
from data.store.league.leaderboard import Measure
from data.store.league.periods import Period


class LeaderboardClick(Click, frozen=True):
    """Every control of a leaderboard says which list it is on."""

    ID = "standings"
    by: Measure = "rating"
    period: Period | int = "season"


class OpenLeaderboard(LeaderboardClick, frozen=True):
    ID = "standings:open"


class ChooseMeasure(LeaderboardClick, frozen=True):
    ID = "standings:by"
    choice: Measure | Literal["daily", ""] = ""  # is empty in the menu's own id


class ChoosePeriod(LeaderboardClick, frozen=True):
    ID = "standings:period"
    choice: Period | int | Literal[""] = ""


class TurnPage(LeaderboardClick, frozen=True):
    ID = "standings:page"
    number: int = 0


class ExportCsv(LeaderboardClick, frozen=True):
    ID = "standings:csv"
    number: int = 0  # is not read, but the buttons that are already in channels have it


class OpenChampions(LeaderboardClick, frozen=True):
    ID = "standings:champions"


class TurnChampions(LeaderboardClick, frozen=True):
    ID = "standings:champions_page"
    number: int = 0


class ShareLeaderboard(Click, frozen=True):
    ID = "share_standings"
    by: Measure
    period: Period | int
    number: int  # of the page


class LeagueClick(Click, frozen=True):
    """Shows the league's page of the settings. Its subclasses are that page's controls."""

    ID = "league"


class SetLeague(LeagueClick, frozen=True):
    ID = "league:set"
    verb: Literal["monthly", "by_hand", "announce_here", "no_role"]


class ChooseRole(LeagueClick, frozen=True):
    ID = "league:role"
    role_id: str = ""


class MakeRole(LeagueClick, frozen=True):
    ID = "league:make_role"


class DraftLive(LeagueClick, frozen=True):
    """The controls for choosing which live leaderboard to post. `choice` is what was picked in a menu."""

    ID = "league:live"
    verb: Literal["show", "by", "period", "post"]
    by: Measure = "rating"
    period: Period = "season"
    choice: Measure | Period | Literal[""] = ""

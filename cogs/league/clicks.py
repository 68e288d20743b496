"""The buttons and menus of leaderboards, and of the league's settings."""

from typing import Literal

from discord import Interaction

from cogs.common.managing import LeagueClick
from cogs.transport.clicks import Click
from data.store.league.leaderboard import Measure
from data.store.league.periods import Period


class LeaderboardClick(Click, frozen=True):
    """`open` and `champions` always answer with a new private message."""

    ID = "standings"
    verb: Literal["by", "period", "page", "csv", "open", "champions", "champions_page"]
    by: Measure = "rating"
    period: Period | int = "season"
    choice: str = ""  # in a menu, or the page to turn to


class SetLeague(LeagueClick, frozen=True):
    ID = "league:set"
    verb: Literal["monthly", "by_hand", "announce_here", "no_role"]


class ChooseRole(LeagueClick, frozen=True):
    ID = "league:role"
    role_id: str = ""


class DraftLive(LeagueClick, frozen=True):
    """Choosing which leaderboard to post, and posting it."""

    ID = "league:live"
    verb: Literal["show", "by", "period", "post"]
    by: Measure = "rating"
    period: Period = "season"
    choice: Measure | Period | Literal[""] = ""


def is_own_message(interaction: Interaction) -> bool:
    """Someone else's list shows their row, so it stays, and whoever presses on it gets a private one."""
    origin = interaction.message.interaction_metadata if interaction.message else None
    return origin is not None and origin.user.id == interaction.user.id

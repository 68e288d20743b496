"""The buttons and menus of Home and of the set-up."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from cogs.transport.clicks import Click

Weekday: TypeAlias = Annotated[int, Meta(ge=0, le=6)]  # 0 is Monday
Hour: TypeAlias = Annotated[int, Meta(ge=0, le=23)]


class OpenHome(Click, frozen=True):
    """Opens Home as a new private message. Its subclasses are Home's own controls."""

    ID = "home"


class BackHome(OpenHome, frozen=True):
    ID = "home:back"


class HomeIn(OpenHome, frozen=True):
    ID = "home:language"
    language: str = ""


class AllTables(OpenHome, frozen=True):
    ID = "home:tables"


class PlayWithFriends(OpenHome, frozen=True):
    ID = "home:friends"


class JoinLobby(OpenHome, frozen=True):
    ID = "home:join"
    table: str


class SetUpClick(Click, frozen=True):
    """Shows the first page of the set-up. Its subclasses are the set-up's controls."""

    ID = "setup"


class SetServerLanguage(SetUpClick, frozen=True):
    ID = "setup:language"
    language: str = ""


class ShowZones(SetUpClick, frozen=True):
    ID = "setup:zones"


class SetZone(SetUpClick, frozen=True):
    ID = "setup:zone"
    region: str  # Each menu needs an id of its own.
    zone: str = ""


class PlanNight(SetUpClick, frozen=True):
    ID = "setup:night"


class ChooseDay(SetUpClick, frozen=True):
    """Each of the night's two menus carries what the other one shows."""

    ID = "setup:day"
    hour: Hour
    weekday: Weekday | Literal[""] = ""  # is empty in the menu's own id


class ChooseHour(SetUpClick, frozen=True):
    ID = "setup:hour"
    weekday: Weekday
    hour: Hour | Literal[""] = ""


class PostNight(SetUpClick, frozen=True):
    ID = "setup:post"
    weekday: Weekday
    hour: Hour

"""The buttons of `/dimnjak-admin`. Each carries all that it needs, so it works after a restart."""

from base64 import b64decode, b64encode
from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta

from cogs.transport.clicks import Click

Id: TypeAlias = Annotated[int, Meta(ge=0, le=2**63 - 1)]  # what SQLite can hold

NAME_BYTES = 51  # what is left of the 100 characters of a button's id


class AdminClick(Click, frozen=True):
    """Cancels a question. Its subclasses are all the other controls."""

    ID = "admin"


class Void(AdminClick, frozen=True):
    ID = "admin:void"
    match_id: str


class Bar(AdminClick, frozen=True):
    ID = "admin:bar"
    user_id: Id
    packed_name: str  # in Base64, since a name may hold a colon

    @classmethod
    def of(cls, user_id: int, name: str) -> Self:
        return cls(user_id, b64encode(name.encode(errors="ignore")[:NAME_BYTES]).decode())

    @property
    def name(self) -> str:
        return b64decode(self.packed_name).decode(errors="ignore")


class Reset(AdminClick, frozen=True):
    ID = "admin:reset"
    user_id: Id  # 0 for everyone


class Undo(AdminClick, frozen=True):
    ID = "admin:undo"
    verb: Literal["ask", "do"]
    number: Id  # of the action, in the server's log


class ChooseUndo(AdminClick, frozen=True):
    ID = "admin:choose"
    number: Id | Literal[""] = ""  # is empty in the menu's own id


class ShowLog(AdminClick, frozen=True):
    ID = "admin:log"
    page: int

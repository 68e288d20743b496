"""The requests that bring a synced message closer to what is wanted. One without a token goes as the bot."""

from typing import TypeAlias

from msgspec import Struct

from cogs.transport.budget import Urgency
from cogs.transport.channel import Place, Token
from cogs.transport.parts import Screen
from cogs.transport.wanted import Wanted


class _Step(Struct, kw_only=True):
    token: Token | None
    urgency: Urgency


class Post(_Step):
    wanted: Wanted


class Edit(_Step):
    place: Place
    wanted: Wanted


class React(_Step):
    place: Place
    emoji: str


class LastEdit(_Step):
    """Shows the screen that the owner insisted on, in a message that may no longer be kept up to date."""

    place: Place
    screen: Screen


class Delete(_Step):
    place: Place


Step: TypeAlias = Post | Edit | React | LastEdit | Delete


def is_tidying(step: Step) -> bool:
    """Whether it is about an earlier message, and so must not hold up the present one."""
    return isinstance(step, LastEdit | Delete)

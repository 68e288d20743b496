"""Asking Discord whether someone is in a server, since no event tells an unprivileged bot of a kick or a time-out."""

from datetime import datetime

from msgspec import Struct

from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, NOT_A_MEMBER, code_of
from cogs.transport.rest import Rest


class Membership(Struct, frozen=True):
    is_member: bool  # Discord does not say whether someone who is not has left or was put out
    is_timed_out: bool = False
    display_name: str = ""
    username: str = ""


async def look_up(rest: Rest, guild_id: int, user_id: int, now: float, *, urgency: Urgency) -> Membership:
    """Raises one of `FAILURES` if Discord cannot say."""
    try:
        member = await rest.member(guild_id, user_id, urgency=urgency)
    except FAILURES as error:
        if code_of(error) in NOT_A_MEMBER:
            return Membership(is_member=False)
        raise
    user = member["user"]
    timed_out_until = member.get("communication_disabled_until")
    return Membership(
        is_member=True,
        is_timed_out=bool(timed_out_until) and datetime.fromisoformat(timed_out_until).timestamp() > now,
        display_name=member.get("nick") or user.get("global_name") or user["username"],
        username=user["username"],
    )

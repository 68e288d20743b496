"""Posting a message that nothing keeps up to date."""

import logging
from hashlib import blake2s

from discord import Guild

from cogs.common.permissions import TO_READ, has_permissions
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, describe
from cogs.transport.internals import Json
from cogs.transport.parts import Screen
from cogs.transport.rest import message
from cogs.transport.transport import Transport

log = logging.getLogger(__name__)


async def greet(transport: Transport, channel_id: int, shown: Screen) -> None:
    """A greeting that fails is not tried again, since the person can ask for another."""
    try:
        await transport.rest.post(channel_id, message(shown), urgency=Urgency.NORMAL)
    except FAILURES as error:
        log.warning("A greeting did not get through to channel %s: %s", channel_id, describe(error))


async def post_once(transport: Transport, guild: Guild, channel_id: int, body: Json, custom_id: str) -> None:
    """Posts `body`, unless a recent message of the bot has the button `custom_id`. Raises if Discord refuses."""
    # An attempt that seemed to fail may have arrived, and Discord remembers the nonce below only for minutes.
    if has_permissions(guild, channel_id, TO_READ):
        latest = await transport.rest.latest_messages(channel_id, urgency=Urgency.BACKGROUND)
        if any(_has_button(posted, guild, custom_id) for posted in latest):
            return
    nonce = blake2s(f"{channel_id} {custom_id}".encode(), digest_size=12).hexdigest()
    await transport.rest.post(channel_id, body | {"nonce": nonce, "enforce_nonce": True}, urgency=Urgency.BACKGROUND)


def _has_button(posted: Json, guild: Guild, custom_id: str) -> bool:
    controls = [control for part in posted.get("components", ()) for control in part.get("components", ())]
    is_own = int(posted["author"]["id"]) == guild.me.id
    return is_own and any(control.get("custom_id") == custom_id for control in controls)

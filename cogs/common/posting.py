"""Posting a message once, although an attempt that seemed to fail may have arrived."""

from hashlib import blake2s

from discord import Guild

from cogs.common.permissions import TO_READ, has_permissions
from cogs.transport.budget import Urgency
from cogs.transport.internals import Json
from cogs.transport.transport import Transport


async def post_once(transport: Transport, guild: Guild, channel_id: int, body: Json, custom_id: str) -> None:
    """Posts `body`, unless a recent message of the bot has the button `custom_id`. Raises if Discord refuses."""
    # The nonce below is not enough, since Discord remembers it only for minutes.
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

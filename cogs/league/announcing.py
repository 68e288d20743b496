"""Telling a server, once, that a season has closed."""

from hashlib import blake2s
from typing import Any

from discord import Guild, Interaction

from cogs.league.access import TO_POST, TO_READ, giving_fault, missing_permissions
from cogs.league.season_screens import announcement_screen, final_standings
from cogs.transport.budget import Urgency
from cogs.transport.internals import Json
from cogs.transport.parts import Screen
from cogs.transport.rest import message
from cogs.transport.transport import Transport
from data.language.voice import Voice
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.league.champions import podium_of
from data.store.league.leagues import League, note_announced


def can_announce(guild: Guild | None, league: League) -> bool:
    return guild is not None and missing_permissions(guild, league.channel_id or 0, TO_POST) == []


class Announcer:
    def __init__(self, database: Database, servers: Servers, transport: Transport) -> None:
        self._database, self._servers, self._transport = database, servers, transport

    async def post_pending(self, guild: Guild, league: League) -> None:
        """In the league's channel, as soon as the bot may post there. Raises what Discord refuses."""
        season, channel_id, transport = league.unannounced, league.channel_id, self._transport
        if not (season and channel_id and can_announce(guild, league)):
            return
        body = message(await self._screen(guild.id, guild, league, season))
        await post_once(transport, guild, channel_id, body, final_standings(season).id)
        await note_announced(self._database, guild.id, season)

    async def answer_with(self, interaction: Interaction, guild: Guild | None, league: League, season: int) -> None:
        """Where an admin has just closed it, which takes neither a permission nor the bot."""
        guild_id = interaction.guild_id or 0
        await note_announced(self._database, guild_id, season)
        await self._transport.answers.tell(
            interaction, await self._screen(guild_id, guild, league, season), public=True
        )

    async def _screen(self, guild_id: int, guild: Guild | None, league: League, season: int) -> Screen:
        say, podium = Voice(self._servers.language(guild_id)), await podium_of(self._database, guild_id, season)
        role_note = None
        if guild and league.role_id and podium.champions:
            fault, role = giving_fault(guild, league), f"<@&{league.role_id}>"
            role_note = (
                f"⚠️ {say('season.role_held_back')} {say(f'role.{fault}')}" if fault else say("season.role", role=role)
            )
        return announcement_screen(say, podium, role_note)


async def post_once(transport: Transport, guild: Guild, channel_id: int, body: Json, custom_id: str) -> None:
    """Unless a message with that button is there. Raises what Discord refuses."""
    # An earlier attempt may have arrived unnoticed, and Discord remembers a nonce only for minutes.
    if not missing_permissions(guild, channel_id, TO_READ):
        latest = await transport.rest.latest_messages(channel_id, urgency=Urgency.BACKGROUND)
        if any(_has_button(posted, guild, custom_id) for posted in latest):
            return
    nonce = blake2s(f"{channel_id} {custom_id}".encode(), digest_size=12).hexdigest()
    await transport.rest.post(channel_id, body | {"nonce": nonce, "enforce_nonce": True}, urgency=Urgency.BACKGROUND)


def _has_button(posted: Any, guild: Guild, custom_id: str) -> bool:
    controls = [control for part in posted.get("components", ()) for control in part.get("components", ())]
    is_own = int(posted["author"]["id"]) == guild.me.id
    return is_own and any(control.get("custom_id") == custom_id for control in controls)

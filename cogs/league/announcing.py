"""Telling a server, once, that a season has closed."""

from discord import Guild, Interaction

from cogs.common.permissions import TO_POST, has_permissions
from cogs.common.posting import post_once
from cogs.league.role_faults import giving_fault
from cogs.league.season_screens import announcement_screen, final_standings
from cogs.transport.parts import Screen
from cogs.transport.rest import message
from cogs.transport.transport import Transport
from data.language.voice import Voice
from data.store.core.database import Database
from data.store.core.people import People
from data.store.core.servers import Servers
from data.store.league.champions import podium_of, recap_of
from data.store.league.leagues import League, note_announced


def can_announce(guild: Guild | None, league: League) -> bool:
    return guild is not None and has_permissions(guild, league.channel_id or 0, TO_POST)


class Announcer:
    def __init__(self, database: Database, servers: Servers, people: People, transport: Transport) -> None:
        self._database = database
        self._servers = servers
        self._people = people
        self._transport = transport

    async def post_pending(self, guild: Guild, league: League) -> None:
        """Announces a closed season in the league's channel, if the bot may post there. Raises if Discord refuses."""
        season, channel_id = league.unannounced, league.channel_id
        if not (season and channel_id and can_announce(guild, league)):
            return
        body = message(await self._screen(guild.id, guild, league, season))
        await post_once(self._transport, guild, channel_id, body, final_standings(season).id)
        await note_announced(self._database, guild.id, season)

    async def answer_with(self, interaction: Interaction, guild: Guild | None, league: League, season: int) -> None:
        """Announces the season in answer to the admin who closed it, which works even without the bot."""
        guild_id = interaction.guild_id or 0
        await note_announced(self._database, guild_id, season)
        await self._transport.answers.tell(
            interaction, await self._screen(guild_id, guild, league, season), public=True
        )

    async def _screen(self, guild_id: int, guild: Guild | None, league: League, season: int) -> Screen:
        say = Voice(self._servers.language(guild_id))
        podium = await podium_of(self._database, guild_id, season)
        role_note = _role_note(say, guild, league) if guild and league.role_id and podium.champions else None
        pings = [each.user_id for each in podium.medallists if each.user_id and self._people[each.user_id].pings]
        return announcement_screen(say, podium, await recap_of(self._database, guild_id, season), role_note, pings)


def _role_note(say: Voice, guild: Guild, league: League) -> str:
    if fault := giving_fault(guild, league):
        return f"⚠️ {say('season.role_held_back')} {say(f'role.{fault}')}"
    return say("season.role", role=f"<@&{league.role_id}>")

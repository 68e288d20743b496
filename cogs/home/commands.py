"""`/dimnjak home`, Home's buttons, and the answer to a message in the bot's DM."""

from dataclasses import dataclass, replace

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from cogs.common.languages import VoiceFor
from cogs.common.posting import greet
from cogs.home import screens
from cogs.home.clicks import AllTables, BackHome, HomeIn, JoinLobby, OpenHome, PlayWithFriends
from cogs.home.overview import Overviews
from cogs.home.visit import Visit
from cogs.table.commands.opening import Opening, way_to
from cogs.table.commands.seating import Seating, person_of
from cogs.transport.commands import UNDER_DIMNJAK, described
from cogs.transport.parts import Screen
from cogs.transport.transport import Transport
from data.language.voice import languages
from data.store.core.people import People
from data.store.core.servers import Servers
from engine.live.clock import Allowance
from engine.refusal import Refused

QUIET_SECONDS = 30  # Several lines typed in a row get one answer.


@dataclass(eq=False, kw_only=True)
class Home(commands.Cog):
    overviews: Overviews
    opening: Opening
    seating: Seating
    transport: Transport
    voice: VoiceFor
    servers: Servers
    people: People

    def __post_init__(self) -> None:
        self._answered = Allowance(self.transport.clock, 1, QUIET_SECONDS)

    @app_commands.command(description=described("command.home"), extras=UNDER_DIMNJAK)
    async def home(self, interaction: Interaction) -> None:
        await self.on_click(interaction, OpenHome())

    @commands.Cog.listener()
    async def on_message(self, said: discord.Message) -> None:
        user_id, channel_id = said.author.id, said.channel.id
        is_typed_in_dm = said.guild is None and not said.author.bot and not said.is_system()
        if is_typed_in_dm and self._answered.take(user_id):
            say = self.people.voice(user_id, self.servers.default_language)
            visit = Visit.by_dm(user_id, channel_id, say)
            await greet(self.transport, channel_id, await self._screen(visit))

    async def on_click(self, interaction: Interaction, click: OpenHome) -> None:
        answers = self.transport.answers
        if isinstance(click, HomeIn) and click.language in languages():
            await self.people.change(interaction.user.id, language=click.language)
        visit = Visit.of(interaction, self.voice(interaction))
        if self.seating.is_barred(visit.guild_id, visit.user_id):
            visit = replace(visit, no_table_here=Refused("barred_here"))
        match click:
            case PlayWithFriends():
                await self._open_lobby(interaction, visit)
            case JoinLobby(table_id):
                await self._join(interaction, visit, table_id)
                await answers.update(interaction, await self._screen(visit))
            case AllTables():
                await answers.update(interaction, screens.all_tables(visit.say, await self.overviews.of(visit)))
            case BackHome() | HomeIn():
                await answers.update(interaction, await self._screen(visit))
            case _:
                await answers.tell(interaction, await self._screen(visit))

    async def _open_lobby(self, interaction: Interaction, visit: Visit) -> None:
        if visit.no_table_here:
            raise visit.no_table_here
        here = self.opening.occupant(visit.channel_id)
        if here and here.live.table.stage == "lobby" and here.live.table.is_playing(visit.user_id):
            # Home stays as it is above the new lobby, and a second tap must not open a thread.
            await self.transport.answers.tell(interaction, way_to(here, visit.user_id, "home.in_lobby"))
            return
        options = self.servers.settings(visit.guild_id).options
        await self.opening.new(interaction, options, self.servers.language(visit.guild_id))

    async def _join(self, interaction: Interaction, visit: Visit, table_id: str) -> None:
        """Home may be old, so the lobby must be one that it would offer now. A doubled tap changes nothing."""
        lobby = next((each for each in self.overviews.lobbies_for(visit) if each.live.table.id == table_id), None)
        if lobby:
            await self.seating.seat(lobby, person_of(interaction.user))
        elif all(table.id != table_id for table in self.overviews.games_of(visit.user_id)):
            raise Refused("lobby_gone")

    async def _screen(self, visit: Visit) -> Screen:
        # In the DM there is no server's language to go by, and Discord has no Serbian locale.
        offers_language = visit.in_own_dm and self.people[visit.user_id].language is None
        return screens.home(visit, await self.overviews.of(visit), offers_language=offers_language)

"""`/dimnjak tournament`, its buttons, and the server's past tournaments."""

from contextlib import suppress
from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext import commands
from msgspec.structs import replace

from cogs.common.languages import VoiceFor
from cogs.common.places import server_of
from cogs.common.table_options import chosen_options, with_table_options
from cogs.table import threads
from cogs.table.commands.seating import Seating, person_of
from cogs.table.messages.dms import open_dm
from cogs.tournament import screens, signup_screens
from cogs.tournament.clicks import TournamentClick
from cogs.tournament.delivery import TournamentDelivery
from cogs.tournament.message import TournamentMessage
from cogs.tournament.start_choices import start_choices
from cogs.transport.budget import Urgency
from cogs.transport.commands import UNDER_DIMNJAK, describe_options, described
from cogs.transport.errors import FAILURES
from cogs.transport.installs import is_on_ephemeral
from cogs.transport.parts import Screen, note, timestamp
from cogs.transport.transport import Transport
from data.language.typed_times import read_time
from data.language.voice import Voice
from data.store.core.servers import Servers
from data.store.core.venues import Venue, read_venue
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from engine.live.tournaments import Tournaments
from engine.options import ONE_DEAL_EACH, Options
from engine.refusal import Refused
from engine.table.formats import in_format
from engine.tournament import events
from engine.tournament.signup import is_before_check_in, open_signup
from engine.tournament.state import MAX_ROUNDS, USUAL_DEALS, USUAL_ROUNDS


@dataclass(eq=False)
class TournamentCommands(commands.Cog):
    tournaments: Tournaments
    delivery: TournamentDelivery
    seating: Seating
    transport: Transport
    voice: VoiceFor
    servers: Servers
    store: StoredTournaments
    dm_channels: TableStore

    @app_commands.command(description=described("command.tournament"), extras=UNDER_DIMNJAK)
    @describe_options("rounds", "starts", "weekly")
    @with_table_options
    async def tournament(
        self,
        interaction: Interaction,
        /,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] = USUAL_ROUNDS,
        starts: str | None = None,
        weekly: bool = False,
        **typed: str | None,
    ) -> None:
        settings = self.servers.settings(server_of(interaction))
        starts_at = read_time(starts, self.transport.clock.now(), settings.zone) if starts else None
        message = self.delivery.by_channel.get(interaction.channel_id or 0)
        if message and message.tournament.stage == "signup" and starts_at:
            require_organiser(interaction)
            say = self._own_voice(interaction, message)
            question = signup_screens.question_before_moving(say, message.tournament, starts_at)
            await self.transport.answers.tell(interaction, question)
        else:
            options = chosen_options(replace(settings.options, deals=USUAL_DEALS), typed)
            # A number of deals that the organiser has typed holds for the final too.
            final_deals = None if typed["deals"] else ONE_DEAL_EACH
            await self._open(interaction, options, starts_at, weekly=weekly, rounds=rounds, final_deals=final_deals)

    @tournament.autocomplete("starts")
    async def offer_starts(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        zone = self.servers.settings(interaction.guild_id).zone
        choices = start_choices(self.voice(interaction), typed, self.transport.clock.now(), zone)
        return await self.transport.answers.suggest(interaction, choices)

    async def open_weekly(self, interaction: Interaction, starts_at: float) -> None:
        """Post the sign-up of a weekly tournament. Its turns are brisk, even where the server's tables take days."""
        brisk = in_format(self.servers.settings(server_of(interaction)).options, "deal_each")
        await self._open(interaction, replace(brisk, deals=USUAL_DEALS), starts_at, weekly=True)

    async def _open(
        self,
        interaction: Interaction,
        options: Options,
        starts_at: float | None,
        *,
        weekly: bool,
        rounds: int = USUAL_ROUNDS,
        final_deals: int | None = ONE_DEAL_EACH,
    ) -> None:
        """Post a sign-up in the interaction's channel."""
        venue, services = Venue(server_of(interaction), interaction.channel_id or 0), self.tournaments.services
        threads.require_threads(interaction)
        require_organiser(interaction)
        language = self.servers.language(venue.guild_id)
        signup = open_signup(str(venue), language, options, rounds, starts_at, services.clock.now(), services.rng)
        await self.tournaments.open(replace(signup, weekly=weekly, final_deals=final_deals))
        self.delivery.openers[venue.channel_id] = interaction.user.id
        await self.delivery.by_channel[venue.channel_id].answer(interaction, new=True)

    @app_commands.command(description=described("command.tournaments"), extras=UNDER_DIMNJAK, name="tournaments")
    async def history(self, interaction: Interaction) -> None:
        await self._show_history(interaction)

    async def on_click(self, interaction: Interaction, click: TournamentClick) -> None:
        if click.verb == "history":
            return await self._show_history(interaction)
        message, answers = self.delivery.by_channel.get(interaction.channel_id or 0), self.transport.answers
        if message is None or message.tournament.id != click.tournament or message.tournament.ending:
            raise Refused("tournament_over")
        live, user_id, say = message.live, interaction.user.id, self._own_voice(interaction, message)
        if click.verb in ("start", "start_now", "organise", "move", "end_round", "cancel"):
            require_organiser(interaction)
        match click.verb:
            case "join":
                await self._join(interaction, message, click)
            case "leave":
                await live.send(events.Withdrew(user_id))
                words = say("tournament.left" if live.tournament.games else "tournament.withdrawn")
                await self._confirm(interaction, message, click, note(words))
            case "start" if is_before_check_in(live.tournament):
                await answers.tell(interaction, signup_screens.question_before_starting(say, live.tournament))
            case "start":
                await live.send(events.StartedByHand(user_id))
                await message.answer(interaction)
            case "start_now":  # This answers the question before starting.
                await live.send(events.StartedByHand(user_id))
                await answers.update(interaction, note(say("tournament.starting")))
            case "mine":
                await answers.tell(interaction, screens.my_table(say, live.tournament, user_id))
            case "all":
                shown = screens.all_standings(say, live.tournament, self.tournaments.view_of, click.number)
                answer = answers.update if is_on_ephemeral(interaction) else answers.tell
                await answer(interaction, shown)
            case "organise":
                await answers.tell(interaction, screens.organising(say, live.tournament))
            case "move":
                await live.send(events.StartMoved(click.number, person_of(interaction.user)))
                await answers.update(interaction, note(say("tournament.moved", time=timestamp(click.number, "F"))))
            case "end_round":
                await live.send(events.RoundEnded(click.number, person_of(interaction.user)))
                await answers.update(interaction, note(say("tournament.round_ended")))
            case "cancel":
                await live.send(events.Cancelled(person_of(interaction.user)))
                await answers.update(interaction, note(say("tournament.ended.cancelled")))
        return None

    async def _join(self, interaction: Interaction, message: TournamentMessage, click: TournamentClick) -> None:
        user = person_of(interaction.user)
        self.seating.admit(read_venue(message.tournament.venue), user.id)
        await self.tournaments.enter(message.live, user)
        say = self._own_voice(interaction, message)
        await self._confirm(interaction, message, click, screens.my_table(say, message.tournament, user.id))
        # Discord may block a bot that opens many DMs at once, as at the start of a round, so this one is opened now.
        # If that fails, the table tries again.
        with suppress(*FAILURES):
            await open_dm(self.transport, self.dm_channels, user.id, Urgency.BACKGROUND)

    def _own_voice(self, interaction: Interaction, message: TournamentMessage) -> Voice:
        return self.voice(interaction, message.tournament.language)

    async def _confirm(
        self, interaction: Interaction, message: TournamentMessage, click: TournamentClick, confirmation: Screen
    ) -> None:
        """The sign-up shows the change itself. Any other message is answered in private."""
        if message.tournament.stage == "signup" and click.origin != "ping":
            await message.answer(interaction)
        else:
            await self.transport.answers.tell(interaction, confirmation)

    async def _show_history(self, interaction: Interaction) -> None:
        past = await self.store.history(server_of(interaction), screens.PAGE)
        await self.transport.answers.tell(interaction, screens.history(self.voice(interaction), past))


def require_organiser(interaction: Interaction) -> None:
    if not (interaction.permissions.manage_events or interaction.permissions.manage_guild):
        raise Refused("organisers_only")

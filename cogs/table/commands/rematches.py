"""Rematch, in the channel or from a DM, also long after its table has closed."""

from dataclasses import dataclass

import discord
from discord import Interaction
from msgspec.structs import replace

from cogs.common.places import server_of
from cogs.table import threads
from cogs.table.clicks import Rematch
from cogs.table.commands.opening import LobbyAt, Opening, way_to
from cogs.table.commands.seating import Seating, has_moved_on, last_players, person_of
from cogs.table.messages.delivery import Delivery
from cogs.table.messages.table_messages import TableMessages
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, is_passing
from cogs.transport.installs import in_own_dm
from cogs.transport.parts import Screen
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.core.venues import Venue
from data.store.games.rematches import LastMatch, last_match_at
from engine.refusal import Refused
from engine.table import solo
from engine.table.phases import Lobby
from engine.table.seat import Person


@dataclass
class Rematches:
    """The first press opens a lobby and pings the others, whose presses join it."""

    delivery: Delivery
    opening: Opening
    seating: Seating
    transport: Transport
    database: Database
    servers: Servers

    async def press(self, interaction: Interaction, click: Rematch) -> None:
        last = await last_match_at(self.database, click.table)
        await (self._press_in_dm if in_own_dm(interaction) else self._press_in_channel)(interaction, click, last)

    async def _press_in_channel(self, interaction: Interaction, click: Rematch, last: LastMatch | None) -> None:
        person, messages = person_of(interaction.user), self._open_table_of(click, last)
        if messages is None or has_moved_on(interaction, messages):
            messages, waiting = await self.opening.open(interaction, self._lobby(person, server_of(interaction), last))
            self._invite(messages, person, waiting)
        elif messages.context.venue.channel_id == interaction.channel_id:
            await messages.live.note_press(person.id)
            await self.seating.join(interaction, messages, on_board=False)
        else:
            await self.seating.seat(messages, person)
            await self.transport.answers.tell(interaction, _way_to_rematch(messages, person.id))

    async def _press_in_dm(self, interaction: Interaction, click: Rematch, last: LastMatch | None) -> None:
        own = self.delivery.by_id.get(click.table)
        channel_id = own.context.venue.channel_id if own else last and last.channel_id
        if not channel_id:
            raise Refused("table_closed")
        await self.transport.answers.defer(interaction)
        member = await self._member_in(interaction, channel_id)
        person = person_of(member)
        # The table is looked for only now, since a rival may have pressed Rematch meanwhile.
        if messages := self._open_table_of(click, last):
            table = messages.live.table
            if table.stage == "result" or not (table.is_playing(person.id) or table.is_waiting(person.id)):
                await self.seating.seat(messages, person)
        else:
            venue = Venue(member.guild.id, channel_id)
            self.seating.admit(venue, person.id)
            waiting = await self.opening.move_solo_game_aside(channel_id, person.id)
            if self.opening.occupant(channel_id):
                raise Refused("channel_taken")
            messages = await self.opening.open_at(venue, self._lobby(person, venue.guild_id, last), person.id)
            messages.context.facts.holds_threads = threads.is_text(member.guild.get_channel(channel_id))
            self._invite(messages, person, waiting)
        await self.transport.answers.update(interaction, _way_to_rematch(messages, person.id))

    def _open_table_of(self, click: Rematch, last: LastMatch | None) -> TableMessages | None:
        """The button's own table, or else another on which its series has gone on."""
        if (own := self.delivery.by_id.get(click.table)) and not _makes_way(own):
            return own
        series = last.series if last else click.table
        tables = (each for each in self.delivery.by_id.values() if each.live.table.series == series)
        return next((each for each in tables if not _makes_way(each)), None)

    def _lobby(self, host: Person, guild_id: int, last: LastMatch | None) -> LobbyAt:
        """Like the last match's. What is not stored of that comes from the server's settings."""
        language = (last and last.language) or self.servers.language(guild_id)
        options = (last and last.options) or self.servers.settings(guild_id).options
        fresh = self.opening.lobby_of(host, language, options)
        if last is None or all(person.id != host.id for person in last.players):
            return fresh  # An onlooker gets an ordinary table, and the rematch stays its players'.
        return lambda venue: replace(fresh(venue), series=last.series, phase=Lobby(last.players, last.tally))

    def _invite(self, messages: TableMessages, sender: Person, waiting: list[int]) -> None:
        """The words of a rematch would not fit those who were waiting for a seat at a solo game here."""
        people = [*last_players(messages.live.table), *waiting]
        self.seating.invite(messages, sender.id, people, "notify" if waiting else "rematch")

    async def _member_in(self, interaction: Interaction, channel_id: int) -> discord.Member:
        """A DM's button outlives its owner's right to play in the channel, so Discord is asked."""
        rest = self.transport.rest
        try:
            channel = interaction.client.get_channel(channel_id)
            channel = channel or await rest.fetch_channel(channel_id, urgency=Urgency.MUST_ACT)
            if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
                member = await rest.fetch_member(channel.guild, interaction.user.id, urgency=Urgency.MUST_ACT)
                if channel.permissions_for(member).use_application_commands:
                    if missing := threads.lacking_to_post(channel, channel.permissions_for(channel.guild.me)):
                        raise Refused("missing_there", names=missing)
                    return member
        except (*FAILURES, discord.ClientException) as error:
            if is_passing(error):
                raise Refused("try_in_channel") from error
        raise Refused("cannot_play_there")


def _makes_way(messages: TableMessages) -> bool:
    """A solo game may wait for days, so nobody is queued behind it for a rematch."""
    return bool(messages.context.venue.solo) or solo.may_step_aside(messages.live.table)


def _way_to_rematch(messages: TableMessages, user_id: int) -> Screen:
    table = messages.live.table
    if table.is_waiting(user_id):
        return way_to(messages, user_id, "done.queued")
    is_host = table.stage == "lobby" and table.host.id == user_id
    return way_to(messages, user_id, "done.rematch_host" if is_host else "done.rematch")

"""The threads that a tournament's tables are played in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from discord import TextChannel

from cogs.table import threads
from cogs.tournament.message import TournamentMessage
from cogs.tournament.parts import table_name
from cogs.transport.budget import Urgency
from cogs.transport.errors import CHANNEL_GONE, FAILURES, Limited, code_of, is_passing
from cogs.transport.transport import Transport
from data.language.narration import explain
from data.language.typed_times import week_after
from data.language.voice import Voice
from data.store.core.servers import Servers
from data.store.core.venues import Venue, read_venue
from engine.live.director import NoRoom
from engine.options import Language
from engine.refusal import Refused
from engine.tournament.events import Cancelled
from engine.tournament.state import Tournament

SECONDS_AFTER_REFUSAL = 30


@dataclass
class ThreadRooms:
    messages: Mapping[int, TournamentMessage]  # by channel
    transport: Transport
    servers: Servers
    get_channel: Callable[[int], object]
    _adopted: set[int] = field(default_factory=set, init=False)

    async def open(self, tournament: Tournament, number: int) -> str:
        parent, say = read_venue(tournament.venue), Voice(tournament.language)
        message, name = self.messages[parent.channel_id], table_name(say, number)
        try:
            room = self._adopt(parent, name) or await threads.open_thread(
                self.transport, parent, name, tournament.options
            )
        except Refused as refusal:
            cause = refusal.__cause__
            assert isinstance(cause, Exception)
            message.show_trouble(explain(say, refusal))
            if code_of(cause) in CHANNEL_GONE:
                message.live.send_soon(Cancelled())
            raise _no_room(cause) from None
        message.show_trouble(None)
        return str(room)

    async def close(self, venue: str) -> None:
        try:
            await self.transport.rest.archive(read_venue(venue).channel_id, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            if is_passing(error):
                raise _no_room(error) from None

    def week_after(self, tournament: Tournament, now: float) -> float:
        zone = self.servers.settings(read_venue(tournament.venue).guild_id).zone
        usual = tournament.weekly_start or now
        return week_after(usual, max(now, usual), zone)  # A night that was held early is not held again.

    def language_at(self, venue: str) -> Language:
        return self.servers.language(read_venue(venue).guild_id)

    def _adopt(self, parent: Venue, name: str) -> Venue | None:
        """An empty thread that was opened just before a crash. Discord limits new threads, so it is worth finding."""
        channel = self.get_channel(parent.channel_id)
        for thread in channel.threads if isinstance(channel, TextChannel) else ():
            is_own = thread.name == name and thread.owner_id == thread.guild.me.id and not thread.last_message_id
            if is_own and thread.id not in self._adopted:
                self._adopted.add(thread.id)
                return Venue(parent.guild_id, thread.id)
        return None


def _no_room(error: Exception) -> NoRoom:
    if isinstance(error, Limited):
        return NoRoom(error.seconds)
    return NoRoom(1 if is_passing(error) else SECONDS_AFTER_REFUSAL)

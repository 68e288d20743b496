"""Ties the running tournaments to Discord: it gives each its message, and tells each whether it can be heard."""

import logging
from collections.abc import Callable

import msgspec

from cogs.tournament.message import Notes, TournamentMessage
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.venues import read_venue
from data.store.games.notified import Notified
from data.store.games.tournaments import StoredTournaments
from engine.live.table import LiveTable
from engine.live.tournaments import LiveTournament, Tournaments
from engine.table.state import Table
from engine.tournament.state import Tournament

log = logging.getLogger(__name__)


class TournamentDelivery:
    def __init__(
        self,
        tournaments: Tournaments,
        by_channel: dict[int, TournamentMessage],
        transport: Transport,
        shards: Shards,
        store: StoredTournaments,
        get_channel: Callable[[int], object],
        is_ready: Callable[[], bool],
        notified: Notified,
        is_barred: Callable[[int, int], bool],
    ) -> None:
        """It fills `by_channel`, which the rooms read too."""
        self.by_channel = by_channel
        self.openers: dict[int, int] = {}  # by channel, who has just opened its sign-up
        self._tournaments = tournaments
        self._transport = transport
        self._shards = shards
        self._store = store
        self._get_channel = get_channel
        self._has_thread_list = is_ready
        self._notified = notified
        self._is_barred = is_barred
        tournaments.subscribers.append(self._follow_tournament)
        shards.listeners.append(self.follow_connection)

    async def restore(self, stopped_at: float) -> None:
        for tournament, stored in await self._store.load():
            try:
                notes = msgspec.json.decode(stored, type=Notes)
            except msgspec.DecodeError:
                log.error("The message of tournament %s is damaged, and will be posted again", tournament.id)
                notes = Notes()
            self._add(self._tournaments.restore(tournament, stopped_at), notes).show(tournament)

    def follow_connection(self) -> None:
        """A tournament also waits for the gateway's list of threads, in which it may find one of its own."""
        for live in self._tournaments.by_venue.values():
            is_heard = self._has_thread_list() and self._shards.hears(read_venue(live.tournament.venue).server_id)
            if is_heard != live.is_online:
                self._tournaments.set_online(live, is_heard)
                if message := self.by_channel.get(read_venue(live.tournament.venue).channel_id):
                    message.synced.touch()  # A ping may be waiting.

    def follow_table(self, live: LiveTable, before: Table) -> None:
        fixture = live.table.fixture
        if fixture and (message := self.by_channel.get(read_venue(fixture.venue).channel_id)):
            message.show_scores_soon()

    async def _audience(self, tournament: Tournament) -> list[int]:
        """Whom the latest announcement pings. Nobody is told of what they have done themselves."""
        venue = read_venue(tournament.venue)
        match tournament.calls[-1]:
            case "opened":
                opener = self.openers.pop(venue.channel_id, None)
                listed = await self._notified.everyone(venue.channel_id)
                people = [each for each in listed if not self._is_barred(venue.guild_id, each)]
                return [each for each in people if each != opener and tournament.number_of(each) is None]
            case "moved":
                mover = next(each.by for each in reversed(tournament.interventions) if each.act == "moved")
                own_number = tournament.number_of(mover.id) if mover else None
                told = [number for number in tournament.present if number != own_number]
            case "check_in":
                told = tournament.awaited
        return [user_id for number in told if (user_id := tournament.entrants[number].id)]

    def _follow_tournament(self, live: LiveTournament) -> None:
        tournament, channel_id = live.tournament, read_venue(live.tournament.venue).channel_id
        message = self.by_channel.get(channel_id)
        if message is None or message.tournament.id != tournament.id:
            message = self._add(live, None)
        message.show(tournament)
        if tournament.stage == "closed":
            del self.by_channel[channel_id]

    def _add(self, live: LiveTournament, notes: Notes | None) -> TournamentMessage:
        message = TournamentMessage(
            live, notes, self._transport, self._store, self._get_channel, self._tournaments.view_of, self._audience
        )
        self.by_channel[message.synced.channel.id] = message
        return message

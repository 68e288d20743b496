"""Ties the running tournaments to Discord: it gives each its message, and tells each whether it can be heard."""

import logging
from collections.abc import Callable

import msgspec

from cogs.tournament.message import Notes, TournamentMessage
from cogs.transport.shards import Shards
from cogs.transport.transport import Transport
from data.store.core.venues import read_venue
from data.store.games.tournaments import StoredTournaments
from engine.live.tournaments import LiveTournament, Tournaments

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
    ) -> None:
        """It fills `by_channel`, which the rooms read too."""
        self.by_channel = by_channel
        self._tournaments = tournaments
        self._transport = transport
        self._shards = shards
        self._store = store
        self._get_channel = get_channel
        self._is_ready = is_ready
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
            is_heard = self._is_ready() and self._shards.hears(read_venue(live.tournament.venue).server_id)
            if is_heard != live.is_online:
                self._tournaments.set_online(live, is_heard)

    def _follow_tournament(self, live: LiveTournament) -> None:
        tournament, channel_id = live.tournament, read_venue(live.tournament.venue).channel_id
        message = self.by_channel.get(channel_id)
        if message is None or message.tournament.id != tournament.id:
            message = self._add(live, None)
        message.show(tournament)
        if tournament.stage == "closed":
            del self.by_channel[channel_id]

    def _add(self, live: LiveTournament, notes: Notes | None) -> TournamentMessage:
        message = TournamentMessage(live, notes, self._transport, self._store, self._get_channel)
        self.by_channel[message.synced.channel.id] = message
        return message

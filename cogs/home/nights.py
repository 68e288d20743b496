"""Which of a server's tournaments Home and the set-up speak of."""

from dataclasses import dataclass
from math import inf

from cogs.home.visit import Visit
from data.store.core.venues import read_venue
from engine.live.tournaments import Tournaments
from engine.tournament.state import Tournament


@dataclass
class Nights:
    tournaments: Tournaments

    def next_for(self, visit: Visit) -> Tournament | None:
        nights = [night for night in self._seen_by(visit) if not night.ending]
        return min(nights, key=lambda night: _urgency(night, visit.user_id), default=None)

    def weekly_for(self, visit: Visit) -> Tournament | None:
        return next((night for night in self._seen_by(visit) if night.weekly), None)

    def is_channel_taken(self, visit: Visit) -> bool:
        here = [night for night in self._seen_by(visit) if read_venue(night.venue).channel_id == visit.channel_id]
        return any(night.weekly or not night.ending for night in here)

    def _seen_by(self, visit: Visit) -> list[Tournament]:
        nights = []
        for live in self.tournaments.by_venue.values():
            venue = read_venue(live.tournament.venue)
            if venue.guild_id == visit.guild_id and visit.can_see(venue.channel_id):
                nights.append(live.tournament)
        return nights


def _urgency(night: Tournament, user_id: int) -> tuple[bool, bool, float]:
    """The reader's own check-in comes first. A slow tournament that has begun comes last, since it takes weeks."""
    awaits_reader = night.number_of(user_id) in night.awaited
    is_slow_and_begun = night.stage != "signup" and not night.options.is_brisk
    return not awaits_reader, is_slow_and_begun, night.starts_at or inf

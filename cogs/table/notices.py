"""Which pings a table owes its players, and whether they have had them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from cogs.table.kinds import AwayPing, MessageKind, Notice, Ping, Stored
from cogs.table.wanted import Screens
from cogs.transport.channel import Channel
from cogs.transport.synced import SyncedMessage
from engine.table import absence, clock
from engine.table.state import Table

LATE_PING_SECONDS = 5


@dataclass(slots=True)
class Notices:
    screens: Screens
    kept: Stored
    channel: Channel
    synced: Mapping[MessageKind, SyncedMessage[MessageKind]]

    def due(self, table: Table, now: float) -> list[Notice]:
        due: list[Notice] = []
        for seat in absence.unwarned(table):
            due += self._or_by_dm(AwayPing(seat), [table.players[seat].id], now)
        if news := self.screens.news():
            due += self._or_by_dm(news, self.screens.to_ping(range(len(table.players))), now)
        if (ping_at := clock.ping_at(table)) is not None and ping_at <= now:
            due += self._or_by_dm(Ping(table.wait), self.screens.to_ping_for_turn(), now)
        return due

    def has_pinged(self, table: Table) -> bool:
        people = self.screens.to_ping_for_turn()  # turning pings off does not stop one's clock
        return self.is_posted(Ping(table.wait)) or all(self.is_posted(Ping(table.wait, each)) for each in people)

    def was_told_late(self, table: Table, now: float) -> bool:
        """True once in a wait at most. A clock must not have run before its owner could know."""
        ping_at = clock.ping_at(table) if (self.kept.guarded or self.kept.unreachable) else None
        if ping_at is None or self.kept.told_of == table.wait or not self.has_pinged(table):
            return False
        self.kept.told_of = table.wait
        return now > ping_at + LATE_PING_SECONDS and table.deadline is not None and not self.channel.reachable

    def is_posted(self, kind: MessageKind) -> bool:
        return kind in self.synced and self.synced[kind].place is not None

    def _or_by_dm(self, notice: Notice, people: Iterable[int], now: float) -> list[Notice]:
        token = self.channel.token
        lent = token and token.until > now and token.follow_ups != 0
        if self.channel.reachable or lent or self.is_posted(notice):
            return [notice]
        return [notice, *(replace(notice, user_id=each) for each in people if each not in self.kept.closed_dms)]

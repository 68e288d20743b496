"""How many tables, threads and invitations one person may have, and when the bot is too busy for more."""

from collections.abc import Iterable

from cogs.transport.transport import Transport
from engine.live.clock import Allowance
from engine.live.table import LiveTable
from engine.live.tables import Tables
from engine.refusal import Refused
from engine.table.events import Ended

HOUR = 3600
MAX_TABLES_EACH = 5
OPENINGS_A_MINUTE = 6
THREADS_AN_HOUR = 4
INVITATIONS_AN_HOUR = 3  # from one person to another, of whatever kind, less those that were taken up
# What a table costs shows only once it is dealt, so a rush of them must not all get in before that.
NEW_TABLES, NEW_TABLES_SECONDS = 60, 5
FULL_BACKLOG_SECONDS = 5


class Limits:
    def __init__(self, tables: Tables, transport: Transport) -> None:
        self._tables = tables
        self._transport = transport
        self._openings = Allowance(transport.clock, OPENINGS_A_MINUTE, 60)
        self._threads = Allowance(transport.clock, THREADS_AN_HOUR, HOUR)
        self._invitations = Allowance(transport.clock, INVITATIONS_AN_HOUR, HOUR)
        self.new_tables = Allowance(transport.clock, NEW_TABLES, NEW_TABLES_SECONDS)

    def require_room(self, user_id: int, at: LiveTable | None = None) -> None:
        """Solo games are on top, since they may have been left waiting for days."""
        others = set(self._tables.tables_of(user_id)) - {at, *self._tables.solo_games_of(user_id)}
        if len(others) >= MAX_TABLES_EACH:
            raise Refused("too_many_tables", n=MAX_TABLES_EACH)

    def require_may_open(self, opener: int, *, solo: bool = False, at: LiveTable | None = None) -> None:
        """It only looks, so that one person's refused attempts cannot use up what everyone shares."""
        transport = self._transport
        if not solo:  # A solo game makes no request under the global limit.
            self.require_room(opener, at)
            if transport.budget.backlog_seconds > FULL_BACKLOG_SECONDS or self.new_tables.is_used_up(None):
                raise Refused("busy")
        if transport.load.is_full:
            raise Refused("busy")
        if self._openings.is_used_up(opener):
            raise Refused("opening_too_fast")

    def count_opening(self, opener: int, *, solo: bool = False, at: LiveTable | None = None) -> None:
        """Call it once there is no other reason to refuse. A rematch or a split is `at` the opener's table."""
        self.require_may_open(opener, solo=solo, at=at)
        self._openings.take(opener)
        if not solo:
            self.new_tables.take(None)

    def count_thread(self, opener: int) -> None:
        if not self._threads.take(opener):
            raise Refused("threads_enough", n=THREADS_AN_HOUR)

    def may_invite(self, sender: int, user_id: int) -> bool:
        return not self._invitations.is_used_up((sender, user_id))

    def count_invitations(self, sender: int, people: Iterable[int]) -> tuple[int, ...]:
        """Returns those of them whom the sender may still invite."""
        return tuple(user_id for user_id in people if self._invitations.take((sender, user_id)))

    def note_accepted(self, sender: int, user_id: int) -> None:
        self._invitations.give_back((sender, user_id))

    def end_surplus_solo_games(self, user_id: int) -> None:
        for live in self._tables.solo_games_of(user_id)[MAX_TABLES_EACH:]:
            live.send_soon(Ended("stopped"))

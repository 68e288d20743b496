"""Which of a table's messages may lag when requests or the core run short."""

from collections.abc import Container

from cogs.table.kinds import Board, MessageKind, Panel
from cogs.transport.budget import Urgency
from cogs.transport.channel import Place
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from engine.table.state import Table


class Priorities:
    def __init__(self, transport: Transport, racing: Container[MessageKind], *, unwatched: bool) -> None:
        self._transport, self._racing = transport, racing
        self.unwatched = unwatched  # nobody has pressed anything since an outage

    def of(self, table: Table, kind: MessageKind) -> Urgency:
        """For its turn on the core."""
        if type(kind) is not Panel or kind in self._racing:
            return Urgency.BACKGROUND if self.unwatched else Urgency.NORMAL
        if table.seat_of(kind.user_id) in table.awaited:
            return Urgency.BACKGROUND if self.unwatched else Urgency.MUST_ACT
        return Urgency.SPARE if self.unwatched else Urgency.BACKGROUND

    def adjust(
        self, wanted: Wanted, table: Table, kind: MessageKind, place: Place | None, twin: Place | None
    ) -> Wanted:
        """For its turn under the global limit. `twin` is a private panel of a DM's owner that can still be edited."""
        is_panel = type(kind) is Panel
        if is_panel and place and twin and _last_used(twin) > _last_used(place):
            wanted.urgency = Urgency.SPARE
        elif self.unwatched:
            wanted.urgency = Urgency.SPARE if is_panel and wanted.urgency > Urgency.MUST_ACT else Urgency.BACKGROUND
        elif type(kind) is Board and place and table.stage == "play":
            wanted.urgency = Urgency.BACKGROUND  # it lacks a token only if nobody has used it for a quarter of an hour
        # The panel of someone who only waits then skips the others' moves, as one without a token always does.
        is_short = self._transport.load.is_strained or self._transport.redraws.is_behind
        wanted.only_key_facts = is_panel and is_short and kind not in self._racing and not table.against_computers
        return wanted


def _last_used(place: Place) -> float:
    return place.token.until if place.token else 0

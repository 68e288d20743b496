"""The private messages that a player plays on: their panel, and the sheets of their race alone."""

from typing import Self

from cogs.table.messages.context import Context, Synced
from cogs.table.messages.key_facts import key_facts
from cogs.table.messages.kind import Kind, message_kind
from cogs.table.screens import grabac, result
from cogs.table.screens.panel import panel
from cogs.transport.budget import Urgency
from cogs.transport.errors import FORBIDDEN, ErrorCode
from cogs.transport.parts import Screen, note
from cogs.transport.wanted import Wanted
from engine.table.picks import Picks
from engine.table.view import TableView, table_view

DM_CLOSED = (
    *FORBIDDEN,
    ErrorCode.UNKNOWN_CHANNEL,
    ErrorCode.UNKNOWN_USER,
    ErrorCode.CANNOT_DM,
    ErrorCode.NO_MUTUAL_GUILD,
)


@message_kind
class Panel(Kind, frozen=True):
    """A player's cards and controls. It comes by DM, and My cards opens the same as an ephemeral message."""

    user_id: int
    dm: bool

    @property
    def reader(self) -> int:
        return self.user_id

    @property
    def is_in_dm(self) -> bool:
        return self.dm

    @classmethod
    def due(cls, context: Context) -> list[Self]:
        table = context.table
        people = [seat.user_id for seat in table.seats if seat.is_playing] if table.is_running else []
        return [cls(user_id, dm=True) for user_id in people if user_id and context.gets_hand_by_dm(user_id)]

    def wanted(self, context: Context) -> Wanted | None:
        table = context.table
        seat = table.seat_of(self.user_id)
        if table.match is None or seat is None:
            return None
        facts, transport = key_facts(table, seat), context.transport
        notice = context.readers.notice(seat, facts)
        # With no board, only the panel tells its player that Grabac has moved on.
        wait = table.clock.wait if context.venue.solo else None
        # On a busy CPU, the panel of someone who only waits skips the others' moves, as one without a token does.
        is_busy = transport.load.is_strained or transport.redraws.is_behind
        return Wanted(
            lambda: self._screen(context, table_view(table, seat), notice),
            table.clock.wait,
            self._urgency(context, must_act=seat in table.awaited),
            key_facts=(facts, context.readers.people[self.user_id], wait),
            only_key_facts=is_busy and not self._is_raced_on(context) and not table.is_against_computers,
            may_post=self in context.due or self._may_have_arrived(context),
        )

    def redraw_urgency(self, context: Context) -> Urgency:
        if self._is_raced_on(context):
            return Urgency.NORMAL
        if context.table.seat_of(self.user_id) in context.table.awaited:
            return Urgency.BACKGROUND if context.is_unwatched else Urgency.MUST_ACT
        return Urgency.SPARE if context.is_unwatched else Urgency.BACKGROUND

    def on_refused(self, context: Context, synced: Synced, code: int, *, reacting: bool) -> bool:
        """After a refused DM, its owner plays on the panel in the channel, and the DM is not tried again here."""
        was_edit = synced.place is not None
        synced.lose()
        if not self.dm:
            return True
        if was_edit and code not in DM_CLOSED:
            return False  # Discord may yet take a new message.
        context.readers.closed_dms.add(self.user_id)
        if Panel(self.user_id, dm=False) not in context.synced:
            context.readers.unaware.add(self.user_id)  # The board tells them.
        return True

    def _screen(self, context: Context, view: TableView, notice: str) -> Screen:
        scene, readers = context.readers.scene(view, self.user_id, context.reach), context.readers
        cannot_ping = context.reach == "tokens" and any(
            view.seats[seat].user_id in readers.closed_dms for seat in view.awaited
        )
        if cannot_ping and not notice and view.seat not in view.awaited:
            notice = f"-# {scene.say('panel.cannot_ping')}"
        pool_picks = context.live.pool_picks.get(view.seat or 0, Picks())
        return panel(scene, context.board_url, context.live.picks(view), notice, pool_picks)

    def _may_have_arrived(self, context: Context) -> bool:
        """Only by repeating a DM whose request failed can the bot learn where it is, and bring it to the result."""
        synced = context.synced.get(self)
        return bool(self.dm and synced and synced.channel.doubtful and context.gets_hand_by_dm(self.user_id))

    def _is_raced_on(self, context: Context) -> bool:
        return self.user_id in context.readers.racing_on_panel

    def _urgency(self, context: Context, *, must_act: bool) -> Urgency:
        if self.dm and self._plays_in_channel(context):
            return Urgency.SPARE
        if context.is_unwatched:
            return Urgency.BACKGROUND if must_act else Urgency.SPARE
        return Urgency.MUST_ACT if must_act else Urgency.NORMAL

    def _plays_in_channel(self, context: Context) -> bool:
        """Whether its owner has pressed their ephemeral panel more recently, and that one can still be edited."""
        own, other = context.synced.get(self), context.synced.get(Panel(self.user_id, dm=False))
        if not (own and own.place and other and other.has_token and other.place and other.place.token):
            return False
        return own.place.token is None or own.place.token.until < other.place.token.until


@message_kind
class OwnSheet(Kind, frozen=True):
    """Cards of a race alone, as an ephemeral message."""

    user_id: int
    index: int

    @property
    def reader(self) -> int:
        return self.user_id

    def wanted(self, context: Context) -> Wanted:
        scene, wait = context.scene(self.user_id), context.table.clock.wait
        if scene.table.run and self.index < len(grabac.sheets(scene.table)):
            shown = grabac.race(scene, self.index, context.live.pool_picks)
            return Wanted(shown, wait, Urgency.MUST_ACT, may_post=False)
        return Wanted(note(result.race_summary(scene)), wait, may_post=False)

"""Tells a table whether the people whom it waits for can know that. What follows from it is up to the engine."""

from collections.abc import Callable

from cogs.table.messages.board import BOARD, Sheet, race_messages
from cogs.table.messages.context import Context
from cogs.table.messages.panel import Panel
from cogs.table.messages.pings import YourMove
from cogs.table.screens.grabac import fits_panel
from engine.live.clock import Timer
from engine.table.events import OutOfReach, Shown

LATE_SECONDS = 3  # Nearly every screen arrives sooner, and reporting those would cost a commit each.


class ReachWatch:
    def __init__(self, context: Context, hears_dms: Callable[[], bool]) -> None:
        self._context = context
        self._hears_dms = hears_dms
        self._timer: Timer | None = None

    def check_later(self) -> None:
        """A new wait has begun, or something has cast doubt on the present one."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if self._context.table.stage != "closed":
            self._timer = self._context.transport.clock.call_later(LATE_SECONDS, self._report_if_out_of_reach)

    def report_if_shown(self) -> None:
        clock = self._context.table.clock
        if clock.is_standing and not self._context.live.is_resting and self._is_known():
            self._context.live.send_soon(Shown(clock.wait))

    def _report_if_out_of_reach(self) -> None:
        context = self._context
        if not context.live.is_resting and not self._is_known():
            context.live.send_soon(OutOfReach(context.table.clock.wait))

    def _is_known(self) -> bool:
        context, table = self._context, self._context.table
        if table.stage == "race" or (table.stage == "countdown" and table.options.grab_by == "reactions"):
            return self._is_pool_shown()
        if table.is_solo:
            return True
        if table.stage == "result":
            return context.is_current(BOARD)
        awaited = [table.seats[seat].user_id for seat in table.awaited]
        if any(awaited) and not self._hears_dms():
            return False
        if table.stage == "call" and not table.may_race_alone:
            return context.is_current(BOARD)  # The race is run there.
        return all(self._knows(user_id) for user_id in awaited if user_id)

    def _knows(self, user_id: int) -> bool:
        """The board is enough for someone who gets no hand by DM, so closing one's DMs buys no time."""
        context, wait = self._context, self._context.table.clock.wait
        if context.is_current(Panel(user_id, dm=True)) or context.is_current(Panel(user_id, dm=False)):
            return True
        if context.is_posted(YourMove(None, wait)) or context.is_posted(YourMove(user_id, wait)):
            return True
        return context.is_current(BOARD) and not context.gets_hand_by_dm(user_id)

    def _is_pool_shown(self) -> bool:
        """In the channel or, where that may be out of reach for good, on the panels of all who race."""
        context = self._context
        if all(context.is_current(kind) and self._has_its_letters(kind) for kind in race_messages(context)):
            return True
        if context.reach == "bot" or not fits_panel(context.live.view()):
            return False
        racers = [seat.user_id for seat in context.table.seats if seat.is_present]
        return all(self._sees_race_on_panel(user_id) for user_id in racers if user_id)

    def _has_its_letters(self, kind: object) -> bool:
        place = self._context.synced[kind].place
        return not isinstance(kind, Sheet) or bool(place and place.reactions >= len(kind.letters(self._context)))

    def _sees_race_on_panel(self, user_id: int) -> bool:
        """A panel without a token is not edited for the race, except in a private solo game."""
        context = self._context
        panels = [panel for panel in (Panel(user_id, dm=True), Panel(user_id, dm=False)) if context.is_current(panel)]
        return any(context.synced[panel].has_token or context.venue.solo for panel in panels)

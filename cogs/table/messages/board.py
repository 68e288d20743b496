"""The public messages that a table is played on: the board, and the further sheets of a large Grabac."""

from typing import Self

from cogs.table.messages.context import Context, Synced
from cogs.table.messages.kind import Kind, message_kind
from cogs.table.screens import grabac, result
from cogs.table.screens.board import board, paused
from cogs.table.screens.lobby import lobby
from cogs.transport.budget import Urgency
from cogs.transport.errors import CHANNEL_GONE, FORBIDDEN, ErrorCode
from cogs.transport.parts import Screen
from cogs.transport.wanted import Wanted
from engine.table.events import Ended, ReactionsRefused, Superseded
from engine.table.phases import Closure

BURIED_UNDER = 8  # messages
COMES_DOWN_EVERY = 30  # seconds at most
CLOSURES: dict[int, Closure] = {
    **dict.fromkeys(CHANNEL_GONE, "gone"),
    ErrorCode.MISSING_ACCESS: "view_channel",
    ErrorCode.MISSING_PERMISSIONS: "send_messages",
}
CANNOT_REACT = (*FORBIDDEN, ErrorCode.TOO_MANY_REACTIONS)  # A stray reaction can take one of the 20 places.


class _Essential(Kind, frozen=True):
    """The table cannot go on without it."""

    def on_refused(self, context: Context, synced: Synced, code: int, *, reacting: bool) -> bool:
        if reacting and code in CANNOT_REACT:
            context.live.send_soon(ReactionsRefused())
        elif code in CLOSURES:
            context.live.send_soon(Ended(CLOSURES[code]))
        else:
            return False  # No game is given up for a code that is not understood.
        return True


@message_kind
class Board(_Essential, frozen=True):
    """A table's one lasting public message. A private solo game has none."""

    @classmethod
    def due(cls, context: Context) -> list[Self]:
        return [cls()]

    def wanted(self, context: Context) -> Wanted | None:
        if context.venue.solo:
            return None
        table = context.table
        return Wanted(
            _board_screen(context),
            table.clock.wait,
            self._urgency(context),
            may_post=table.stage != "closed" and self not in context.done,
            may_move=not context.channel.reachable or (table.stage == "play" and table.is_brisk),
        )

    def before_redraw(self, context: Context, synced: Synced) -> None:
        """Chat pushes the board up. It comes down once for each wait at most, and never under a race."""
        table, chat = context.table, context.chat
        if table.stage in ("countdown", "race", "closed") or chat.came_down_in_wait == table.clock.wait:
            return
        if table.stage == "call":
            is_buried = chat.messages > 0  # The race is about to be run on it.
        else:
            is_buried = chat.messages >= BURIED_UNDER and abs(context.now - chat.came_down_at) >= COMES_DOWN_EVERY
        if is_buried and not any(isinstance(kind, Sheet) and context.is_posted(kind) for kind in context.synced):
            chat.came_down_at, chat.came_down_in_wait = context.now, table.clock.wait
            synced.moving = True

    def on_deleted(self, context: Context) -> None:
        """A result that someone has deleted is not posted again."""
        if context.table.stage == "result":
            context.done.add(self)
            context.live.send_soon(Superseded())

    def _urgency(self, context: Context) -> Urgency:
        stage = context.table.stage
        # During turns it needs the bot's own request only if nobody has used it for a quarter of an hour.
        if context.is_unwatched or (stage == "play" and context.is_posted(self)):
            return Urgency.BACKGROUND
        return Urgency.MUST_ACT if stage in ("call", "race") else Urgency.NORMAL


BOARD = Board()


@message_kind
class Sheet(_Essential, frozen=True):
    """Cards of a live race that are not on the board. On reactions, that is all of them."""

    is_temporary = True
    race: str
    index: int

    @classmethod
    def due(cls, context: Context) -> list[Self]:
        table, grab_by = context.table, context.table.options.grab_by
        # Adding the letters is slow, so it begins while Grabac still waits for everyone.
        adds_letters = grab_by == "reactions" and table.stage == "call" and not table.may_race_alone
        if table.clock.is_paused or not (adds_letters or table.stage in ("countdown", "race")):
            return []
        view = context.live.view()
        first = 1 if grab_by == "buttons" else 0
        return [cls(f"{view.stamp('grab')}.{grab_by}", index) for index in range(first, len(grabac.sheets(view)))]

    def wanted(self, context: Context) -> Wanted | None:
        if self not in context.due or not (context.is_posted(self) or self._is_next_to_post(context)):
            return None
        scene, wait = context.scene(), context.table.clock.wait
        urgency = Urgency.BACKGROUND if context.is_unwatched else Urgency.MUST_ACT
        if scene.table.options.grab_by == "buttons":
            return Wanted(grabac.race(scene, self.index, context.live.pool_picks), wait, urgency)
        return Wanted(grabac.legend(scene, self.index), wait, urgency, reactions=self.letters(context))

    def letters(self, context: Context) -> tuple[str, ...]:
        """The reactions that it must carry."""
        if context.table.options.grab_by == "buttons":
            return ()
        return grabac.LETTERS[: len(grabac.sheets(context.live.view())[self.index])]

    def _is_next_to_post(self, context: Context) -> bool:
        """Sheets go below the board, in their order."""
        messages = race_messages(context)
        above = messages[messages.index(self) - 1]
        return context.is_posted(above) and not context.synced[above].moving


def race_messages(context: Context) -> list[Board | Sheet]:
    """The board and the sheets that are due, from top to bottom."""
    return [kind for kind in context.due if isinstance(kind, Board | Sheet)]


def _board_screen(context: Context) -> Screen:
    table, scene = context.table, context.scene()
    if table.clock.is_paused:
        return paused(scene)
    match table.stage:
        case "lobby":
            return lobby(scene, holds_threads=context.facts.holds_threads)
        case "play":
            return board(scene, table.seats_where(lambda seat: seat.user_id in context.readers.unaware))
        case "call" | "alone":
            return grabac.call(scene)
        case "countdown" if table.clock.is_standing:  # The letters are still being added.
            return grabac.call(scene)
        case "countdown" | "race":
            return grabac.race(scene, 0, context.live.pool_picks)
        case "break":
            return result.deal_over(scene)
        case "result" | "closed":
            return result.result(scene) if scene.table.has_result else result.closed(scene)

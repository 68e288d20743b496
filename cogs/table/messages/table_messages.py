"""Keeps the messages of one table in line with it. What each of them does is up to its kind."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from discord import Interaction
from msgspec.structs import replace

from cogs.table.messages.board import BOARD, Board, Sheet, race_messages
from cogs.table.messages.context import Context, Synced
from cogs.table.messages.dms import open_dm
from cogs.table.messages.kind import KINDS, Kind
from cogs.table.messages.notes import Notes
from cogs.table.messages.panel import Panel
from cogs.table.messages.reach import ReachWatch
from cogs.table.messages.twins import remove_twins
from cogs.transport.channel import Channel
from cogs.transport.errors import FORBIDDEN, ErrorCode
from cogs.transport.installs import in_own_dm, is_on_ephemeral
from cogs.transport.synced import SyncedMessage
from cogs.transport.wanted import Wanted
from data.store.core.venues import read_venue
from data.store.games.tables import TableStore
from engine.live.clock import Timer
from engine.live.errors import StorageError
from engine.table.state import Table
from engine.table.waits import ping_at

IN_GRABAC = ("call", "countdown", "race")


class TableMessages:
    """It is the owner of each `SyncedMessage`, and passes their questions on to the kinds."""

    def __init__(
        self,
        context: Context,
        notes: Notes[Kind] | None,
        store: TableStore,
        reach: ReachWatch,
        on_finished: Callable[[Context], None],
    ) -> None:
        """A restored table has `notes`. `on_finished` is called once a closed table's last message is settled."""
        self.context = context
        self.live = context.live
        self.name = context.live.name
        self.reach = reach
        self._store = store
        self._on_finished = on_finished
        self._is_restored = notes is not None
        self._is_saving = False
        self._ping_timer: Timer | None = None
        for kind, place in notes.messages if notes else ():
            self._synced(kind).place = replace(place, reactions=0)  # They may have been removed meanwhile.
            context.channel.know(place)
        self.board.leftovers = notes.leftovers if notes else []
        self._link_to_board()

    @property
    def board(self) -> Synced:
        return self._synced(BOARD)

    def encode_notes(self) -> bytes:
        context = self.context
        notes = Notes(
            messages=[(kind, synced.place) for kind, synced in context.synced.items() if synced.place],
            leftovers=[place for synced in context.synced.values() for place in synced.leftovers],
            done=list(context.done),
            closed_dms=context.readers.closed_dms,
            unaware=context.readers.unaware,
            invited=context.invited,
            channel=context.facts,
            unreachable=not context.channel.reachable,
        )
        return msgspec.json.encode(notes)

    def follow(self, before: Table) -> None:
        """The table has changed from this state."""
        context, table = self.context, self.live.table
        context.is_unwatched |= self.live.is_resting
        if table.venue != before.venue:
            self._leave_channel()
        if before.stage == "result" and table.stage == "lobby":
            self._begin_rematch()
        if table.stage not in IN_GRABAC:
            context.readers.racing_on_panel.clear()
            context.reactions.clear()
        if table.clock.began_at != before.clock.began_at or table.clock.wait != before.clock.wait or table is before:
            self._set_ping_timer()
            self.reach.check_later()
        self.refresh()

    def refresh(self) -> None:
        """Bring every message up to date."""
        context = self.context
        context.due = [message for kind in KINDS for message in kind.due(context)]
        context.done.intersection_update(context.due)
        for kind in context.due:
            if kind not in context.done:
                self._synced(kind)
        for kind, synced in list(context.synced.items()):
            kind.before_redraw(context, synced)
            synced.touch(kind.redraw_urgency(context))

    def refresh_picks(self, user_id: int) -> None:
        """Redraw only the messages that show what this person has picked, or been told."""
        is_public = self.live.table.stage == "race"
        for kind in race_messages(self.context) if is_public else self._read_by(user_id):
            self._synced(kind).touch()

    async def answer(self, interaction: Interaction, kind: Kind = BOARD, *, new: bool = False) -> bool:
        """Answer with this message, in the clicked one or as a new one. Returns whether that got through."""
        if self.context.is_unwatched:
            self.context.is_unwatched = False
            self.refresh()
        wanted = kind.wanted(self.context)
        ephemeral = kind.reader is not None and not kind.is_in_dm
        return wanted is not None and await self._synced(kind).answer(interaction, wanted, new=new, ephemeral=ephemeral)

    async def answer_with_panel(self, interaction: Interaction, *, new: bool, notice: str | None = None) -> None:
        """A `notice` replaces the line that the panel has for its owner, and an empty one removes it."""
        user_id, table, readers = interaction.user.id, self.live.table, self.context.readers
        if user_id in readers.unaware:
            readers.unaware.remove(user_id)
            self.board.touch()
        if notice is not None:
            readers.tell(table, user_id, notice)
        if new:
            self.note_panel_in_use(user_id)
        in_dm = in_own_dm(interaction) and (new or not is_on_ephemeral(interaction))
        await self.answer(interaction, Panel(user_id, in_dm), new=new)

    def note_panel_in_use(self, user_id: int) -> None:
        """Whoever opens or presses their panel during Grabac may race on it, so it then follows every grab."""
        if self.live.table.stage in IN_GRABAC:
            self.context.readers.racing_on_panel.add(user_id)

    def notice_chat(self) -> None:
        self.context.chat.messages += 1
        if not self.live.is_resting and self.live.table.stage != "result":
            BOARD.before_redraw(self.context, self.board)
            if self.board.moving:
                self.board.touch()

    def notice_deleted(self, message_id: int) -> None:
        if synced := self.context.message_at(message_id):
            synced.lose()
            synced.key.on_deleted(self.context)
            synced.touch()

    def add_letters_again(self) -> None:
        """Reactions may have been removed from the sheets, so they are added again."""
        self.context.reactions.clear()
        for kind, synced in self.context.synced.items():
            if isinstance(kind, Sheet) and kind in self.context.due and synced.place and kind.letters(self.context):
                synced.place.reactions = 0
                synced.touch()
                self.reach.check_later()

    def insist_on_result(self) -> None:
        """A rematch is about to open, and the result may not have reached every screen yet."""
        for kind, synced in self.context.synced.items():
            if isinstance(kind, Board | Panel) and (wanted := kind.wanted(self.context)):
                synced.insist_on(wanted)

    def forget(self, user_id: int) -> bool:
        """Drop all that names this person. Returns whether there was anything."""
        context, before = self.context, self.encode_notes()
        for kind in self._read_by(user_id):
            del context.synced[kind]
        context.done = {kind for kind in context.done if kind.reader != user_id}
        context.readers.forget(user_id)
        context.invited = context.invited and context.invited.without(user_id)
        return self.encode_notes() != before

    async def save_notes(self) -> None:
        self._is_saving = False
        if self.live.table.stage != "closed":
            await self._store.save_notes(self.context.venue.key, self.encode_notes())

    # What a synced message asks of its owner.

    def wanted(self, synced: Synced) -> Wanted | None:
        kind: Kind = synced.key
        return kind.wanted(self.context)

    def moved(self, synced: Synced) -> None:
        if synced is self.context.synced.get(BOARD):
            self._link_to_board()
            self.context.chat.messages = 0
        if synced.place and isinstance(synced.key, Board | Sheet):
            self.refresh()  # Panels link to the board, and sheets and pings follow it.
        self._save_soon()

    def settled(self, synced: Synced) -> None:
        context, kind = self.context, synced.key
        kind.on_settled(context, synced)
        if synced.idle and not synced.place and kind != BOARD and context.synced.get(kind) is synced:
            del context.synced[kind]
        remove_twins(context)
        if self.live.table.stage != "closed":
            self.reach.report_if_shown()
        elif context.synced and all(each.idle for each in context.synced.values()):
            context.synced.clear()  # They refer back to this, and a full collection is too long a pause to wait for.
            self._on_finished(context)

    def gives_up(self, synced: Synced, code: int | None, *, reacting: bool) -> bool:
        context, kind = self.context, synced.key
        if context.synced.get(kind) is not synced:  # Its reader was erased meanwhile, and must not be noted again.
            return True
        if code is None:  # It has only failed many times.
            return self.live.table.stage == "closed"
        if code == ErrorCode.INVALID_FORM_BODY:
            synced.version_shown = self.live.table.clock.wait  # This screen is at fault, and the next may not be.
            return True
        if code == ErrorCode.UNKNOWN_CHANNEL and kind.is_in_dm:
            context.transport.background.spawn(self._store.forget_dm_channel(kind.reader), self.name)
        if code in FORBIDDEN and context.facts.can_shut_bot_out and not (kind.is_in_dm or reacting):
            context.channel.reachable = False
        elif not kind.on_refused(context, synced, code, reacting=reacting):
            return False
        elif isinstance(kind, Board | Sheet):
            return True
        self.refresh()  # Other messages may have to stand in for it.
        return True

    def _synced(self, kind: Kind) -> Synced:
        context = self.context
        if kind not in context.synced:
            channel = context.channel
            if kind.is_in_dm and kind.reader:
                channel = Channel(0, partial(open_dm, context.transport, self._store, kind.reader))
            context.synced[kind] = SyncedMessage(
                kind, self, channel, context.transport, temporary=kind.is_temporary, restored=self._is_restored
            )
        return context.synced[kind]

    def _read_by(self, user_id: int) -> list[Any]:
        return [kind for kind in self.context.synced if kind.reader == user_id]

    def _link_to_board(self) -> None:
        context, place = self.context, self.board.place
        is_linkable = place and place.message_id and not place.ephemeral
        context.board_url = f"{context.venue.url}/{place.message_id}" if place and is_linkable else context.venue.url

    def _set_ping_timer(self) -> None:
        clock, due_at = self.context.transport.clock, ping_at(self.live.table)
        if self._ping_timer:
            self._ping_timer.cancel()
        self._ping_timer = None
        if due_at is not None and due_at > clock.now():
            self._ping_timer = clock.call_later(due_at - clock.now() + 0.001, self._on_ping_timer)

    def _on_ping_timer(self) -> None:
        self._set_ping_timer()  # A timer can ring a little early.
        self.refresh()

    def _leave_channel(self) -> None:
        """A solo game has left the channel to others, and lives on in its player's panels."""
        self.context.venue = read_venue(self.live.table.venue)
        if place := self.board.place:
            self.board.lose()
            self.board.discard(place)

    def _begin_rematch(self) -> None:
        """The result stays where it is, in the channel and in each DM."""
        context = self.context
        for kind, synced in list(context.synced.items()):
            if kind == BOARD or (isinstance(kind, Panel) and kind.dm):
                synced.lose()
        context.invited = None
        context.done.discard(BOARD)  # Someone may have deleted the result.
        if context.facts.can_shut_bot_out and context.venue.has_app:
            context.channel.reachable = True  # The bot may have been let in since.

    def _save_soon(self) -> None:
        async def save() -> None:
            with suppress(StorageError):  # The next move's commit carries the same.
                await self.save_notes()

        if not self._is_saving:
            self._is_saving = True
            self.context.transport.background.spawn(save(), self.name)

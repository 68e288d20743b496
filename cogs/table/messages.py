"""The messages of one table: which exist, where they are, and what to do when one fails."""

from contextlib import suppress
from functools import partial
from typing import TypeAlias

import msgspec
from discord import Interaction
from msgspec.structs import replace

from cogs.common.markup import CardFaces
from cogs.table.burial import Burial
from cogs.table.dms import open_dm
from cogs.table.kinds import (
    BOARD,
    AwayPing,
    Board,
    Invitation,
    MessageKind,
    Notice,
    Occasion,
    OwnSheet,
    Panel,
    Ping,
    RaceNews,
    Sheet,
    Stored,
)
from cogs.table.lateness import OwedHands, PoolScreens
from cogs.table.notices import Notices
from cogs.table.priorities import Priorities
from cogs.table.screens.grabac import fits_panel
from cogs.table.strays import latest_of_table
from cogs.table.wanted import Screens
from cogs.transport.channel import Channel, Place
from cogs.transport.errors import CHANNEL_GONE, FORBIDDEN, ErrorCode
from cogs.transport.installs import in_own_dm, is_on_ephemeral
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from data.store.core.people import People
from data.store.core.venues import read_venue
from data.store.games.tables import TableStore
from engine.live.errors import StorageError
from engine.live.table import LiveTable
from engine.table import absence, clock, live_race
from engine.table.outcome import close
from engine.table.state import RACING

Synced: TypeAlias = SyncedMessage[MessageKind]

LATE_HAND_SECONDS = 2
# Gone are an unknown channel or server, an archived thread that posting did not reopen, and a locked one.
CLOSURES: dict[int, str] = dict.fromkeys(CHANNEL_GONE, "gone") | {
    ErrorCode.MISSING_ACCESS: "view_channel",
    ErrorCode.MISSING_PERMISSIONS: "send_messages",
}
DM_CLOSED = (
    ErrorCode.UNKNOWN_CHANNEL,
    ErrorCode.UNKNOWN_USER,
    ErrorCode.CANNOT_DM,
    ErrorCode.NO_MUTUAL_GUILD,
    *FORBIDDEN,
)
# Someone's stray reaction can take one of a message's 20 places.
CANNOT_REACT = (ErrorCode.TOO_MANY_REACTIONS, *FORBIDDEN)


class TableMessages:
    def __init__(
        self,
        live: LiveTable,
        kept: Stored | None,
        transport: Transport,
        store: TableStore,
        faces: CardFaces,
        people: People,
    ) -> None:
        self.live, self.name, self.venue = live, live.name, read_venue(live.table.venue)
        self._transport, self._store, self._restored = transport, store, kept is not None
        self.kept = kept = kept or Stored()
        self.screens = Screens(live, faces, people, kept)
        self.reactions: dict[tuple[int, int, str], bool] = {}  # by message, seat and letter: whether it is on
        self.seen_at: dict[int, float] = {}  # when each person was last known to be in the server
        self.channel = Channel(self.venue.channel_id)
        self.channel.reachable = not kept.unreachable
        self._synced: dict[MessageKind, Synced] = {}
        for kind, place in kept.messages:
            self._get(kind).place = replace(place, reactions=0)  # they may have been removed meanwhile
            self.channel.know(place)
        self.board.leftovers = kept.leftovers
        self._public: list[MessageKind] = [BOARD]  # and a live race's sheets, in their order
        self._dropped: set[MessageKind] = set()  # pings that were deleted or refused
        self._owed, self._pool = OwedHands(), PoolScreens()
        self.priorities = Priorities(transport, self._pool.panels, unwatched=self._restored)
        self._notices, self._burial = Notices(self.screens, kept, self.channel, self._synced), Burial()
        self._saving = False

    @property
    def board(self) -> Synced:
        return self._get(BOARD)

    def encode(self) -> bytes:
        messages = [(kind, synced.place) for kind, synced in self._synced.items() if synced.place]
        leftovers = [place for synced in self._synced.values() for place in synced.leftovers]
        return msgspec.json.encode(replace(self.kept, messages=messages, leftovers=leftovers))

    def refresh(self) -> None:
        """Bring every message up to date."""
        table, now = self.live.table, self._transport.clock.now()
        self._public = [BOARD, *self.screens.sheets()]
        self._repost_if_due()
        due: list[MessageKind | None] = [*self._public, Invitation(table.match) if self.screens.invited() else None]
        due += self._notices.due(table, now)
        by_dm = [p.id for p in table.players if table.deal and p.present and self.screens.gets_hand_by_dm(p.id)]
        due += [Panel(user_id, True) for user_id in by_dm]
        for kind in filter(None, due):
            self._get(kind)
        self._owed.note_wait(table, by_dm, now)
        for synced in list(self._synced.values()):
            synced.touch(self.priorities.of(table, synced.key))

    def refresh_picks(self, user_id: int) -> None:
        """Those that show what this person has picked, or been told."""
        for kind in self._public if self.live.table.stage in RACING else self._private_to(user_id):
            self._get(kind).touch()

    def owes_a_hand(self) -> bool:
        return not self._owed.people.isdisjoint(self._awaited())

    def pool_shown_at(self) -> float:
        kinds = *self._public, *filter(self._notices.is_posted, self._pool.panels)
        return self._pool.last_shown_at(self.live.table, kinds)

    def can_tell(self) -> bool:
        """Whether the people who are waited for have been pinged, and a result or a call to Grabac is on the board."""
        table = self.live.table
        if self.channel.reachable or self.venue.solo:
            return True
        if table.stage == "result" or (table.stage == "call" and not table.may_race_alone):
            return self.board.version_shown == table.wait
        return self._notices.has_pinged(table)

    def invite(self, people: list[int], occasion: Occasion) -> None:
        self.kept.invited, self.kept.occasion = people, occasion
        if people:
            self.refresh()

    def shut_out(self) -> None:
        self.kept.unreachable, self.channel.reachable = True, False

    def go_private(self) -> None:
        """The table has left the channel to others, and lives on in its player's panels."""
        self.venue, self.screens.is_private = read_venue(self.live.table.venue), True
        self.kept.unreachable = False
        if place := self.board.place:
            self.board.lose()
            self.board.discard(place)

    def insist_on_result(self) -> None:
        """A rematch may be opened before the result has reached every screen."""
        for kind, synced in self._synced.items():
            if isinstance(kind, Board | Panel) and (wanted := self.screens.wanted(kind, self._board_url)):
                synced.insist_on(wanted)

    def begin_match(self) -> None:
        """The result stays where it is, in the channel and in each DM. The bot may have been let in since."""
        for synced in self._synced.values():
            if synced is self.board or (isinstance(synced.key, Panel) and synced.key.dm):
                synced.lose()
        self.kept.invited, self.kept.news_by_dm = [], set()
        if self.kept.guarded and self.venue.guild_id > 0:
            self.kept.unreachable, self.channel.reachable = False, True

    async def answer(self, interaction: Interaction, kind: MessageKind = BOARD, *, new: bool = False) -> bool:
        """With this message: the clicked one, or a new one in its place. Whether that got through."""
        if self.priorities.unwatched:
            self.priorities.unwatched = False
            self.refresh()
        ephemeral = not kind.dm if isinstance(kind, Panel) else isinstance(kind, OwnSheet)
        wanted = self.screens.wanted(kind, self._board_url)
        return wanted is not None and await self._get(kind).answer(interaction, wanted, new=new, ephemeral=ephemeral)

    async def answer_with_panel(self, interaction: Interaction, *, new: bool, notice: str | None = None) -> bool:
        user_id = interaction.user.id
        if user_id in self.kept.untold:
            self.kept.untold.remove(user_id)
            self.board.touch()
        if notice is not None and (seat := self.live.table.seat_of(user_id)) is not None:
            self.screens.notify(seat, notice)
        in_dm = in_own_dm(interaction) and (new or not is_on_ephemeral(interaction))
        self._pool.note_press(self.live.table, Panel(user_id, in_dm))
        return await self.answer(interaction, Panel(user_id, in_dm), new=new)

    def sheet_at(self, message_id: int) -> Sheet | None:
        synced = self.at(message_id)
        return synced.key if synced and isinstance(synced.key, Sheet) and synced.key in self.screens.sheets() else None

    def notice_chat(self) -> None:
        self._burial.messages_below += 1
        if self.live.awake and self.live.table.stage != "result" and self._repost_if_due():
            self.board.touch()

    def notice_own(self, message_id: int) -> None:
        self.channel.sight(message_id)
        self._sweep()

    def notice_cleared(self, message_id: int) -> None:
        """Someone has removed letters from a sheet, so they are added again, and the race gets its time afresh."""
        if self.sheet_at(message_id):
            self.doubt_taps()
            self.live.change_soon(
                lambda table, now: clock.restart_clock(table, now) if table.stage == "race" else table
            )

    def notice_deleted(self, message_id: int) -> None:
        if synced := self.at(message_id):
            if isinstance(synced.key, Ping | Invitation):
                self._dropped.add(synced.key)
            elif isinstance(synced.key, Board | Sheet):
                self.doubt_taps()
            synced.lose()
            is_result = synced is self.board and self.live.table.stage == "result"
            self.live.change_soon(lambda table, now: close(table, "finished", now) if is_result else table)

    def doubt_taps(self) -> None:
        """Events may have been lost, and reactions removed."""
        self.live.protect_picks()
        self.reactions.clear()
        for synced in map(self._get, self._public[1:]):
            if synced.place:
                synced.place.reactions = 0
                synced.touch()

    def forget(self, user_id: int) -> bool:
        """Whether there was anything of this person's, who may have played an earlier match here."""
        messages = [self._synced.pop(kind) for kind in self._private_to(user_id)]
        return self.kept.forget(user_id) or bool(messages)

    # What a synced message asks of its owner.

    def wanted(self, synced: Synced) -> Wanted | None:
        kind = synced.key
        if isinstance(kind, Sheet) and kind in self._public and not synced.place:
            above = self._get(self._public[self._public.index(kind) - 1])
            if above.moving or not above.place:
                return None  # sheets are posted in their order
        if isinstance(kind, Invitation) and not (synced.place or self.board.place):
            return None
        if kind in self._dropped or not (wanted := self.screens.wanted(kind, self._board_url)):
            return None
        twin = self._synced.get(Panel(kind.user_id, False)) if type(kind) is Panel and kind.dm else None
        return self.priorities.adjust(
            wanted, self.live.table, kind, synced.place, twin.place if twin and twin.has_token else None
        )

    def moved(self, synced: Synced) -> None:
        if synced.place and isinstance(synced.key, Board | Sheet):
            if synced is self.board:
                self._burial.messages_below = 0
            self.refresh()  # panels link to the board, and sheets follow it
        if not self._saving:
            self._saving = True
            self._transport.background.spawn(self._save(), self.name)

    def settled(self, synced: Synced) -> None:
        table, now = self.live.table, self._transport.clock.now()
        self._pool.note_shown(table, synced.key, now)
        match synced.key:
            case RaceNews() as news if synced.place:
                if news.user_id:
                    self.kept.news_by_dm.add(news)
                else:
                    self.kept.news = news
                synced.lose()  # it stays in the channel
            case Invitation() if synced.place and table.deal and not self.kept.called:
                self.kept.called = True
                self.moved(synced)
                synced.touch()
            case AwayPing(seat) if synced.place and seat in absence.unwarned(table):
                self.live.change_soon(lambda latest, now: absence.confirm_warned(latest, seat, now))
            case Panel(user_id) if user_id in self._owed.people and synced.version_shown == table.wait:
                if (late := self._owed.note_shown(user_id, now)) > LATE_HAND_SECONDS:
                    self.live.change_soon(lambda latest, _: clock.extend(latest, table.wait, late - latest.extra))
        if synced.idle and not (synced.place or synced is self.board) and self._synced.get(synced.key) is synced:
            del self._synced[synced.key]
        self._sweep()
        if table.stage == "closed" and all(each.idle for each in self._synced.values()):
            self._synced.clear()  # they refer back to this, and a full collection is too long a pause to wait for
            return
        if self._notices.was_told_late(table, now) or (clock.is_taken_off(table) and self.can_tell()):
            self.live.change_soon(
                lambda t, now: clock.restart_clock(t, now) if (t.wait, t.since) == (table.wait, table.since) else t
            )
        if table.stage in ("laying", "reveal") and self._is_pool_shown(synced.key):
            self.live.change_soon(lambda latest, now: live_race.confirm_shown(latest, table.wait, now))

    def gives_up(self, synced: Synced, code: int | None, *, reacting: bool) -> bool:
        """No game is given up for a code that is not understood."""
        kind = synced.key
        if code is None:
            return self.live.table.stage == "closed"
        if code == ErrorCode.INVALID_FORM_BODY:
            synced.version_shown = self.live.table.wait  # this screen is at fault, and the next may not be
        elif reacting and code in CANNOT_REACT:
            self.live.change_soon(lambda table, _: live_race.use_buttons(table))
        elif synced.channel is self.channel and code in FORBIDDEN and self.kept.guarded:
            self.shut_out()
            self.live.change_soon()
        elif kind in self._public:
            if code not in CLOSURES:
                return False
            self.live.change_soon(lambda table, now: close(table, CLOSURES[code], now))
        elif isinstance(kind, Panel) and kind.dm:
            was_edit = synced.place is not None
            synced.lose()
            if was_edit and code not in DM_CLOSED:
                return False  # a new message may be taken
            self._close_dm(kind.user_id, gone=code == ErrorCode.UNKNOWN_CHANNEL)
        else:
            synced.lose()
            self._dropped |= {kind} if isinstance(kind, Notice | Invitation) else set()
        return True

    @property
    def _board_url(self) -> str:
        channel, place = self.venue.url, self.board.place
        return f"{channel}/{place.message_id}" if place and place.message_id and not place.ephemeral else channel

    def _awaited(self) -> set[int]:
        players = self.live.table.players
        return {players[seat].id for seat in self.live.table.awaited if players[seat].present}

    def _is_pool_shown(self, latest: MessageKind) -> bool:
        """In the channel or, where that may be out of reach for good, on the panels of all who race."""
        table = self.live.table

        def is_current(kind: MessageKind) -> bool:
            return kind in self._synced and self._synced[kind].version_shown == table.wait

        if self.venue.solo:
            return is_current(latest)
        if all(map(is_current, self._public)):
            return True
        if self.channel.reachable or not fits_panel(self.live.view()):
            return False
        watching = {panel.user_id for panel in self._pool.panels if is_current(panel)}
        return all(player.id in watching for player in table.players if player.present)

    def _get(self, kind: MessageKind) -> Synced:
        if kind not in self._synced:
            dm_of = kind.user_id if isinstance(kind, Notice) or (type(kind) is Panel and kind.dm) else 0
            channel = Channel(0, partial(open_dm, self._transport, self._store, dm_of)) if dm_of else self.channel
            temporary = isinstance(kind, Sheet | Ping | AwayPing | Invitation)
            self._synced[kind] = SyncedMessage(
                kind, self, channel, self._transport, temporary=temporary, restored=self._restored
            )
        return self._synced[kind]

    def at(self, message_id: int) -> Synced | None:
        return next((s for s in self._synced.values() if s.place and s.place.message_id == message_id), None)

    def _private_to(self, user_id: int) -> list[MessageKind]:
        return [
            kind for kind in self._synced if isinstance(kind, Panel | OwnSheet | Notice) and kind.user_id == user_id
        ]

    def _close_dm(self, user_id: int, *, gone: bool) -> None:
        self.kept.closed_dms.add(user_id)
        self._owed.people.discard(user_id)
        if Panel(user_id, False) not in self._synced:
            self.kept.untold.add(user_id)
            self.board.touch()
        if gone:
            self._transport.background.spawn(self._store.forget_dm_channel(user_id), self.name)

    def _repost_if_due(self) -> bool:
        has_sheets = any(kind in self._synced for kind in self._public[1:])
        due = not has_sheets and self._burial.take_repost(self.live.table, self._transport.clock.now())
        self.board.moving |= due
        return due

    def _sweep(self) -> None:
        for message_id in self.channel.strays(lambda: not all(synced.idle for synced in self._synced.values())):
            if not self.at(message_id):
                self.board.discard(Place(self.channel.id, message_id))
        if self.channel.doubtful and self.channel.reachable:
            self.channel.doubtful = False
            self._transport.background.spawn(self._look_for_strays(), self.name)

    async def _look_for_strays(self) -> None:
        """The event that would tell of one can be lost, or come after the table has closed."""
        for message_id in await latest_of_table(self._transport, self.channel.id, self.live.table.id):
            self.notice_own(message_id)

    async def _save(self) -> None:
        self._saving = False
        if self.live.table.stage != "closed":
            with suppress(StorageError):  # the next move's commit carries the same
                await self._store.save_messages(self.venue.key, self.encode())

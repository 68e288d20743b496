"""The messages of one table: which exist, where they are, and what to do when one fails."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from cogs.answers import Interaction
from cogs.delivery.budget import Urgency
from cogs.delivery.rest import Place, Token
from cogs.delivery.slot import MALFORMED, Slot, Wish
from cogs.runtime import now
from cogs.screens.grabac import sheets
from cogs.tables import wishes
from cogs.tables.channel_watch import Burial, Strays
from data.store.database import StorageError
from engine.table import absence, clock, live_race
from engine.table.clock import ping_at
from engine.table.outcome import close
from engine.table.state import BEFORE_RACE, RACING, Closure

if TYPE_CHECKING:
    from cogs.tables.live import LiveTable


# A slot's key is its kind, then a colon and what tells it from others of that kind.
BOARD, SHEET, PING, OLD, DM, EPHEMERAL = "board", "sheet", "ping", "old", "dm", "ephemeral"
RUN, WARNING, NEWS = "run", "warning", "news"
LATE_HAND_SECONDS = 2
UNKNOWN_CHANNEL = 10003
CLOSURES: dict[int, Closure] = {
    UNKNOWN_CHANNEL: "gone",
    10004: "gone",  # unknown server
    50083: "gone",  # an archived thread that posting did not reopen
    160005: "gone",  # a locked thread
    50001: "view_channel",
    50013: "send_messages",
}
DM_CLOSED = (UNKNOWN_CHANNEL, 10013, 50001, 50007, 50013, 50278)
CANNOT_REACT = (30010, 50001, 50013)  # 30010: someone's stray reaction has taken one of the 20 places


class Stored(Struct, omit_defaults=True):
    places: dict[str, Place] = {}
    closed_dms: set[int] = set()
    untold: set[int] = set()
    news: str = ""


class Display:
    def __init__(self, live: "LiveTable", stored: bytes | None) -> None:
        bot = live.bot
        self.name, self.restored = live.name, stored is not None
        self.rest, self.budget, self.background = bot.rest, bot.budget, bot.background
        self._live = live
        kept = msgspec.json.decode(stored, type=Stored) if stored else Stored()
        self._closed_dms = kept.closed_dms
        self.untold = kept.untold  # have closed DMs, and have not opened My cards yet
        self._slots: dict[str, Slot] = {}
        for key, place in kept.places.items():
            self._slot(key).place = place
            place.reactions = 0  # they may have been removed meanwhile
        self._news = kept.news  # the last that was posted
        self._owed_hands: set[int] = set()  # people who are waited for, and whose panel does not say so yet
        self._owed_for, self._owed_since = (0, 0.0), 0.0
        self.board = self._slot(BOARD)
        self._sheets: list[str] = []
        self._dm_channels: dict[int, int] = {}
        self._dropped: set[str] = set()  # pings that were deleted or refused
        self._strays = Strays(place.message_id for place in kept.places.values())
        self._burial = Burial()
        self._saving = False

    @property
    def closed(self) -> bool:
        return self._live.table.stage == "closed"

    def encode(self) -> bytes:
        places = {key: slot.place for key, slot in self._slots.items() if slot.place}
        return msgspec.json.encode(Stored(places, self._closed_dms, self.untold, self._news))

    def refresh(self) -> None:
        """Bring every message up to date."""
        table = self._live.table
        self._sheets = self._wanted_sheets()
        self._resurface()
        for key in self._sheets:
            self._slot(key)
        if self._ping_is_due():
            self._slot(f"{PING}:{table.wait}")
        for seat in absence.unwarned(table):
            self._slot(f"{WARNING}:{seat}")
        if (news := self._news_key()) not in ("", self._news):
            self._slot(news)
        if self._owed_for != (table.wait, table.since):
            self._owed_for, self._owed_since = (table.wait, table.since), now()
            self._owed_hands = {table.players[seat].id for seat in table.awaited} - self._closed_dms
        if table.deal:
            for player in table.players:
                if player.present and player.id not in self._closed_dms:
                    self._slot(f"{DM}:{player.id}")
        for slot in list(self._slots.values()):
            slot.touch()

    def owes_a_hand(self) -> bool:
        table = self._live.table
        return any(table.players[seat].present and table.players[seat].id in self._owed_hands for seat in table.awaited)

    def refresh_race(self, user_id: int) -> None:
        for key in self._runs_of(user_id) if self._live.table.stage == "alone" else (BOARD, *self._sheets):
            self._slot(key).touch()

    def refresh_panels(self, user_id: int) -> None:
        for kind in (DM, EPHEMERAL):
            if slot := self._slots.get(f"{kind}:{user_id}"):
                slot.touch()

    async def answer_with_board(self, interaction: Interaction, *, new: bool = False) -> None:
        await self.board.answer(interaction, wishes.board_wish(self._live), new=new, ephemeral=False)

    async def answer_with_sheet(self, interaction: Interaction, sheet: int) -> bool:
        """False if that sheet is no longer there to update."""
        key = self._sheet_key(sheet)
        if key not in self._sheets:
            return False
        await self._slot(key).answer(interaction, wishes.sheet_wish(self._live, sheet), new=False, ephemeral=False)
        return True

    async def answer_with_run(self, interaction: Interaction, clicked: int | None = None) -> bool:
        """Update the clicked sheet of a race alone, or open them all. Whether the cards got through."""
        user_id = interaction.user.id
        count = len(sheets(self._live.view(self._live.table.seat_of(user_id))))
        for sheet in range(count) if clicked is None else (clicked,):
            wish = wishes.run_wish(self._live, user_id, sheet)
            assert wish
            await self._slot(f"{RUN}:{user_id}:{sheet}").answer(interaction, wish, new=clicked is None, ephemeral=True)
            if "failure" in interaction.extras:
                return sheet > 0
        return True

    async def answer_with_panel(self, interaction: Interaction, *, new: bool) -> None:
        """Update the clicked panel, or open one here in place of the last."""
        user_id, clicked = interaction.user.id, interaction.message
        ephemeral = interaction.guild_id is not None or bool(not new and clicked and clicked.flags.ephemeral)
        wish = wishes.panel_wish(self._live, user_id, may_post=False)
        assert wish
        if user_id in self.untold:
            self.untold.remove(user_id)
            self.board.touch()
        slot = self._slot(f"{EPHEMERAL if ephemeral else DM}:{user_id}")
        await slot.answer(interaction, wish, new=new, ephemeral=ephemeral)

    def sheet_at(self, message_id: int) -> int | None:
        slot = self._slot_at(message_id)
        return int(slot.key.rpartition(":")[2]) if slot and slot.key in self._sheets else None

    def notice_chat(self) -> None:
        self._burial.messages_below += 1
        if self._live.awake and self._live.table.stage != "result" and self._resurface():
            self.board.touch()

    def notice_own(self, message_id: int) -> None:
        self._strays.sighted.append(message_id)
        self._sweep()

    def notice_cleared(self, message_id: int) -> None:
        """Someone has removed letters from a sheet, so they are added again, and the race gets its time afresh."""
        if (slot := self._slot_at(message_id)) and slot.place and slot.key in self._sheets:
            slot.place.reactions = 0
            self._live.drafts.protect(self._live.table)
            self._live.drafts.forget_reactions()
            self._live.change_soon(lambda table, at: clock.restart_clock(table, at) if table.stage == "race" else table)

    def notice_deleted(self, message_id: int) -> None:
        if slot := self._slot_at(message_id):
            if slot.key.startswith(PING):
                self._dropped.add(slot.key)
            if slot is self.board or slot.key in self._sheets:
                self._live.drafts.protect(self._live.table)
            slot.lose()
            if slot is self.board and self._live.table.stage == "result":
                self._live.change_soon(lambda table, moment: close(table, "finished", moment))
            else:
                self._live.change_soon(lambda table, _: table)  # which also wakes a resting table

    def forget(self, user_id: int) -> bool:
        """Whether there was anything of this person's, who may have played an earlier match here."""
        keys = f"{DM}:{user_id}", f"{EPHEMERAL}:{user_id}", *self._runs_of(user_id)
        panels = [self._slots.pop(key, None) for key in keys]
        known = any(panels) or user_id in self._closed_dms
        self._closed_dms.discard(user_id)
        self.untold.discard(user_id)
        return known

    # What slots ask of their owner.

    def wish(self, slot: Slot) -> Wish | None:
        kind, _, rest = slot.key.partition(":")
        live = self._live
        if kind == BOARD:
            return wishes.board_wish(live)
        if kind in (DM, EPHEMERAL):
            reachable = kind == DM and int(rest) not in self._closed_dms
            return wishes.panel_wish(live, int(rest), may_post=reachable) if slot.place or reachable else None
        if kind == RUN:
            return wishes.run_wish(live, *map(int, rest.split(":"))) if slot.place else None
        if slot.key in self._dropped:
            return None
        if kind == WARNING:
            return wishes.warning_wish(live, int(rest))
        if kind == NEWS:
            return wishes.news_wish(live) if self._news != slot.key == self._news_key() else None
        if kind == PING and int(rest) == live.table.wait:
            return wishes.ping_wish(live) if ping_at(live.table) is not None else None
        if slot.key in self._sheets and (slot.place or self._is_next_to_post(slot.key)):
            return wishes.sheet_wish(live, int(rest.rpartition(":")[2]))
        return None

    def token_to_post(self, slot: Slot) -> Token | None:
        if slot.key.startswith(DM):
            return None
        channel_id = self._live.table.channel_id
        here = (s.token for s in self._slots.values() if s.place and s.place.channel_id == channel_id)
        return self.board.token or max(filter(None, here), key=lambda token: token.until, default=None)

    def token_died(self, token: Token) -> None:
        for slot in self._slots.values():
            if slot.place and slot.place.token == token:
                slot.place.token = None

    async def channel_for(self, slot: Slot) -> int:
        kind, _, rest = slot.key.partition(":")
        if kind != DM:
            return self._live.table.channel_id
        user_id, store = int(rest), self._live.bot.store
        channel_id = self._dm_channels.get(user_id) or await store.dm_channel(user_id)
        if channel_id is None:
            await self.budget.request(Urgency.MUST_ACT)
            opened = await self.rest.by_bot("POST", "/users/@me/channels", {"recipient_id": user_id})
            channel_id = int(opened["id"])
            self.background.spawn(store.save_dm_channel(user_id, channel_id), self.name)
        self._dm_channels[user_id] = channel_id
        return channel_id

    def discard(self, place: Place) -> None:
        self._strays.discard(place.message_id)
        slot = self._slot(f"{OLD}:{place.message_id or id(place)}")
        slot.place = place
        slot.touch()

    def has_discarded(self, message_id: int) -> bool:
        return message_id in self._strays.discarded

    def moved(self, slot: Slot) -> None:
        if slot.place and slot.place.channel_id == self._live.table.channel_id and not slot.place.ephemeral:
            self._strays.know(slot.place.message_id)
            if slot is self.board:
                self._burial.messages_below = 0
            self.refresh()  # panels link to the board, and sheets follow it in order
        if not self._saving:
            self._saving = True
            self.background.spawn(self._save(), self.name)

    def delivered(self, slot: Slot) -> None:
        if slot.idle and slot.place is None and slot is not self.board and self._slots.get(slot.key) is slot:
            del self._slots[slot.key]
        self._sweep()
        table, (kind, _, rest) = self._live.table, slot.key.partition(":")
        if kind == NEWS and slot.place:
            self._news = slot.key
            slot.lose()  # it stays in the channel
            self._slots.pop(slot.key, None)
        elif kind == WARNING and slot.place and int(rest) in absence.unwarned(table):
            self._live.change_soon(lambda latest, moment: absence.confirm_warned(latest, int(rest), moment))
        elif kind in (DM, EPHEMERAL) and int(rest) in self._owed_hands and slot.wait_shown == table.wait:
            self._owed_hands.remove(int(rest))
            if (late := now() - self._owed_since) > LATE_HAND_SECONDS:
                self._live.change_soon(lambda latest, _: clock.extend(latest, table.wait, late - latest.extra))
        if table.stage in ("laying", "reveal") and all(
            key in self._slots and self._slots[key].wait_shown == table.wait for key in (BOARD, *self._sheets)
        ):
            self._live.change_soon(lambda latest, moment: live_race.confirm_shown(latest, table.wait, moment))

    def refused(self, slot: Slot, code: int, *, reacting: bool) -> bool:
        """Whether the code is one to act on. No game is given up for one that is not understood."""
        kind, _, rest = slot.key.partition(":")
        if code == MALFORMED:
            slot.wait_shown = self._live.table.wait  # this screen is at fault, and the next may not be
        elif reacting and code in CANNOT_REACT:
            self._live.change_soon(lambda table, _: live_race.use_buttons(table))
        elif kind == BOARD or slot.key in self._sheets:
            if code not in CLOSURES:
                return False
            self._live.change_soon(lambda table, moment: close(table, CLOSURES[code], moment))
        elif kind == DM:
            if code not in DM_CLOSED:
                return False
            slot.lose()
            self._close_dm(int(rest), gone=code == UNKNOWN_CHANNEL)
        else:
            slot.lose()
            if kind in (PING, WARNING, NEWS):
                self._dropped.add(slot.key)
        return True

    def _close_dm(self, user_id: int, *, gone: bool) -> None:
        self._closed_dms.add(user_id)
        self._owed_hands.discard(user_id)
        if f"{EPHEMERAL}:{user_id}" not in self._slots:
            self.untold.add(user_id)
            self.board.touch()
        if gone:
            self.background.spawn(self._live.bot.store.forget_dm_channel(user_id), self.name)

    def _slot(self, key: str) -> Slot:
        if key not in self._slots:
            self._slots[key] = Slot(self, key, temporary=key.startswith((SHEET, PING, WARNING, OLD)))
        return self._slots[key]

    def _slot_at(self, message_id: int) -> Slot | None:
        return next((s for s in self._slots.values() if s.place and s.place.message_id == message_id), None)

    def _runs_of(self, user_id: int) -> list[str]:
        return [key for key in self._slots if key.startswith(f"{RUN}:{user_id}:")]

    def _news_key(self) -> str:
        table = self._live.table
        return f"{NEWS}:{table.match}.{table.raced_alone.deal_number}" if table.raced_alone else ""

    def _sheet_key(self, sheet: int) -> str:
        table = self._live.table
        return f"{SHEET}:{table.match}.{table.deal_number}.{table.options.grab_by}:{sheet}"

    def _wanted_sheets(self) -> list[str]:
        table = self._live.table
        by_buttons = table.options.grab_by == "buttons"
        if table.may_race_alone or table.stage not in (*RACING, *(("countdown",) if by_buttons else BEFORE_RACE)):
            return []
        count = len(sheets(self._live.scene().table))
        return [self._sheet_key(sheet) for sheet in range(by_buttons, count)]

    def _is_next_to_post(self, key: str) -> bool:
        above = self._slots.get([BOARD, *self._sheets][self._sheets.index(key)])
        return bool(above and above.place and not above.moving)

    def _ping_is_due(self) -> bool:
        due = ping_at(self._live.table)
        return due is not None and due <= now()

    def _resurface(self) -> bool:
        due = not any(key in self._slots for key in self._sheets) and self._burial.is_due(self._live.table)
        self.board.moving |= due
        return due

    def _sweep(self) -> None:
        if self._strays.sighted and all(slot.idle for slot in self._slots.values()):
            for message_id in self._strays.collect():
                if not self._slot_at(message_id):
                    self.discard(Place(self._live.table.channel_id, message_id))

    async def _save(self) -> None:
        self._saving = False
        if not self.closed:
            with suppress(StorageError):  # the next move's commit carries the same
                await self._live.bot.store.save_messages(self._live.table.channel_id, self.encode())

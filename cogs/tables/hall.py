"""All the live tables: finding, opening, pausing and waking them."""

import asyncio
import gc
import logging
from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from cogs.gate import Allowance
from cogs.runtime import now, rng
from cogs.shards import DM_SHARD
from cogs.tables.live import LiveTable
from engine.options import Language, Options
from engine.refusal import Refused
from engine.table import seating
from engine.table.outcome import close
from engine.table.state import RUNNING, Player, Table

if TYPE_CHECKING:
    from cogs.client import Dimnjak

log = logging.getLogger(__name__)

MAX_TABLES_EACH = 5
OPENINGS_A_MINUTE = 6
# Waking a table redraws its messages, so after an outage they wake one by one, and a crowd of them slowly.
WAKE_EVERY, WAKE_CROWD_EVERY, CROWD = 0.05, 0.25, 200


class Hall:
    def __init__(self, bot: "Dimnjak") -> None:
        self._bot = bot
        self.by_channel: dict[int, LiveTable] = {}
        self.by_id: dict[str, LiveTable] = {}
        self._by_person: defaultdict[int, set[LiveTable]] = defaultdict(set)
        self._paused: dict[LiveTable, None] = {}  # a stack without repeats
        self._waker: asyncio.TimerHandle | None = None
        self._openings = Allowance(OPENINGS_A_MINUTE, 60)

    async def restore(self) -> None:
        gc.disable()  # it would walk the growing heap again and again, tripling the time
        try:
            self._admit(await self._bot.store.load())
        finally:
            gc.enable()

    def _admit(self, stored: list[tuple[Table, bytes]]) -> None:
        for table, messages in sorted(stored, key=lambda row: (row[0].stage in RUNNING, row[0].since)):
            try:
                live = LiveTable(self._bot, table, messages)
            except msgspec.DecodeError:
                log.error("The messages of table %s are damaged, and will be posted again", table.id)
                live = LiveTable(self._bot, table, b"")
            self.track(live, table)
            self._paused[live] = None

    def tables_of(self, user_id: int) -> list[LiveTable]:
        """Where someone is playing or waiting to, in a steady order."""
        involved = sorted(self._by_person.get(user_id, ()), key=lambda live: live.table.channel_id)
        return [
            live
            for live in involved
            if live.table.stage != "result"
            and any(p.id == user_id and not p.resigned for p in live.table.players + live.table.waiting)
        ]

    def require_room(self, user_id: int, at: LiveTable | None = None) -> None:
        if sum(live is not at for live in self.tables_of(user_id)) >= MAX_TABLES_EACH:
            raise Refused("too_many_tables", n=MAX_TABLES_EACH)

    async def open(
        self, guild_id: int, channel_id: int, host: Player, language: Language, options: Options
    ) -> LiveTable:
        self.require_room(host.id)
        if (old := self.by_channel.get(channel_id)) and old.table.stage == "result":
            with suppress(Refused):
                await old.change(lambda t, moment: close(t, "finished", moment) if t.stage == "result" else t)
        if channel_id in self.by_channel:
            raise Refused("table_exists")
        if not self._openings.take(host.id):
            raise Refused("opening_too_fast")
        table = seating.open_table(guild_id, channel_id, host, language, options, now(), rng)
        live = LiveTable(self._bot, table)
        self.track(live, table)  # holds the channel while the commit is under way
        async with live.held():
            try:
                await live.commit(table)
            except BaseException:
                live.table = close(table, "gone", now())
                self.track(live, table)
                raise
        return live

    def track(self, live: LiveTable, before: Table) -> None:
        table = live.table
        staying = set() if table.stage == "closed" else _people(table)
        for user_id in _people(before) - staying:
            self._by_person[user_id].discard(live)
            if not self._by_person[user_id]:
                del self._by_person[user_id]
        for user_id in staying:
            self._by_person[user_id].add(live)
        if table.stage == "closed":
            del self.by_channel[table.channel_id], self.by_id[table.id]
            self._paused.pop(live, None)
        else:
            self.by_channel[table.channel_id] = self.by_id[table.id] = live

    async def erase(self, user_id: int) -> None:
        """Take a person out of every live table, and forget their DM channel."""
        seated = self._by_person.get(user_id, ())
        for live in [live for live in self.by_id.values() if live.display.forget(user_id) or live in seated]:
            with suppress(Refused):  # it has closed meanwhile
                await live.change(lambda table, moment: seating.erase(table, user_id, moment))
        await self._bot.store.forget_dm_channel(user_id)

    def pause(self, live: LiveTable) -> None:
        live.rest()
        self._paused[live] = None
        self.wake_gradually()

    def pause_all(self, shard_id: int | None = None) -> None:
        for live in self.by_id.values():
            if shard_id in (None, self._bot.connections.of(live.table.guild_id)):
                self.pause(live)

    def doubt_taps(self, shard_id: int) -> None:
        for live in self.by_id.values():
            on_shard = shard_id == self._bot.connections.of(live.table.guild_id)
            if on_shard or (shard_id == DM_SHARD and live.table.runs):
                live.drafts.protect(live.table)
                live.drafts.forget_reactions()

    def wake_gradually(self) -> None:
        """A table also wakes as soon as someone touches it."""
        if self._paused and not self._waker and not self._bot.stopping:
            pause = WAKE_EVERY if len(self._paused) < CROWD else WAKE_CROWD_EVERY
            self._waker = asyncio.get_running_loop().call_later(pause, self._wake_next)

    def _wake_next(self) -> None:
        self._waker = None
        while self._bot.budget.idle:
            live = next((live for live in reversed(self._paused) if self._bot.hears(live.table.guild_id)), None)
            if live is None:
                return  # until a shard connects
            del self._paused[live]
            if not live.awake:
                live.change_soon(lambda table, _: table)
                break
        self.wake_gradually()


def _people(table: Table) -> set[int]:
    return {player.id for player in table.players + table.waiting if player.id > 0}

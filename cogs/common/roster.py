"""Keeps players' names current, and finds out who has left a server."""

import logging
from collections.abc import Callable, Iterable
from typing import NamedTuple

from discord import Interaction
from discord.ext import commands

from cogs.common.places import FindGuild, joined_guild, server_of
from cogs.common.scheduler import Scheduler
from cogs.transport.budget import Urgency
from cogs.transport.errors import FAILURES, describe
from cogs.transport.installs import in_own_dm
from cogs.transport.membership import look_up
from cogs.transport.transport import Transport
from data.store.core.database import Database
from data.store.league.leaderboard import Standing
from data.store.league.roster import Identity, claim_check, note_departed, note_present
from data.store.puzzle.puzzle_lists import Solver
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

CHECK_EVERY = 86400  # seconds before Discord is asked about the same member again
CHECK_PAUSE = 0.5  # seconds between two checks
MOST_WAITING = 5000  # checks; a player who finds no room is checked when next shown
REMEMBERED_SECONDS = 600  # then the names in memory are dropped, so that they do not pile up


class _Member(NamedTuple):
    guild_id: int
    user_id: int


class Roster(commands.Cog):
    """Names come from people's own interactions. Discord is asked only about those whom a list shows."""

    def __init__(self, database: Database, transport: Transport, find_guild: FindGuild) -> None:
        self._database = database
        self._transport = transport
        self._find_guild = find_guild
        self.listeners: list[Callable[[int], None]] = []  # each is told of a server whose lists have changed
        self._stored: dict[_Member, Identity] = {}  # what the database has, so that a tap costs no query
        self._stored_since = 0.0
        self._checks = Scheduler(
            "a check of membership", self._check, transport.clock, transport.background, CHECK_PAUSE
        )

    def notice_answer(self, interaction: Interaction) -> None:
        if news := self._news_in(interaction):
            self._transport.background.spawn(self._store(*news), "a player's name")

    async def refresh(self, interaction: Interaction) -> None:
        """Call this before reading a list, so that it has the caller under their present name."""
        if news := self._news_in(interaction):
            await self._store(*news)

    def notice_result(self, guild_id: int, user_ids: set[int]) -> None:
        """Stores the present names again, since a result stores the name that someone sat down with."""
        for user_id in user_ids:
            member = _Member(guild_id, user_id)
            if member in self._stored:
                self._transport.background.spawn(self._store(member, self._stored[member]), "a player's name")

    def check_shown(self, guild_id: int, rows: Iterable[Standing | Solver]) -> None:
        """Plans to ask Discord whether these players are still members, unless it was asked recently."""
        now = self._transport.clock.now()
        if joined_guild(self._find_guild, guild_id) and len(self._checks) < MOST_WAITING:
            for row in rows:
                if now - row.checked_at >= CHECK_EVERY:
                    self._checks.plan(_Member(guild_id, row.user_id), CHECK_PAUSE)

    async def note_departed(self, guild_id: int, user_id: int) -> None:
        await note_departed(self._database, guild_id, user_id)
        self._stored.pop(_Member(guild_id, user_id), None)
        self._on_change(guild_id)

    def forget(self, user_id: int) -> None:
        self._stored = {member: identity for member, identity in self._stored.items() if member.user_id != user_id}

    async def cog_unload(self) -> None:
        self._checks.close()

    def _on_change(self, guild_id: int) -> None:
        for listener in self.listeners:
            listener(guild_id)

    def _news_in(self, interaction: Interaction) -> tuple[_Member, Identity] | None:
        """Returns the caller and their names, unless those are known. A DM with the bot has no nickname to learn."""
        if in_own_dm(interaction):
            return None
        user = interaction.user
        member = _Member(server_of(interaction), user.id)
        identity = Identity(user.display_name, user.name)
        if self._stored.get(member) == identity:
            return None
        now = self._transport.clock.now()
        if abs(now - self._stored_since) >= REMEMBERED_SECONDS:
            self._stored, self._stored_since = {}, now
        self._stored[member] = identity
        return member, identity

    async def _store(self, member: _Member, identity: Identity) -> None:
        try:
            if await note_present(self._database, *member, identity):
                self._on_change(member.guild_id)
        except StorageError:
            self._stored.pop(member, None)  # their next tap tries again

    async def _check(self, member: _Member) -> None:
        now = self._transport.clock.now()
        if not await claim_check(self._database, *member, now, CHECK_EVERY):
            return
        try:
            found = await look_up(self._transport.rest, *member, now, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            log.warning("Cannot check a member of server %d: %s", member.guild_id, describe(error))
            return
        if found.is_member:
            self._stored.pop(member, None)
            await self._store(member, Identity(found.display_name, found.username))
        else:
            await self.note_departed(*member)

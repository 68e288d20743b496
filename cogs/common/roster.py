"""Keeps players' names current, and finds out who has left a server."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress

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
from data.store.league.leaderboard import Page, Standing
from data.store.league.roster import Identity, claim_check, note_departed, note_present
from data.store.puzzle.puzzle_lists import Solver
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

CHECK_EVERY, CHECK_PAUSE = 86400, 0.5
MOST_WAITING = 5000  # checks; a row that finds no room is checked when it is next shown
REMEMBERED_SECONDS = 600


class Roster(commands.Cog):
    def __init__(self, database: Database, transport: Transport, find_guild: FindGuild) -> None:
        self._database, self._transport, self._find_guild = database, transport, find_guild
        self.listeners: list[Callable[[int], None]] = []  # each is told of a server whose lists have changed
        self._stored: dict[tuple[int, int], Identity] = {}  # by server and user, so that a tap costs no query
        self._stored_since = 0.0
        self._checks = Scheduler(
            "a check of membership", self._check, transport.clock, transport.background, CHECK_PAUSE
        )

    def notice_answer(self, interaction: Interaction) -> None:
        if news := self._news_in(interaction):
            self._transport.background.spawn(self._store(*news), "a player's name")

    async def refresh(self, interaction: Interaction) -> None:
        """Before a list is read, so that it has the caller under their present name."""
        if news := self._news_in(interaction):
            await self._store(*news)

    def notice_result(self, guild_id: int, user_ids: set[int]) -> None:
        """A result stores the name that someone sat down with, and no username."""
        for key in ((guild_id, user_id) for user_id in user_ids):
            if key in self._stored:
                self._transport.background.spawn(self._store(key, self._stored[key]), "a player's name")

    def notice_shown(self, page: Page) -> None:
        self.check_shown(page.query.guild_id, [row for row in page.rows if row != page.own])

    def check_shown(self, guild_id: int, rows: Iterable[Standing | Solver]) -> None:
        now = self._transport.clock.now()
        if joined_guild(self._find_guild, guild_id) and len(self._checks) < MOST_WAITING:
            for row in rows:
                if now - row.checked_at >= CHECK_EVERY:
                    self._checks.plan((guild_id, row.user_id), CHECK_PAUSE)

    async def note_departed(self, guild_id: int, user_id: int) -> None:
        await note_departed(self._database, guild_id, user_id)
        self._stored.pop((guild_id, user_id), None)
        self._on_change(guild_id)

    def forget(self, user_id: int) -> None:
        self._stored = {key: identity for key, identity in self._stored.items() if key[1] != user_id}

    async def cog_unload(self) -> None:
        self._checks.close()

    def _on_change(self, guild_id: int) -> None:
        for listener in self.listeners:
            listener(guild_id)

    def _news_in(self, interaction: Interaction) -> tuple[tuple[int, int], Identity] | None:
        """The bot's own DM is in no server, and knows no nickname."""
        if in_own_dm(interaction):
            return None
        user = interaction.user
        key, identity = (server_of(interaction), user.id), Identity(user.display_name, user.name)
        if self._stored.get(key) == identity:
            return None
        if abs((now := self._transport.clock.now()) - self._stored_since) >= REMEMBERED_SECONDS:
            self._stored, self._stored_since = {}, now
        self._stored[key] = identity
        return key, identity

    async def _store(self, key: tuple[int, int], identity: Identity) -> None:
        with suppress(StorageError):
            if await note_present(self._database, *key, identity):
                self._on_change(key[0])
            return
        self._stored.pop(key, None)  # their next tap tries again

    async def _check(self, key: tuple[int, int]) -> None:
        now = self._transport.clock.now()
        if not await claim_check(self._database, *key, now, CHECK_EVERY):
            return
        try:
            found = await look_up(self._transport.rest, *key, now, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            log.warning("Cannot check a member of server %d: %s", key[0], describe(error))
            return
        if found.is_member:
            self._stored.pop(key, None)
            await self._store(key, Identity(found.display_name, found.username))
        else:
            await self.note_departed(*key)

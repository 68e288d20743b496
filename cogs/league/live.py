"""Leaderboards that stay in a channel and are edited as the standings change."""

import logging
from collections.abc import Callable

from discord import Guild, Interaction

from cogs.common.permissions import TO_EDIT, has_permissions
from cogs.common.roster import Roster
from cogs.league.screens import live_screen
from cogs.transport.budget import Urgency
from cogs.transport.channel import Channel, Place
from cogs.transport.errors import ErrorCode
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from data.language.voice import Voice
from data.store.core.database import Database
from data.store.core.servers import Servers
from data.store.league.champions import reigning
from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.leagues import League, Posting, postings, save_posting
from engine.live.errors import StorageError
from engine.refusal import Refused

log = logging.getLogger(__name__)

MOST_IN_A_SERVER = 5
REST_AFTER_REFUSAL = 600  # seconds; Discord bans a host that keeps repeating a request that it refuses


class LiveLeaderboard:
    """Tells a `SyncedMessage` what to show. It is never posted again, so an admin stops it by deleting it."""

    def __init__(self, posting: Posting, transport: Transport, on_moved: Callable[["LiveLeaderboard"], None]) -> None:
        self.posting = posting
        self._clock = transport.clock
        self._on_moved = on_moved
        self.name = f"The leaderboard in channel {posting.channel_id}"
        self.synced = SyncedMessage(
            posting, self, Channel(posting.channel_id), transport, temporary=False, restored=False
        )
        self.newest: Wanted | None = None  # what it should show
        self.resting_until = 0.0  # after a refusal, it is not edited before this time

    @property
    def message_id(self) -> int | None:
        return self.synced.place.message_id if self.synced.place else None

    def wanted(self, synced: SyncedMessage[Posting]) -> Wanted | None:
        return self.newest

    def moved(self, synced: SyncedMessage[Posting]) -> None:
        self._on_moved(self)

    def settled(self, synced: SyncedMessage[Posting]) -> None:
        """Nothing waits for it."""

    def gives_up(self, synced: SyncedMessage[Posting], code: int | None, *, reacting: bool) -> bool:
        if code == ErrorCode.UNKNOWN_CHANNEL:
            synced.lose()
        elif code is not None:
            self.resting_until = self._clock.now() + REST_AFTER_REFUSAL
        return code is not None


class LiveLeaderboards:
    def __init__(self, database: Database, servers: Servers, transport: Transport, roster: Roster) -> None:
        self._database = database
        self._servers = servers
        self._transport = transport
        self._roster = roster
        self._by_server: dict[int, dict[Posting, LiveLeaderboard]] = {}

    async def load(self) -> None:
        for posting, message_id in (await postings(self._database)).items():
            self._get(posting).synced.place = Place(posting.channel_id, message_id)

    def of(self, guild_id: int) -> list[LiveLeaderboard]:
        return list(self._by_server.get(guild_id, {}).values())

    async def post(self, interaction: Interaction, posting: Posting, league: League) -> None:
        """Posts it as the click's answer, which needs no Send Messages. It replaces one of its kind in that channel."""
        wanted = await self._draw(posting, league)
        if len({posting, *self._by_server.get(posting.guild_id, ())}) > MOST_IN_A_SERVER:
            raise Refused("too_many_live", n=MOST_IN_A_SERVER)
        live = self._get(posting)
        live.newest = wanted
        live.resting_until = 0
        await live.synced.answer(interaction, wanted, new=True)
        if live.message_id is None:  # the answer did not get through
            live.synced.lose()

    async def refresh(self, guild: Guild, league: League) -> None:
        """Redraws a server's live leaderboards, and forgets those whose channel is gone."""
        for live in self.of(guild.id):
            channel_id = live.posting.channel_id
            if guild.get_channel(channel_id) is None:
                live.synced.lose()
            elif has_permissions(guild, channel_id, TO_EDIT) and live.resting_until <= self._transport.clock.now():
                live.newest = await self._draw(live.posting, league)
                live.synced.touch()

    def notice_deleted(self, guild_id: int, message_ids: set[int]) -> None:
        for live in self.of(guild_id):
            if live.message_id in message_ids:
                live.synced.lose()

    def drop(self, guild_id: int) -> None:
        """Forgets a server whose data has been purged."""
        self._by_server.pop(guild_id, None)

    async def _draw(self, posting: Posting, league: League) -> Wanted:
        guild_id, now = posting.guild_id, self._transport.clock.now()
        first = await page(
            self._database, LeaderboardQuery(guild_id, posting.by, posting.period), number=0, user_id=0, now=now
        )
        self._roster.check_shown(guild_id, first.rows)
        say = Voice(self._servers.language(guild_id))
        closes_at = league.closes_at(self._servers.settings(guild_id).zone)
        shown = live_screen(say, first, await reigning(self._database, guild_id), closes_at)
        return Wanted(shown, version=0, urgency=Urgency.BACKGROUND, may_post=False)

    def _get(self, posting: Posting) -> LiveLeaderboard:
        here = self._by_server.setdefault(posting.guild_id, {})
        if posting not in here:
            here[posting] = LiveLeaderboard(posting, self._transport, self._moved)
        return here[posting]

    def _moved(self, live: LiveLeaderboard) -> None:
        """Notes that a leaderboard is on another message now, or on none."""
        here = self._by_server.setdefault(live.posting.guild_id, {})
        if live.message_id is None:
            here.pop(live.posting, None)
        else:
            here[live.posting] = live  # the old message may have been deleted while the new one was on its way
        if live.message_id != 0:  # 0 means that the id got lost, and the next edit will tell it
            self._transport.background.spawn(self._save(live), live.name)

    async def _save(self, live: LiveLeaderboard) -> None:
        try:
            await save_posting(self._database, live.posting, live.message_id)
        except StorageError as error:
            log.warning("%s is not stored as it stands: %s", live.name, error)

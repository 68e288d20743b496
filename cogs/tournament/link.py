"""Ties the running tournaments to Discord: each one's message, and its tables' threads."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from discord import Interaction, TextChannel
from msgspec import Struct

from cogs.table import threads
from cogs.table.messages import CLOSURES
from cogs.tournament import screens
from cogs.tournament.picture import Picture, draw_ending, final_placings
from cogs.transport.budget import Urgency
from cogs.transport.channel import Channel, Place
from cogs.transport.errors import FAILURES, Limited, code_of, is_passing
from cogs.transport.shards import Shards
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from data.language.narration import explain
from data.language.typed_times import week_after
from data.language.voice import Voice
from data.pictures.placings import Placing
from data.store.core.servers import Servers
from data.store.core.venues import Venue, read_venue
from data.store.games.tournaments import StoredTournaments
from engine.live.errors import StorageError
from engine.live.tournaments import LiveTournament, NoRoom, Tournaments
from engine.refusal import Refused
from engine.tournament import entry
from engine.tournament.state import Tournament

REFUSED_SECONDS = 30


class Stored(Struct):
    place: Place | None = None
    leftovers: list[Place] = []
    news: str = ""  # that it was posted for


class TournamentMessage:
    """The one message of one tournament. It stays as it ends."""

    def __init__(
        self,
        live: LiveTournament,
        kept: Stored | None,
        transport: Transport,
        store: StoredTournaments,
        get_channel: Callable[[int], object],
    ) -> None:
        self.live, self.tournament, self.name = live, live.tournament, f"tournament {live.tournament.id}"
        self._transport, self._store, self._get_channel = transport, store, get_channel
        self._pictured: list[Placing] = []
        self._picture: Picture | None = None
        self._drawing, self._picture_refused = 0, False
        self.trouble: str | None = None
        self._posted_for = kept.news if kept else ""
        channel = Channel(read_venue(live.tournament.venue).channel_id)
        self.synced = SyncedMessage(None, self, channel, transport, temporary=False, restored=kept is not None)
        if kept:
            self.synced.place, self.synced.leftovers = kept.place, kept.leftovers

    def show(self, tournament: Tournament) -> None:
        """A post that a crash kept from being noted is made again, and its nonce returns the first."""
        self.tournament = tournament
        self.synced.moving |= _news(tournament) not in ("", self._posted_for)
        if (placings := final_placings(tournament)) != self._pictured:  # at the end, and after an erasure
            self._pictured, self._picture = placings, None
            self._drawing += 1
            self._transport.background.spawn(self._draw(tournament), self.name)
        self.synced.touch()

    async def answer(self, interaction: Interaction, *, new: bool = False) -> None:
        await self.synced.answer(interaction, self._as_it_stands(), new=new)

    def wanted(self, synced: SyncedMessage[None]) -> Wanted | None:
        return None if self._drawing else self._as_it_stands()

    def moved(self, synced: SyncedMessage[None]) -> None:
        self._posted_for = _news(self.tournament) or self._posted_for
        self._transport.background.spawn(self._save(), self.name)

    def settled(self, synced: SyncedMessage[None]) -> None:
        pass

    def gives_up(self, synced: SyncedMessage[None], code: int | None, *, reacting: bool) -> bool:
        if self._picture and not self._picture_refused:
            self._picture_refused = True  # as without Attach Files, and the champion must be told all the same
            return False
        if is_gone := CLOSURES.get(code or 0) == "gone":
            self.live.change_soon(entry.cancel)
        return is_gone or bool(self.tournament.ending)

    def _as_it_stands(self) -> Wanted:
        picture = None if self._picture_refused else self._picture
        return Wanted(screens.public(self.tournament, self.trouble, picture), 0, once=True)

    async def _draw(self, tournament: Tournament) -> None:
        channel, placings = self._get_channel(self.synced.channel.id), final_placings(tournament)
        server = channel.guild.name if isinstance(channel, TextChannel) else ""
        try:
            picture = await asyncio.to_thread(draw_ending, tournament, server) if placings else None
            if placings == self._pictured:
                self._picture = picture
        finally:
            self._drawing -= 1
            self.synced.touch()

    async def _save(self) -> None:
        if self.live.tournament.id == self.tournament.id:
            with suppress(StorageError):
                stored = Stored(self.synced.place, self.synced.leftovers, self._posted_for)
                await self._store.save_messages(self.synced.channel.id, msgspec.json.encode(stored))


class TournamentLink:
    def __init__(
        self,
        transport: Transport,
        shards: Shards,
        store: StoredTournaments,
        servers: Servers,
        get_channel: Callable[[int], object],
        is_ready: Callable[[], bool],
    ) -> None:
        self._get_channel, self._is_ready = get_channel, is_ready
        self._found: set[int] = set()
        self._transport, self._shards, self._store, self._servers = transport, shards, store, servers
        self.by_channel: dict[int, TournamentMessage] = {}

    async def subscribe(self, tournaments: Tournaments) -> None:
        """Restores the stored tournaments too, after their tables."""
        tournaments.subscribers.append(self._changed)
        for tournament, notes in await self._store.load():
            self._add(tournaments.restore(tournament), msgspec.json.decode(notes, type=Stored)).show(tournament)

    def is_up(self, tournament: Tournament) -> bool:
        heard = self._is_ready() and self._shards.hears(read_venue(tournament.venue).guild_id)
        return heard and not self._transport.rest.ban.seconds_left

    async def open(self, tournament: Tournament, number: int) -> str:
        parent, say = read_venue(tournament.venue), Voice(tournament.language)
        message, trouble = self.by_channel[parent.channel_id], None
        try:
            name = say("tournament.thread", table=number)
            return str(
                self._unnoted_thread(parent, name)
                or await threads.open_thread(self._transport, parent, name, tournament.options)
            )
        except Refused as refusal:
            trouble, cause = explain(say, refusal), refusal.__cause__
            assert isinstance(cause, Exception)
            if CLOSURES.get(code_of(cause)) == "gone":
                message.live.change_soon(entry.cancel)
            raise _no_room(cause) from None
        finally:
            if message.trouble != trouble:
                message.trouble = trouble
                message.synced.touch()

    async def close(self, venue: str) -> None:
        try:
            await self._transport.rest.archive(read_venue(venue).channel_id, urgency=Urgency.BACKGROUND)
        except FAILURES as error:
            if is_passing(error):
                raise _no_room(error) from None

    def week_after(self, tournament: Tournament, now: float) -> float:
        zone = self._servers.settings(read_venue(tournament.venue).guild_id).zone
        return week_after(tournament.starts_at or now, now, zone)

    def _unnoted_thread(self, parent: Venue, name: str) -> Venue | None:
        """One that was opened just before a crash. Discord limits new threads, so it is worth finding."""
        channel = self._get_channel(parent.channel_id)
        for thread in channel.threads if isinstance(channel, TextChannel) else ():
            is_own = thread.name == name and thread.owner_id == thread.guild.me.id and not thread.last_message_id
            if is_own and thread.id not in self._found:
                self._found.add(thread.id)
                return Venue(parent.guild_id, thread.id)
        return None

    def _changed(self, live: LiveTournament) -> None:
        tournament, channel_id = live.tournament, read_venue(live.tournament.venue).channel_id
        message = self.by_channel.get(channel_id)
        if message is None or message.tournament.id != tournament.id:
            message = self._add(live, None)
        message.show(tournament)
        if tournament.stage == "closed":
            del self.by_channel[channel_id]

    def _add(self, live: LiveTournament, kept: Stored | None) -> TournamentMessage:
        message = TournamentMessage(live, kept, self._transport, self._store, self._get_channel)
        self.by_channel[message.synced.channel.id] = message
        return message


def _news(tournament: Tournament) -> str:
    """The message comes down whenever this is new, below the chat and Discord's notice of each thread."""
    if tournament.stage == "round" and all(game.number in tournament.rooms for game in tournament.playing):
        return f"round {tournament.round} in {max(tournament.rooms.values(), default='')}" * bool(tournament.playing)
    return "champion" * (tournament.ending == "finished")


def _no_room(error: Exception) -> NoRoom:
    if isinstance(error, Limited):
        return NoRoom(error.seconds)
    return NoRoom(1 if is_passing(error) else REFUSED_SECONDS)

"""The one public message of a tournament. It stays as it ends."""

import asyncio
from collections.abc import Callable

import msgspec
from discord import Interaction, TextChannel
from msgspec import Struct

from cogs.tournament import screens
from cogs.tournament.picture import Picture, draw_ending, final_placings
from cogs.tournament.pings import Audience, PingNote, Pings
from cogs.transport.channel import Channel, Place
from cogs.transport.errors import CHANNEL_GONE
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from data.pictures.placings import Placing
from data.store.core.venues import read_venue
from data.store.games.tournaments import StoredTournaments
from engine.live.errors import StorageError
from engine.live.tournaments import LiveTournament
from engine.tournament.events import Cancelled
from engine.tournament.state import Tournament

SCORES_EVERY_SECONDS = 5


class Notes(Struct):
    """What is stored with a tournament about its message."""

    place: Place | None = None
    leftovers: list[Place] = []
    news: str = ""  # The message was last posted for this.
    call: int = 0  # The pings are those of this call.
    pings: list[PingNote] = []


class TournamentMessage:
    """It is the owner of one `SyncedMessage`."""

    def __init__(
        self,
        live: LiveTournament,
        notes: Notes | None,
        transport: Transport,
        store: StoredTournaments,
        get_channel: Callable[[int], object],
        view_of: screens.ViewOf,
        audience: Audience,
    ) -> None:
        """A restored tournament has `notes`."""
        self.live = live
        self.tournament = live.tournament  # `live` moves on to next week's, and this message does not.
        self.name = f"tournament {live.tournament.id}"
        self._transport = transport
        self._store = store
        self._get_channel = get_channel
        self._view_of = view_of
        self._is_score_redraw_due = False
        self._trouble: str | None = None
        self._pictured: list[Placing] = []
        self._picture: Picture | None = None
        self._drawings_under_way = 0
        self._is_picture_refused = False
        self._posted_for = notes.news if notes else ""
        channel = Channel(read_venue(live.tournament.venue).channel_id)
        self.synced = SyncedMessage(None, self, channel, transport, temporary=False, restored=notes is not None)
        self._pings = Pings(self.tournament, channel, transport, audience, self._save_notes)
        if notes:
            self.synced.place, self.synced.leftovers = notes.place, notes.leftovers
            self._pings.call, self._pings.notes = notes.call, notes.pings

    def show(self, tournament: Tournament) -> None:
        """A post that a crash kept from being noted is made again, and its nonce returns the first."""
        has_intervened = len(tournament.interventions) > len(self.tournament.interventions)
        self.tournament = tournament
        if has_intervened or _news(tournament) not in ("", self._posted_for):
            self.synced.moving = True
        if (placings := final_placings(tournament)) != self._pictured:  # That is at the end, and after an erasure.
            self._pictured, self._picture = placings, None
            self._drawings_under_way += 1
            self._transport.background.spawn(self._draw(tournament), self.name)
        self.synced.touch()

    def show_scores_soon(self) -> None:
        """Tables move far more often than a message may be edited."""
        if not self._is_score_redraw_due:
            self._is_score_redraw_due = True
            self._transport.clock.call_later(SCORES_EVERY_SECONDS, self._show_scores)

    def show_trouble(self, words: str | None) -> None:
        """Say why a table's thread cannot be opened, or stop saying it."""
        if words != self._trouble:
            self._trouble = words
            self.synced.touch()

    async def answer(self, interaction: Interaction, *, new: bool = False) -> None:
        await self.synced.answer(interaction, self._as_it_stands(), new=new)

    # What a synced message asks of its owner.

    def wanted(self, synced: SyncedMessage[None]) -> Wanted | None:
        return None if self._drawings_under_way else self._as_it_stands()

    def moved(self, synced: SyncedMessage[None]) -> None:
        self._posted_for = _news(self.tournament) or self._posted_for
        self._transport.background.spawn(self._save_notes(), self.name)
        self._follow_with_pings()

    def settled(self, synced: SyncedMessage[None]) -> None:
        self._follow_with_pings()

    def gives_up(self, synced: SyncedMessage[None], code: int | None, *, reacting: bool) -> bool:
        if self._picture and not self._is_picture_refused:
            self._is_picture_refused = True  # The bot may lack Attach Files, and the champion must be named anyway.
            return False
        if code in CHANNEL_GONE:
            self.live.send_soon(Cancelled())
        return code in CHANNEL_GONE or bool(self.tournament.ending)

    def _follow_with_pings(self) -> None:
        """They go below the message. After an outage they wait until it is known whether the night is still on."""
        if self.synced.place and not self.live.is_resting:
            self._pings.follow(self.tournament)

    def _show_scores(self) -> None:
        self._is_score_redraw_due = False
        self.synced.touch()

    def _as_it_stands(self) -> Wanted:
        picture = None if self._is_picture_refused else self._picture
        return Wanted(screens.public(self.tournament, self._view_of, self._trouble, picture), version=0, once=True)

    async def _draw(self, tournament: Tournament) -> None:
        channel, placings = self._get_channel(self.synced.channel.id), final_placings(tournament)
        server = channel.guild.name if isinstance(channel, TextChannel) else ""
        try:
            picture = await asyncio.to_thread(draw_ending, tournament, server) if placings else None
            if placings == self._pictured:
                self._picture = picture
        finally:
            self._drawings_under_way -= 1
            self.synced.touch()

    async def _save_notes(self) -> bool:
        if self.live.tournament.id != self.tournament.id:
            return False
        notes = Notes(self.synced.place, self.synced.leftovers, self._posted_for, self._pings.call, self._pings.notes)
        try:
            await self._store.save_messages(self.synced.channel.id, msgspec.json.encode(notes))
        except StorageError:
            return False
        return True


def _news(tournament: Tournament) -> str:
    """The message comes down whenever this is new, below the chat and Discord's notice of each thread."""
    if tournament.ending:
        return "champion" if tournament.ending == "finished" else "over"
    if tournament.stage == "signup":
        return f"call {len(tournament.calls)}" if len(tournament.calls) > 1 else ""
    games = tournament.playing if tournament.stage == "round" else []
    if games and all(game.number in tournament.rooms for game in games):
        return f"round {tournament.round} in {max(tournament.rooms.values())}"
    return ""

"""Tells people of a sign-up's calls: that it has opened, that it has been moved, and that check-in has begun.

Nobody is pinged twice for one call. Who shares a message is stored before any is posted, so an attempt after a crash
has the same nonce. Discord forgets a nonce within minutes, and so a ping that has not gone out by then is given up.
"""

from collections.abc import Awaitable, Callable, Coroutine
from typing import TypeAlias

from msgspec import Struct

from cogs.tournament import signup_screens
from cogs.transport.channel import Channel, Place
from cogs.transport.synced import SyncedMessage
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted
from data.store.games.notified import MOST_AT_ONCE
from engine.table.state import mark
from engine.tournament.state import Tournament

NONCE_SECONDS = 90

Audience: TypeAlias = Callable[[Tournament], Awaitable[list[int]]]  # It says whom the last call is for.


class PingNote(Struct):
    """What is stored of one message."""

    marks: list[int]  # These stand for its people, so that an erasure has nothing to remove here.
    post_until: float  # This is 0 once it has been posted.
    place: Place | None = None


class Ping:
    """The owner of one message, which is deleted at the next call or at the start."""

    def __init__(self, pings: "Pings", number: int, note: PingNote, people: list[int]) -> None:
        self.name = f"call {pings.call} of tournament {pings.tournament.id}"
        self._pings = pings
        self._call = pings.call
        self._note = note
        self._people = tuple(people)
        self.synced = SyncedMessage(number, self, pings.channel, pings.transport, temporary=True, restored=False)
        self.synced.place = note.place

    def wanted(self, synced: SyncedMessage[int]) -> Wanted | None:
        tournament = self._pings.tournament
        if tournament.stage != "signup" or len(tournament.calls) != self._call or not self._people:
            return None
        may_post = self._pings.transport.clock.now() < self._note.post_until
        return Wanted(signup_screens.ping(tournament, self._people), version=0, may_post=may_post, once=True)

    def moved(self, synced: SyncedMessage[int]) -> None:
        self._note.place, self._note.post_until = synced.place, 0
        self._pings.transport.background.spawn(self._pings.save(), self.name)

    def settled(self, synced: SyncedMessage[int]) -> None:
        pass

    def gives_up(self, synced: SyncedMessage[int], code: int | None, *, reacting: bool) -> bool:
        return True


class Pings:
    def __init__(
        self,
        tournament: Tournament,
        channel: Channel,
        transport: Transport,
        audience: Audience,
        save: Callable[[], Coroutine[None, None, bool]],
    ) -> None:
        """`save` stores `call` and `notes`, and returns whether it could."""
        self.tournament = tournament
        self.channel = channel
        self.transport = transport
        self.save = save
        self.call = 0  # The notes are for this call, counting from 1.
        self.notes: list[PingNote] = []
        self._audience = audience
        self._messages: list[Ping] = []
        self._call_begun = 0  # by this process

    def follow(self, tournament: Tournament) -> None:
        self.tournament = tournament
        for message in self._messages:
            message.synced.touch()
        if len(tournament.calls) > self._call_begun:
            self._call_begun = len(tournament.calls)
            self.transport.background.spawn(self._begin(tournament), f"a call of tournament {tournament.id}")

    async def _begin(self, tournament: Tournament) -> None:
        call = len(tournament.calls)
        people = {mark(tournament.id, user_id): user_id for user_id in await self._audience(tournament)}
        if call > self.call:
            for number, note in enumerate([] if self._messages else self.notes):
                Ping(self, number, note, people=[]).synced.touch()  # This deletes what an earlier process has left.
            marks, post_until = list(people), self.transport.clock.now() + NONCE_SECONDS
            self.call = call
            self.notes = [
                PingNote(marks[at : at + MOST_AT_ONCE], post_until) for at in range(0, len(marks), MOST_AT_ONCE)
            ]
            if not await self.save():
                return
        if call == self.call:
            self._messages = [
                Ping(self, number, note, [people[each] for each in note.marks if each in people])
                for number, note in enumerate(self.notes)
            ]
            self.follow(self.tournament)

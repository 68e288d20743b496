"""The wrapper around anything that runs: its lock, its commits, its timer and its subscriber."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from math import inf
from typing import Any, Generic, TypeVar

from engine.live.clock import Timer
from engine.live.errors import StorageError
from engine.live.services import Services
from engine.refusal import Refused
from engine.time_events import Outage, TimePassed

log = logging.getLogger(__name__)

State = TypeVar("State")
Event = TypeVar("Event")

SHORT_GAP_SECONDS = 5  # A shorter gap in the connection is no outage, since Discord replays what was missed.
RETRY_SECONDS = 10  # after a commit has failed


class Live(ABC, Generic[State, Event]):
    """Takes events one at a time, in order of arrival. A change is stored first, and only then is it seen.

    While it is offline, and after a commit has failed, its timer is off. Before its next event it is then told of
    the outage, so that the rules can make up for it.
    """

    def __init__(
        self,
        name: str,
        state: State,
        services: Services,
        save: Callable[[State, State], Awaitable[State]],
        subscriber: Callable[[Any, State], None],
    ) -> None:
        """`save` commits a change and returns the state as stored. `subscriber` gets this and the state before."""
        self.name = name
        self.state = state
        self.services = services
        self._save = save
        self._subscriber = subscriber
        self._lock = asyncio.Lock()
        self._timer: Timer | None = None
        self._offline_since: float | None = None
        self._outage: Outage | None = None  # The rules have yet to hear of this.

    @abstractmethod
    def _step(self, event: Event | TimePassed | Outage, now: float) -> State:
        """The state after an event: the same object if nothing changes. Raises `Refused`."""

    @abstractmethod
    def _due_at(self) -> float:
        """When time next changes something, or infinity."""

    @property
    def is_online(self) -> bool:
        return self._offline_since is None

    @property
    def is_resting(self) -> bool:
        """Whether its timer is off."""
        return self._outage is not None or not self.is_online

    async def send(self, event: Event | TimePassed) -> None:
        """Returns once the event has taken effect. Raises `Refused` or `StorageError`, and then it has not."""
        async with self.held():
            await self._apply(event)

    def send_soon(self, event: Event | TimePassed) -> None:
        """For an event that nobody is waiting on, or would hear the refusal of."""
        self.services.background.spawn(self._send_unattended(event), self.name)

    @asynccontextmanager
    async def held(self) -> AsyncIterator[State]:
        """The state, with every other event kept waiting. Nothing in here may wait for the network."""
        async with self._lock:
            self._note_long_gap()
            while self._outage:
                await self._make_up_for(self._outage)
            yield self.state

    def show(self, state: State) -> None:
        """Make this the state as it stands, set the timer for it, and tell the subscriber."""
        before, self.state = self.state, state
        self._schedule()
        self._subscriber(self, before)

    def go_offline(self) -> None:
        """Its people cannot be heard from now on."""
        if self.is_online:
            self._offline_since = self.services.clock.now()
            self._schedule()

    def go_online(self) -> None:
        """After an outage it goes on resting until its next event."""
        self._note_long_gap()
        self._offline_since = None
        self._schedule()

    def note_outage(self, began_at: float, clock_jump: float = 0) -> None:
        """It rests until its next event. Outages that follow each other count as one."""
        earlier = self._outage or Outage(began_at)
        self._outage = Outage(earlier.began_at, earlier.clock_jump + clock_jump)
        self._schedule()

    def note_clock_set(self, jump: float) -> None:
        """The bot's clock has just been set forward by so many seconds."""
        if self._offline_since is None:
            self.note_outage(self.services.clock.now() - jump, jump)
        else:
            self.note_outage(self._offline_since, jump)
            self._offline_since += jump

    def _note_long_gap(self) -> None:
        now = self.services.clock.now()
        if self._offline_since is not None and now - self._offline_since > SHORT_GAP_SECONDS:
            self.note_outage(self._offline_since)
            self._offline_since = now

    async def _make_up_for(self, outage: Outage) -> None:
        """If the clock is set during the commit, that is left over as the next outage."""
        made_up_at = self.services.clock.now()
        await self._apply(outage)
        latest, self._outage = self._outage, None
        if latest and latest is not outage:
            self._outage = Outage(made_up_at, latest.clock_jump - outage.clock_jump)
        self.show(self.state)

    async def _apply(self, event: Event | TimePassed | Outage) -> None:
        after = self._step(event, self.services.clock.now())
        if after is not self.state:
            await self._commit(after)
        elif isinstance(event, TimePassed):
            self._schedule()  # A timer can ring a little early.

    async def _commit(self, after: State) -> None:
        try:
            stored = await self._save(self.state, after)
        except StorageError:
            self._rest_and_retry()
            raise
        self.show(stored)

    async def _send_unattended(self, event: Event | TimePassed) -> None:
        try:
            with suppress(Refused):
                await self.send(event)
        except StorageError as error:
            log.error("%s is paused: %s", self.name, error)
            if not isinstance(event, TimePassed):  # Nobody would send it again.
                self.services.clock.call_later(RETRY_SECONDS, lambda: self.send_soon(event))
        except Exception:
            self._rest_and_retry()
            raise

    def _rest_and_retry(self) -> None:
        """Nobody can play while changes fail, so that is an outage too."""
        self.note_outage(self.services.clock.now())
        self._set_timer(RETRY_SECONDS)

    def _schedule(self) -> None:
        due_at = inf if self.is_resting else self._due_at()
        self._set_timer(max(due_at - self.services.clock.now(), 0) + 0.001)

    def _set_timer(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if seconds < inf:
            self._timer = self.services.clock.call_later(seconds, lambda: self.send_soon(TimePassed()))

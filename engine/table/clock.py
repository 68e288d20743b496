"""A table's clock. It times one wait at a time, and knows nothing of what the wait is for."""

from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.options import LONGEST_TURN_SECONDS


class Running(Struct, frozen=True, tag=True):
    ends_at: float


class Standing(Struct, frozen=True, tag=True):
    """Whoever must act cannot know it yet, or cannot be heard."""

    since: float
    seconds_left: float


class Paused(Struct, frozen=True, tag=True):
    """Nothing can be played until everyone is back."""

    lapses_at: float


ClockState: TypeAlias = Running | Standing | Paused


class Clock(Struct, frozen=True):
    wait: int  # This counts up whenever the table starts to wait for something else.
    began_at: float
    length: float  # The wait lasts this many seconds if the clock never stands still.
    state: ClockState

    @property
    def deadline(self) -> float | None:
        return self.state.ends_at if isinstance(self.state, Running) else None

    @property
    def is_standing(self) -> bool:
        return isinstance(self.state, Standing)

    @property
    def is_paused(self) -> bool:
        return isinstance(self.state, Paused)

    @property
    def latest_end(self) -> float:
        """When the wait is over, however long the clock has stood still."""
        return self.began_at + max(self.length, LONGEST_TURN_SECONDS)

    def seconds_left(self, now: float) -> float:
        match self.state:
            case Running(ends_at):
                return ends_at - now
            case Standing(_, seconds_left):
                return seconds_left
            case Paused():
                return self.length

    def stand_still(self, now: float) -> "Clock":
        if not isinstance(self.state, Running):
            return self
        return replace(self, state=Standing(now, self.seconds_left(now)))

    def run_again(self, now: float) -> "Clock":
        if not isinstance(self.state, Standing):
            return self
        running = replace(self, state=Running(now + self.state.seconds_left))
        return running.give_back(now - self.state.since, now)

    def give_back(self, seconds_stood: float, now: float) -> "Clock":
        """People need time to notice that a clock runs again, so they get as long as it stood, up to a whole wait."""
        if not isinstance(self.state, Running):
            return self
        ends_at = min(self.state.ends_at + seconds_stood, now + self.length, self.latest_end)
        return replace(self, state=Running(ends_at))

    def postponed(self, seconds: float) -> "Clock":
        """The same clock, as if all of this wait had happened so much later."""
        state: ClockState
        match self.state:
            case Running(ends_at):
                state = Running(ends_at + seconds)
            case Standing(since, seconds_left):
                state = Standing(since + seconds, seconds_left)
            case Paused(lapses_at):
                state = Paused(lapses_at + seconds)
        return replace(self, began_at=self.began_at + seconds, state=state)


def running_clock(wait: int, now: float, seconds: float) -> Clock:
    return Clock(wait, now, seconds, Running(now + seconds))

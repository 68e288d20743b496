"""The phases of a table. Each carries the data that exists only while it lasts."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from engine.cards import Cards
from engine.combinations import Kind
from engine.deal import Deal
from engine.ladder import LevelRecord
from engine.results import RatingChange, Tally, Unrated
from engine.table.seat import Person

# A phase's name, which is how a view refers to it.
Stage: TypeAlias = Literal["lobby", "play", "call", "countdown", "race", "alone", "break", "result", "closed"]
Closure: TypeAlias = Literal[
    "finished",  # The match had a result, and no rematch followed.
    "idle",  # A lobby was never started, or a solo game was left waiting.
    "lapsed",  # A paused match waited in vain.
    "deserted",  # The last person has left.
    "stopped",
    "put_out",  # Someone was put out, and too few are left.
    "gone",  # The channel no longer exists.
    "view_channel",  # The bot has lost this permission.
    "send_messages",  # The bot has lost this permission.
]


class Racer(Struct, frozen=True):
    """How one seat did in a Grabac that everyone raced alone."""

    points: int
    grabs: int  # This many of their finds scored, since nobody was faster to the cards.
    finds: int
    first_find: float | None  # in seconds from the reveal


class RaceResult(Struct, frozen=True):
    deal_number: int
    racers: tuple[Racer, ...]  # by seat


class Match(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All of a match so far, hidden cards included."""

    deal: Deal
    deal_number: int
    lot: int  # This seeds all that chance decides after the shuffle.
    banked: tuple[int, ...]  # by seat, the points of the finished deals
    made: tuple[tuple[Kind, ...], ...]  # by seat, the combinations of the finished deals
    unattended: tuple[int, ...] = ()  # These of the deal's actions were made for a person, and not by them.
    hinted: bool = False  # Its one person has been given a hint.
    raced_alone: RaceResult | None = None  # the latest Grabac that everyone raced alone

    @property
    def points(self) -> tuple[int, ...]:
        """As they stand, by seat."""
        if self.deal.phase == "over":
            return self.banked
        return tuple([banked + score for banked, score in zip(self.banked, self.deal.scores, strict=True)])


class RunWaiting(Struct, frozen=True, tag=True):
    """The racer's clock stands still until they see the cards."""

    elapsed: float = 0


class RunUnderWay(Struct, frozen=True, tag=True):
    began_at: float


class RunOver(Struct, frozen=True, tag=True):
    pass


class Run(Struct, frozen=True):
    """One person's race alone. It has a clock of its own, which reads 0 at the reveal."""

    state: RunWaiting | RunUnderWay | RunOver
    grabs: tuple[tuple[float, Cards], ...] = ()  # each with the seconds elapsed on that clock

    @property
    def is_over(self) -> bool:
        return isinstance(self.state, RunOver)


class Earned(Struct, frozen=True, omit_defaults=True):
    """What a match has come to. The store works this out, in the commit that ends the match."""

    ratings: tuple[RatingChange, ...] = ()
    ladder: LevelRecord | None = None  # of a person who has played against computers alone
    tally: Tally = Tally()
    unrated: tuple[Unrated, ...] = ()


class _Phase(Struct, frozen=True, tag=True, omit_defaults=True):
    stage: ClassVar[Stage]


class Lobby(_Phase, frozen=True):
    """People sit down. For a rematch it knows whom to expect."""

    stage = "lobby"
    last_players: tuple[Person, ...] = ()
    tally: Tally = Tally()


class InMatch(_Phase, frozen=True):
    """The base of the phases in which a match is being played."""

    match: Match


class Turns(InMatch, frozen=True):
    """Turns, Odžačar and remont."""

    stage = "play"
    attended: bool = False  # The player on turn has pressed something during this turn, so it cannot be a miss.
    suspended: float | None = None  # During an Odžačar, this many seconds are left of the turn.


class Call(InMatch, frozen=True):
    """Grabac waits for everyone to be ready."""

    stage = "call"
    ready: dict[int, float] = {}  # by seat, when they said so


class Countdown(InMatch, frozen=True):
    stage = "countdown"


class Race(InMatch, frozen=True):
    stage = "race"


class RaceAlone(InMatch, frozen=True):
    """In place of a countdown and a race, each person races in their own time."""

    stage = "alone"
    runs: dict[int, Run]  # by seat


class Break(InMatch, frozen=True):
    """The pause between two deals."""

    stage = "break"


class Result(_Phase, frozen=True):
    stage = "result"
    match: Match
    earned: Earned = Earned()


class Closed(_Phase, frozen=True):
    stage = "closed"
    reason: Closure
    match: Match | None = None
    earned: Earned = Earned()
    by: Person | None = None  # the moderator who stopped it


Phase: TypeAlias = Lobby | Turns | Call | Countdown | Race | RaceAlone | Break | Result | Closed

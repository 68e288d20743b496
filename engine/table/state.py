"""The state of a table."""

from collections.abc import Callable
from hashlib import blake2s
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import Cards
from engine.combinations import Kind
from engine.deal import Deal
from engine.ladder import LevelRecord
from engine.options import CLOCK_OFF, ONE_DEAL_EACH, Language, Options
from engine.refusal import Refused
from engine.results import MatchResult, RatingChange
from engine.rules import Level

Stage: TypeAlias = Literal[
    "lobby",
    "play",  # turns, Odžačar and remont
    "call",  # Grabac waits for everyone to be ready
    "laying",  # ... then for its reactions to be added
    "countdown",
    "reveal",  # the cards are on their way to the channel, so no clock runs
    "race",
    "alone",  # in place of the four above: each person races in their own time
    "break",  # between two deals
    "result",
    "closed",
]
Presence: TypeAlias = Literal[
    "here",
    "away",  # timed out, so the computer plays the seat until they are back
    "gone",  # still away, two minutes after a ping about it
    "resigned",  # for good, if the match is rated
]
Closure: TypeAlias = (
    Literal["finished", "idle", "deserted", "stopped", "deadline"] | str
)  # or a reason that the venue gives

BEFORE_RACE: tuple[Stage, ...] = ("call", "laying", "countdown")
RACING: tuple[Stage, ...] = ("reveal", "race")
RUNNING: tuple[Stage, ...] = ("play", *BEFORE_RACE, *RACING, "alone", "break")
BRISK_BELOW_SECONDS = 5 * 60
TIMEOUTS_UNTIL_AWAY = 3
MOST_SOLO_RIVALS = 5  # with more, Grabac would not fit one message


class Player(Struct, frozen=True, omit_defaults=True):
    id: int  # negative for a computer, and for a person who has been erased
    name: str
    level: Level | None = None  # of an added computer
    presence: Presence = "here"
    absence: int = 0  # 1 for the first of the absent to have gone, and so on
    warned_at: float | None = None  # when they were pinged about being away
    untold: bool = False  # lost the seat over a turn that they may not have known of, so they get a day to return
    timeouts: int = 0  # since their last move
    deserted: bool = False  # others have played on without them, so they did not all drift off together
    turns: int = 0
    covered: int = 0  # turns that the computer played for this person
    vote: int = 0  # their turns until their vote to stop lapses
    ready_at: float | None = None  # for Grabac
    unseen: bool = False  # was seated by a tournament, and has yet to make a move
    moderator: bool = False  # could put a rival out of the server
    unrated: bool = False  # was put out by a moderator who is playing, or is that moderator

    @property
    def present(self) -> bool:
        return self.level is None and self.presence == "here"

    @property
    def absent(self) -> bool:
        return self.presence != "here"

    @property
    def no_show(self) -> bool:
        return self.unseen and self.absent

    @property
    def counts(self) -> bool:
        """Whether the match goes into this seat's results."""
        return not (self.unrated or self.no_show)

    @property
    def resigned(self) -> bool:
        return self.presence == "resigned"


class Run(Struct, frozen=True, omit_defaults=True):
    """One person's race alone. It has a clock of its own, which reads 0 at the reveal."""

    limit: float  # the reading at which it ends
    zero_at: float | None = None  # None while that clock stands still
    clocked: float = 0  # the last reading that was stored, from which it goes on after an outage
    grabs: tuple[tuple[float, Cards], ...] = ()
    over: bool = False


class RaceResult(Struct, frozen=True):
    deal_number: int
    points: tuple[int, ...]  # by seat


class Fixture(Struct, frozen=True):
    """Which game of a tournament a table is."""

    venue: str  # the tournament's
    round: int
    number: int
    final: bool


class Public(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that anyone may know of a table. Views copy these fields and no others."""

    id: str
    venue: str  # where it is, in its opener's own terms
    host: int
    language: Language
    options: Options
    players: tuple[Player, ...]  # by seat
    waiting: tuple[Player, ...] = ()  # for the next match
    stage: Stage = "lobby"
    match: int = 0
    deal_number: int = 0
    banked: tuple[int, ...] = ()  # by seat, the points of the match's finished deals
    made: tuple[tuple[Kind, ...], ...] = ()  # by seat, the combinations of those deals
    wait: int = 0  # counts up whenever the table starts waiting for something else
    since: float = 0
    deadline: float | None = None
    waited: float = 0  # how much of the wait is known to have passed
    extra: float = 0  # what the deadline was put off by, for a hand that was slow to arrive
    paused: float | None = None  # what is left of the turn, during an Odžačar
    reactions_refused: bool = False
    call_unseen: bool = False  # this deal's call to Grabac could not be shown in time, so it is a slow table's
    raced_alone: RaceResult | None = None  # the latest Grabac that was raced so
    outcome: MatchResult | None = None
    ratings: tuple[RatingChange, ...] = ()
    ladder: LevelRecord | None = None  # of the one person here, with the match that has just ended
    closure: Closure | None = None
    fixture: Fixture | None = None
    removed: tuple[int, ...] = ()  # the `mark` of each person who may not sit down here again

    @property
    def match_id(self) -> str:
        return f"{self.id}-{self.match}"

    @property
    def deals(self) -> int:
        return len(self.players) if self.options.deals == ONE_DEAL_EACH else self.options.deals

    @property
    def people(self) -> set[int]:
        return {player.id for player in self.players + self.waiting if player.id > 0}

    @property
    def rated(self) -> bool:
        return all(player.level is None for player in self.players)

    @property
    def at_stake(self) -> bool:
        """Whether leaving is resigning."""
        return self.stage in RUNNING and self.rated

    @property
    def against_computers(self) -> bool:
        return self.stage != "lobby" and [player.level for player in self.players].count(None) == 1

    @property
    def solo(self) -> bool:
        return self.against_computers and len(self.players) <= 1 + MOST_SOLO_RIVALS

    @property
    def is_opening(self) -> bool:
        """Whether anyone here has yet to have their first turn of the match."""
        return any(player.present and not (player.turns or player.timeouts) for player in self.players)

    @property
    def turn_seconds(self) -> int:
        return CLOCK_OFF if self.solo else self.options.turn_seconds

    @property
    def brisk(self) -> bool:
        return is_brisk(self.options) and not (self.solo or self.call_unseen)

    @property
    def may_race_alone(self) -> bool:
        people = self.seats(lambda player: player.level is None and not player.resigned)
        return self.stage == "alone" or (self.stage == "call" and not self.brisk and len(people) > 1)

    @property
    def stop_votes(self) -> tuple[int, ...]:
        return tuple([seat for seat, player in enumerate(self.players) if player.vote])

    @property
    def votes_to_stop(self) -> int:
        if self.rated:
            return len(self.seats(lambda player: player.presence in ("here", "away")))
        return len(self.seats(lambda player: player.present)) // 2 + 1

    def has_removed(self, user_id: int) -> bool:
        return mark(self.id, user_id) in self.removed

    def seats(self, where: Callable[[Player], bool]) -> tuple[int, ...]:
        return tuple([seat for seat, player in enumerate(self.players) if where(player)])

    def seat_of(self, user_id: int) -> int | None:
        for seat, player in enumerate(self.players):
            if player.id == user_id:
                return seat
        return None

    def seated(self, user_id: int) -> int:
        """The seat of someone who is playing here."""
        seat = self.seat_of(user_id)
        if seat is None:
            waits = any(player.id == user_id for player in self.waiting)
            raise Refused("next_match" if waits else "not_seated")
        if self.players[seat].resigned:
            raise Refused("you_resigned" if self.rated else "you_left")
        return seat

    def require_lobby_host(self, user_id: int, *, moderator: bool = False) -> None:
        if self.stage != "lobby":
            raise Refused("already_started")
        if user_id != self.host and not moderator:
            raise Refused("host_only", host=self.players[self.seated(self.host)].name)


class Table(Public, frozen=True, kw_only=True):
    deal: Deal | None = None
    lot: int = 0  # the seed of all that chance decides in this deal's Grabac
    runs: dict[int, Run] = {}  # by seat
    unattended: tuple[int, ...] = ()  # the deal's actions that the clock or the computer made for a person

    @property
    def awaited(self) -> tuple[int, ...]:
        if self.stage == "play" and self.deal:
            return self.deal.awaited
        if self.may_race_alone:
            present = self.seats(lambda player: player.present)
            return tuple(seat for seat in present if not (seat in self.runs and self.runs[seat].over))
        return self.seats(lambda player: player.present and player.ready_at is None) if self.stage == "call" else ()


def mark(key: str, user_id: int) -> int:
    """Stands for a person at one table or tournament. Unlike their id, it may outlive their erasure."""
    return int.from_bytes(blake2s(str(user_id).encode(), digest_size=7, key=key.encode()).digest())


def is_brisk(options: Options) -> bool:
    """Whether the players are expected to be watching, as opposed to dropping by for their turns."""
    return 0 < options.turn_seconds < BRISK_BELOW_SECONDS


def with_player(table: Table, seat: int, **changes: object) -> Table:
    players = list(table.players)
    players[seat] = replace(players[seat], **changes)
    return replace(table, players=tuple(players))


def with_players(table: Table, where: Callable[[Player], bool], **changes: object) -> Table:
    if not any(map(where, table.players)):
        return table
    return replace(table, players=tuple(replace(p, **changes) if where(p) else p for p in table.players))


def with_run(table: Table, seat: int, **changes: object) -> Table:
    return replace(table, runs=table.runs | {seat: replace(table.runs[seat], **changes)})

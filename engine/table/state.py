"""The state of a table."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.combinations import Kind
from engine.deal import Deal
from engine.options import ONE_DEAL_EACH, Language, Options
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
    "break",  # between two deals
    "result",
    "closed",
]
Closure: TypeAlias = Literal["finished", "idle", "deserted", "stopped", "gone", "view_channel", "send_messages"]

BEFORE_RACE: tuple[Stage, ...] = ("call", "laying", "countdown")
RACING: tuple[Stage, ...] = ("reveal", "race")
RUNNING: tuple[Stage, ...] = ("play", *BEFORE_RACE, *RACING, "break")


class Player(Struct, frozen=True, omit_defaults=True):
    id: int  # negative for a computer, and for a person who has been erased
    name: str
    level: Level | None = None  # of an added computer
    timeouts: int = 0  # in a row
    away: bool = False  # the computer plays this person's seat
    left: bool = False  # away by their own choice
    missing_since: float | None = None  # the first of their timeouts in a row
    turns: int = 0
    covered: int = 0  # turns that the computer played for this person

    @property
    def present(self) -> bool:
        return self.level is None and not self.away


class Public(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that anyone may know of a table. Views copy these fields and no others."""

    id: str
    guild_id: int
    channel_id: int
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
    paused: float | None = None  # what is left of the turn, during an Odžačar
    active_at: float = 0  # what the wait of a table with no clock runs from
    played_at: float = 0  # when a person last did something
    ready: frozenset[int] = frozenset()  # seats
    stop_votes: frozenset[int] = frozenset()  # seats
    reactions_refused: bool = False
    outcome: MatchResult | None = None
    ratings: tuple[RatingChange, ...] = ()
    closure: Closure | None = None

    @property
    def match_id(self) -> str:
        return f"{self.id}-{self.match}"

    @property
    def deals(self) -> int:
        return len(self.players) if self.options.deals == ONE_DEAL_EACH else self.options.deals

    @property
    def votes_to_stop(self) -> int:
        return sum(player.present for player in self.players) // 2 + 1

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
        if self.players[seat].left:
            raise Refused("you_left")
        return seat

    def require_host(self, user_id: int) -> None:
        if user_id != self.host:
            raise Refused("host_only", host=self.players[self.seated(self.host)].name)


class Table(Public, frozen=True, kw_only=True):
    deal: Deal | None = None

    @property
    def awaited(self) -> tuple[int, ...]:
        if self.stage == "call":
            return tuple(s for s, player in enumerate(self.players) if player.present and s not in self.ready)
        return self.deal.awaited if self.deal and self.stage == "play" else ()


def with_player(table: Table, seat: int, **changes: object) -> Table:
    players = list(table.players)
    players[seat] = replace(players[seat], **changes)
    return replace(table, players=tuple(players))

"""One person's try at a puzzle, from its first reveal to its end."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import HAND_SIZE, Cards
from engine.combinations import best_in, kind_of
from engine.play import require_among, require_distinct
from engine.puzzle.days import Day, closes_at
from engine.puzzle.solving import ACE_RULE, GROUPS
from engine.refusal import Refused

Fate: TypeAlias = Literal["kept", "undone", "wrong"]  # what has become of a grab
Ending: TypeAlias = Literal["solved", "given_up", "out_of_grabs", "expired"]

MOST_GRABS = 99


class Grab(Struct, frozen=True, array_like=True):
    cards: Cards
    fate: Fate


class Attempt(Struct, frozen=True):
    day: Day
    layout: Cards
    started_at: float
    practice: bool = False
    grabs: tuple[Grab, ...] = ()
    ending: Ending | None = None
    seconds: int = 0  # from the reveal to the solution

    @property
    def cleared(self) -> tuple[Cards, ...]:
        return tuple(grab.cards for grab in self.grabs if grab.fate == "kept")

    @property
    def pool(self) -> Cards:
        return tuple(card for card in self.layout if not any(card in four for four in self.cleared))

    @property
    def is_stuck(self) -> bool:
        return bool(self.pool) and best_in(self.pool, ACE_RULE) is None

    @property
    def stamp(self) -> int:
        """A number that grows with every grab and undo, so a tap that carries it can count only once."""
        return len(self.grabs) + sum(grab.fate == "undone" for grab in self.grabs)


def as_of(attempt: Attempt, now: float) -> Attempt:
    """The attempt as it stands at this time: one that is still open expires when its date is over."""
    is_overdue = not (attempt.ending or attempt.practice) and now >= closes_at(attempt.day)
    return replace(attempt, ending="expired") if is_overdue else attempt


def grab(attempt: Attempt, cards: Cards, now: float) -> Attempt:
    """A wrong four stays in the pool, and counts as a try like any other grab."""
    _require_open(attempt, now)
    require_distinct(cards, HAND_SIZE, "puzzle_needs_four")
    require_among(cards, attempt.pool, "not_in_puzzle")
    after = replace(attempt, grabs=(*attempt.grabs, Grab(cards, "kept" if kind_of(cards, ACE_RULE) else "wrong")))
    if len(after.cleared) == GROUPS:
        return replace(after, ending="solved", seconds=max(0, round(now - attempt.started_at)))
    return replace(after, ending="out_of_grabs") if len(after.grabs) >= MOST_GRABS else after


def undo(attempt: Attempt, now: float) -> Attempt:
    """The latest combination goes back into the pool. Its grab still counts."""
    _require_open(attempt, now)
    if not attempt.cleared:
        raise Refused("nothing_to_undo")
    latest = Grab(attempt.cleared[-1], "kept")
    grabs = tuple(replace(each, fate="undone") if each == latest else each for each in attempt.grabs)
    return replace(attempt, grabs=grabs)


def give_up(attempt: Attempt, now: float) -> Attempt:
    _require_open(attempt, now)
    return replace(attempt, ending="given_up")


def _require_open(attempt: Attempt, now: float) -> None:
    if as_of(attempt, now).ending:
        raise Refused("puzzle_over")

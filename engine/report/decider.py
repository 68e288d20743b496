"""What decided a finished deal, between its winner and one other seat."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Literal, TypeAlias

from msgspec import Struct

from engine.cards import HAND_SIZE, Cards, in_order
from engine.combinations import POINTS, Kind, best_in, kind_of
from engine.deal import Deal
from engine.events import Declared, Event, Fumbled, Grabbed
from engine.report.verdicts import Verdict

Cause: TypeAlias = Literal[
    "wrong_grab",  # The other seat dropped out of a Grabac in which it could have won.
    "tie",
    "grabac",  # The winner was not ahead before Grabac.
    "missed_points",  # The other seat passed up as many points as it lost by.
    "grabs_left",  # The other seat would have won with the winner's grabs.
    "turns",  # The winner was ahead before Grabac, and stayed so.
]


class Decider(Struct, frozen=True):
    """Each pair of points has the winner's first. In a tie, either seat may be called the winner."""

    cause: Cause
    winner: int
    other: int
    before: tuple[int, int]  # before Grabac, or at the wrong grab
    final: tuple[int, int]
    missed: int = 0

    def was_behind(self, seat: int) -> bool:
        """Whether the seat went into Grabac behind the winner, and did not win."""
        return seat == self.other and self.before[0] > self.before[1]


class MissedGrab(Struct, frozen=True):
    """A combination that lay in the pool while a seat was in the race."""

    cards: Cards
    kind: Kind
    taker: int | None  # None if it was left in the pool


def missed_grab(deal: Deal, seat: int) -> MissedGrab | None:
    """The best that the seat let go in a finished deal, by preference to its winner. None if the seat won alone."""
    rivals_points = [score for each, score in enumerate(deal.scores) if each != seat]
    if deal.scores[seat] > max(rivals_points):
        return None
    while_racing = takewhile(lambda event: not (isinstance(event, Fumbled) and event.seat == seat), deal.events)
    if lost := [event for event in while_racing if isinstance(event, Grabbed) and event.seat != seat]:
        best = max(lost, key=lambda grab: (POINTS[grab.kind], deal.scores[grab.seat]))
        return MissedGrab(in_order(best.cards), best.kind, best.seat)
    left = best_in(deal.pool, deal.rules.ace)
    if left is None or seat in deal.out:
        return None
    kind = kind_of(left, deal.rules.ace)
    assert kind
    return MissedGrab(left, kind, None)


def decider(deal: Deal, seat: int | None, corrections: Iterable[Verdict] = ()) -> Decider:
    """The other seat is `seat`, whose moves the corrections are of. If it won alone or is None, it is the runner-up."""
    ranked = sorted(range(deal.seats), key=lambda each: (-deal.scores[each], each == seat))
    winner = ranked[0]
    other = ranked[1] if seat is None or seat == winner else seat
    final = deal.scores[winner], deal.scores[other]

    def points_in(events: Sequence[Event]) -> tuple[int, int]:
        return _points(events, winner), _points(events, other)

    for index, event in enumerate(deal.events):
        if isinstance(event, Fumbled) and event.seat == other:
            then = points_in(deal.events[:index])
            taken_later = sum(_points(deal.events[index:], each) for each in range(deal.seats))
            if then[1] + taken_later > then[0]:
                return Decider("wrong_grab", winner, other, then, final)
    before = points_in([event for event in deal.events if not isinstance(event, Grabbed)])
    missed = _points_lost(deal, corrections) if other == seat else 0
    cause: Cause = "turns"
    if final[0] == final[1]:
        cause = "tie"
    elif before[0] <= before[1]:
        cause = "grabac"
    elif missed >= final[0] - final[1]:
        cause = "missed_points"
    elif other == seat and final[1] + final[0] - before[0] > before[0]:
        cause = "grabs_left"
    return Decider(cause, winner, other, before, final, missed)


def _points(events: Sequence[Event], seat: int) -> int:
    return sum(POINTS[event.kind] for event in events if isinstance(event, Declared | Grabbed) and event.seat == seat)


def _points_lost(deal: Deal, corrections: Iterable[Verdict]) -> int:
    """The sure points passed up before Grabac. The same three cards count once, and not at all if they scored later."""
    lost = 0
    counted: list[set[str]] = []
    for verdict in corrections:
        seat, cards = verdict.move.seat, set(verdict.reason.why.cards)
        declared = [set(event.cards) for event in deal.events if isinstance(event, Declared) and event.seat == seat]
        is_new = all(len(cards & each) < HAND_SIZE - 1 for each in (*declared, *counted))
        if verdict.passed_up and verdict.grade != "wrong_grab" and is_new:
            lost += verdict.passed_up
            counted.append(cards)
    return lost

"""The coach: it corrects a move only where the search finds a better one and there is a reason to give.

It sees a seat's view and nothing more, and the same view always gets the same answer.
"""

from functools import cached_property
from random import Random
from typing import NamedTuple

from engine.actions import Dalje, Move, Odzacar, Remont
from engine.computer.advice import MATTERS, Comparison, Hint, Reason
from engine.computer.hard import allowed_plans, legal_plans
from engine.computer.plain import normal
from engine.computer.search import Search
from engine.computer.tables import Array
from engine.view import View

# The best of several moves owes some of its lead to luck, which fresh worlds do not repeat.
SURVEY = range(128)
CONFIRMATION = range(128, 1024)
NOISE = 3  # A gap between two moves counts only beyond this many standard errors.


class Chances(NamedTuple):
    """The chance to win after a move, and after another. The two are equal if their gap may be noise."""

    own: float
    other: float

    @property
    def loss(self) -> float:
        return self.other - self.own


class Coach:
    """For a seat that is awaited, before Grabac."""

    def __init__(self, view: View, seat: int) -> None:
        self._view = view
        self._seat = seat
        self.comparison = Comparison(view, seat)

    @cached_property
    def obvious(self) -> Move:
        """What the normal player would do, short of calling Odžačar."""
        move = normal(self._view, self._seat, Random(0))  # The fixed seed gives the same view the same answer.
        assert move
        return Dalje(self._seat) if isinstance(move, Odzacar) else self.as_searched(move)

    def as_searched(self, move: Move) -> Move:
        """The same move, but a remont names its cards in the order of the centre."""
        if isinstance(move, Remont):
            return Remont(move.seat, tuple(card for card in self._view.centre if card in move.cards))
        return move

    def correction(self, move: Move) -> tuple[Reason, Chances] | None:
        """A move that is clearly better, or that takes sure points which this one passes up for too little."""
        points = self.comparison.points
        others = [other for other in (*allowed_plans(self._view, self._seat).values(), self.obvious) if other]
        reasons = {other: reason for other in others if (reason := self.comparison.reason(other, move))}
        if not reasons:
            return None
        most = max(map(points, reasons))
        passes_up_points = most > points(move)
        if passes_up_points:
            reasons = {other: reason for other, reason in reasons.items() if points(other) == most}
        survey = self._weigh([*reasons, move], SURVEY)
        best = max(reasons, key=lambda other: survey[other].mean())
        if not passes_up_points and survey[best].mean() <= survey[move].mean():
            return None
        chances = self.chances(move, best)
        least_loss = -MATTERS if passes_up_points else 0
        return (reasons[best], chances) if chances.loss > least_loss else None

    def hint(self) -> Hint:
        """The obvious move, unless the report would call it a mistake."""
        reason, chances = self.correction(self.obvious) or (None, Chances(0, 0))
        if chances.loss < MATTERS:
            reason = self._reason_for_the_obvious()
        return Hint(reason.move, reason.why, (reason.other, reason.why_not)) if reason else Hint(self.obvious)

    def _reason_for_the_obvious(self) -> Reason | None:
        """It is compared first with a pass, which is what a player who saw nothing would do."""
        others = [other for other in legal_plans(self._view, self._seat).values() if other]
        others.sort(key=lambda other: not isinstance(other, Dalje))
        return next(filter(None, (self.comparison.reason(self.obvious, other) for other in others)), None)

    def chances(self, move: Move, other: Move) -> Chances:
        results = self._weigh([move, other], CONFIRMATION)
        own, gap = float(results[move].mean()), results[other] - results[move]
        is_clear = abs(gap.mean()) > NOISE * gap.std() / len(gap) ** 0.5
        return Chances(own, own + float(gap.mean()) if is_clear else own)

    def _weigh(self, moves: list[Move], worlds: range) -> dict[Move | None, Array]:
        """The chance to win after each move, in each of these worlds."""
        plans = {plan: move for plan, move in legal_plans(self._view, self._seat).items() if move in moves}
        results = self._search.chances(list(plans), worlds)
        # A call has a plan for each card that might be given. Sorting puts the best last, so that it is the one kept.
        return dict(sorted(zip(plans.values(), results, strict=True), key=lambda pair: pair[1].mean()))

    @cached_property
    def _search(self) -> Search:
        view = self._view
        seed = Random(f"{self._seat} {view.hand} {view.centre} {len(view.events)}").getrandbits(64)
        return Search(view, self._seat, seed, CONFIRMATION.stop)

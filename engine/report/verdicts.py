"""Verdicts on a player's moves. Each depends on what that player did and saw at the time, and on nothing else."""

from collections import Counter
from collections.abc import Collection, Iterator
from math import inf, log
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from engine.actions import Grab, Move, Odzacar, Stop, Sulundar
from engine.combinations import POINTS, combinations_in, points_of
from engine.computer.advice import MATTERS, Claim, Comparison, Reason
from engine.deal import Deal
from engine.record import Record, replay
from engine.view import View, view_of

MISTAKE, BLUNDER = 0.05, 0.15  # the least loss of the chance to win for each grade; any less is a slip
HALF_ACCURATE = 0.3  # the cost at which a move's accuracy is 50%
MOST_JUDGED = 80  # moves of one seat; few deals have as many
MOST_LISTED = 4  # With the best move, their buttons fill one row.
_LEAST_CHANCE = 1e-6  # keeps the logarithm of the odds finite

Grade: TypeAlias = Literal["wrong_grab", "missed_points", "slip", "mistake", "blunder", "best"]


class Decision(NamedTuple):
    action: int  # its index in the record
    view: View
    move: Move


class Verdict(Struct, frozen=True):
    """A move that was worse than another, or better than the obvious one."""

    action: int
    move: Move
    reason: Reason
    chance: float = 0  # the chance to win after the move, from what its player could know
    other_chance: float = 0  # after the other move of the reason; the same where the gap may be noise
    passed_up: int = 0  # sure points

    @property
    def is_correction(self) -> bool:
        return self.reason.other == self.move

    @property
    def stakes(self) -> float:
        return abs(self.other_chance - self.chance)

    @property
    def grade(self) -> Grade | None:
        """None for a move that did not matter."""
        if isinstance(self.move, Grab):
            return "wrong_grab"
        if self.passed_up:  # The same oversight gets the same name, whatever the score was.
            return "missed_points"
        if self.stakes < MATTERS:
            return None
        if not self.is_correction:
            return "best"
        if self.stakes < MISTAKE:
            return "slip"
        return "mistake" if self.stakes < BLUNDER else "blunder"

    @property
    def cost(self) -> float:
        """The drop in the logarithm of the odds to win, which counts a thrown-away point even in a decided deal."""
        if isinstance(self.move, Grab):
            return inf
        return max(0, _log_odds(self.other_chance) - _log_odds(self.chance))


class Assessment(Struct, frozen=True):
    """One seat's play in one deal."""

    verdicts: tuple[Verdict | None, ...]  # None for a move of which there is nothing to say
    choices: int  # more than there are verdicts, in a very long deal

    @property
    def accuracy(self) -> int | None:
        shares = [HALF_ACCURATE / (HALF_ACCURATE + each.cost) if each else 1 for each in self.verdicts]
        return round(100 * fmean(shares)) if shares else None

    @property
    def corrections(self) -> list[Verdict]:
        """All that mattered: a wrong grab, then sure points, then the rest, each by its stakes."""
        graded = (each for each in self.verdicts if each and each.grade and each.is_correction)
        return sorted(graded, key=_order)

    @property
    def mistakes(self) -> list[Verdict]:
        """The corrections to list. Where there are too many, guesses give way first, and then repeated lessons."""
        taught = Counter[Claim]()
        priority = {}
        for each in self.corrections:
            priority[each] = _is_a_guess(each), taught[each.reason.why.claim]
            taught[each.reason.why.claim] += 1
        return sorted(sorted(priority, key=priority.__getitem__)[:MOST_LISTED], key=_order)

    @property
    def best(self) -> Verdict | None:
        good = (each for each in self.verdicts if each and each.grade == "best")
        return max(good, key=lambda each: each.stakes, default=None)

    @property
    def listed(self) -> list[Verdict]:
        return [*self.mistakes, self.best] if self.best else self.mistakes


def decisions(record: Record, seat: int, unattended: Collection[int] = ()) -> tuple[list[Decision], int]:
    """The seat's decisions to judge, and how many it made in all. A very long deal is sampled evenly.

    `unattended` holds the indices of the actions that were made for an absent person, which are not judged.
    """

    def choices() -> Iterator[tuple[int, Deal, Move]]:
        for index, (deal, action) in enumerate(zip(replay(record), record.actions, strict=False)):
            if isinstance(action, Stop) or action.seat != seat or index in unattended:
                continue
            if _is_judged(deal, action):
                yield index, deal, action

    made = sum(1 for _ in choices())  # the positions are not kept, since each holds the whole history
    # Counting from the end keeps the last, which is where a wrong grab is.
    judged = {made - 1 - step * made // MOST_JUDGED for step in range(MOST_JUDGED)}
    chosen = (choice for number, choice in enumerate(choices()) if number in judged)
    return [Decision(index, view_of(deal, seat), move) for index, deal, move in chosen], made


def assess(record: Record, seat: int) -> Assessment:
    to_judge, made_in_all = decisions(record, seat)
    return Assessment(tuple(map(judge, to_judge)), made_in_all)


def judge(decision: Decision) -> Verdict | None:
    if isinstance(decision.move, Grab):
        return _on_a_wrong_grab(decision.action, decision.view, decision.move)
    from engine.computer.coach import Coach  # brings in NumPy, which the bot's own process should not load

    coach = Coach(decision.view, decision.move.seat)
    move, points = coach.as_searched(decision.move), coach.comparison.points
    if corrected := coach.correction(move):
        reason, chances = corrected
        return Verdict(decision.action, move, reason, *chances, max(0, points(reason.move) - points(move)))
    if praise := coach.comparison.reason(move, coach.obvious):
        chances = coach.chances(move, coach.obvious)
        # Scoring is what anyone would do, and earns no praise.
        if chances.loss < 0 and points(move) <= points(coach.obvious):
            return Verdict(decision.action, move, praise, *chances)
    return None


def _on_a_wrong_grab(action: int, view: View, grab: Grab) -> Verdict:
    """It is compared with a combination that scores the most, and of those the one nearest to what was grabbed."""
    ace, grabbed = view.rules.ace, set(grab.cards)
    best = max(combinations_in(view.pool, ace), key=lambda cards: (points_of(cards, ace), len(grabbed & set(cards))))
    reason = Comparison(view, grab.seat).reason(Grab(grab.seat, best), grab)
    assert reason
    return Verdict(action, grab, reason, passed_up=points_of(best, ace))


def _is_judged(deal: Deal, move: Move) -> bool:
    """A call of Odžačar is judged by the card that is given, and nobody thinks about declaring two points."""
    if isinstance(move, Grab):
        return not points_of(move.cards, deal.rules.ace)
    if isinstance(move, Odzacar) or move.seat not in deal.awaited:
        return False
    return not isinstance(move, Sulundar) or points_of(deal.hands[move.seat], deal.rules.ace) < max(POINTS.values())


def _is_a_guess(verdict: Verdict) -> bool:
    """Whether the reason rests on what a rival may do, as opposed to the cards alone."""
    return verdict.reason.why_not.claim in ("helps_rival", "waits")


def _order(verdict: Verdict) -> tuple[bool, bool, float]:
    return not isinstance(verdict.move, Grab), not verdict.passed_up, -verdict.stakes


def _log_odds(chance: float) -> float:
    chance = min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return log(chance / (1 - chance))

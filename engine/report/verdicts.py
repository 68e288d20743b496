"""Verdicts on a player's moves. Each depends on what that player did and saw at the time, and on nothing else."""

from collections.abc import Collection, Iterator
from math import log
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from engine.actions import Grab, Move, Odzacar, Stop, Sulundar
from engine.combinations import POINTS, points_of
from engine.computer.advice import FAINT_REASONS, Advice, explain, in_centre_order, obvious_move
from engine.computer.aftermath import hand_after
from engine.deal import Deal
from engine.record import Record, replay
from engine.view import View, view_of

SURVEY = 192  # imagined worlds in which the best other move is looked for
CONFIRMATION = 1024  # fresh worlds in which that move is compared with the one played
NOISE = 3  # a gap between two moves counts only beyond this many standard errors
# A cost is a drop in the logarithm of the odds to win, so a thrown-away point counts even in a deal that is decided.
SLIP = 0.1  # the least cost that is named
HALF_ACCURATE = 0.3  # the cost at which a move's accuracy is 50%
MISTAKE, BLUNDER = 0.05, 0.15  # by the loss of chance, which is what the reader is shown
MOST_JUDGED = 80  # moves of one seat; few deals have as many
COSTLIEST = 3  # how many of the worst moves are shown
_LEAST_CHANCE = 1e-6  # keeps the logarithm of the odds finite

Grade: TypeAlias = Literal["risk", "slip", "mistake", "blunder"]


class Decision(NamedTuple):
    action: int  # its index in the record
    view: View
    move: Move
    then_called: bool = False  # its player called Odžačar straight after it


class Verdict(Struct, frozen=True):
    action: int
    move: Move
    advice: Advice  # for a costly move the better one, or else why this one is good
    chance: float  # the search's chance to lead after the move, from what its player could know
    other_chance: float  # after the better move, or else after the one that it beats
    cost: float = 0  # what a costly move lost in log odds; 0 within the search's noise
    gain: float = 0  # the chance that a good move added; 0 within the search's noise
    is_telling: bool = False  # it beats the obvious move, for a reason that can be named
    is_risk: bool = False  # it passes up sure points for no clear gain

    @property
    def loss(self) -> float:
        return self.other_chance - self.chance

    @property
    def grade(self) -> Grade | None:
        if self.cost < SLIP:
            return "risk" if self.is_risk else None
        if self.loss < MISTAKE:
            return "slip"
        return "mistake" if self.loss < BLUNDER else "blunder"


class Assessment(Struct, frozen=True):
    """One seat's play in one deal."""

    verdicts: tuple[Verdict, ...]
    choices: int  # more than there are verdicts, in a very long deal

    @property
    def accuracy(self) -> int | None:
        shares = [HALF_ACCURATE / (HALF_ACCURATE + each.cost) for each in self.verdicts]
        return round(100 * fmean(shares)) if shares else None

    @property
    def costliest(self) -> list[Verdict]:
        return sorted((each for each in self.verdicts if each.grade), key=lambda each: -each.loss)[:COSTLIEST]

    @property
    def best(self) -> Verdict | None:
        """The best move. One that beats the obvious move comes before any that was obvious."""
        good = (each for each in self.verdicts if each.gain)
        return max(good, key=lambda each: (each.is_telling, each.gain), default=None)

    @property
    def worth_seeing(self) -> list[Verdict]:
        return [*self.costliest, self.best] if self.best else self.costliest


def decisions(record: Record, seat: int, unattended: Collection[int] = ()) -> tuple[list[Decision], int]:
    """The seat's decisions to judge, and how many it made in all. A very long deal is sampled evenly.

    `unattended` holds the indices of the actions that were made for an absent person, which are not judged.
    """

    def choices() -> Iterator[tuple[int, Deal, Move]]:
        for index, (deal, action) in enumerate(zip(replay(record), record.actions, strict=False)):
            if isinstance(action, Grab | Stop) or action.seat != seat or index in unattended:
                continue
            if _is_a_choice(action, points_of(deal.hands[seat], deal.rules.ace)):
                yield index, deal, action

    made = sum(1 for _ in choices())  # the positions are not kept, since each holds the whole history
    judged = {step * made // MOST_JUDGED for step in range(MOST_JUDGED)}
    chosen = (choice for number, choice in enumerate(choices()) if number in judged)
    return [
        Decision(index, view_of(deal, seat), move, Odzacar(seat) in record.actions[index + 1 : index + 2])
        for index, deal, move in chosen
    ], made


def assess(record: Record, seat: int) -> Assessment:
    chosen, choices = decisions(record, seat)
    return Assessment(tuple(map(judge, chosen)), choices)


def judge(decision: Decision) -> Verdict:
    """Compares the move with the best other move, and with the obvious one that the normal player would make."""
    # These bring in NumPy, which the bot's own process should not load.
    from engine.computer.hard import candidates, weigh
    from engine.computer.search import CALL_COST

    index, view = decision.action, decision.view
    move = in_centre_order(view, decision.move)
    seat = move.seat
    obvious = obvious_move(view, seat)
    rng = Random(f"{seat} {view.hand} {view.centre} {len(view.events)}")
    others = (candidates(view, seat) | {obvious}) - {move}
    survey = weigh(view, seat, rng.getrandbits(64), others or None, SURVEY)
    best_other = max((other for other in survey if other != move), key=lambda other: survey[other].mean())
    # The winner of the survey owes some of its lead to luck, which fresh worlds do not repeat.
    compared = {move, best_other, obvious}
    before_a_call = move if decision.then_called else None
    chances = weigh(view, seat, rng.getrandbits(64), compared, CONFIRMATION, before_a_call=before_a_call)
    # The search charges for a call because it interrupts everyone, but that is no mistake.
    played = chances[move] + CALL_COST if isinstance(move, Odzacar) else chances[move]
    chance = float(played.mean())

    def clear_lead(other: Move | None) -> float:
        """How much better the move played is than another, or 0 if the gap may be noise."""
        gap = played - chances[other]
        return float(gap.mean()) if abs(gap.mean()) > NOISE * gap.std() / len(gap) ** 0.5 else 0

    def loss_to(other: Move | None, *, is_risk: bool = False) -> Verdict:
        missed = chance - min(0, clear_lead(other))
        cost = _log_odds(missed) - _log_odds(chance)
        return Verdict(index, move, explain(view, seat, other, move), chance, missed, cost=cost, is_risk=is_risk)

    # The search may expect to get passed-up points back later. They are worth that risk only for a clear gain.
    on_offer = _points(view, obvious)
    if on_offer > _points(view, move) and clear_lead(obvious) <= 0:
        sure = loss_to(best_other if _points(view, best_other) == on_offer else obvious, is_risk=True)
        if sure.cost >= SLIP or loss_to(best_other).cost < SLIP:
            return sure
    if others and clear_lead(best_other) < 0:
        return loss_to(best_other)
    beaten = best_other if move == obvious else obvious
    lead = max(0, clear_lead(beaten))
    advice = explain(view, seat, move, obvious)
    is_telling = move != obvious and advice.reason not in FAINT_REASONS
    return Verdict(index, move, advice, chance, chance - lead, gain=lead, is_telling=is_telling)


def _is_a_choice(move: Move, points: int) -> bool:
    """Nobody thinks about declaring two points, and a combination can still be declared after one's own call."""
    if isinstance(move, Sulundar):
        return points < max(POINTS.values())
    return not (isinstance(move, Odzacar) and points)


def _points(view: View, move: Move | None) -> int:
    return points_of(hand_after(view, move), view.rules.ace)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return log(chance / (1 - chance))

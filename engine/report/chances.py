"""Each seat's chance to win a deal, with all hands open: a softmax over a few features of each seat."""

import json
from collections.abc import Sequence
from functools import cache
from math import exp
from operator import mul
from pathlib import Path
from typing import NamedTuple

from engine.cards import HAND_SIZE
from engine.combinations import POINTS, points_of
from engine.computer.outs import Outs, completers, mask_of
from engine.deal import Deal
from engine.events import Grabbed
from engine.review import left_in_pool
from engine.rules import sulundars_until_grabac
from engine.view import view_of

WEIGHTS = Path(__file__).with_name("chance_weights.json")  # written by `tests.bench.chances fit`
GRABBED_SHARE = 0.7  # roughly this share of the pool is grabbed
OUTS_SCALE = 20  # brings the outs to about the size of the other features


class Standing(NamedTuple):
    """How one seat stands. The weights are fitted to these fields in this order."""

    points: float
    # These two count during Grabac, and the rest before it.
    fair_share: float = 0  # of the grabs to come
    quick_share: float = 0  # the same, but larger for whoever has been quick so far
    points_in_hand: float = 0
    points_by_swap_now: float = 0
    points_by_swap_later: float = 0  # divided by the turns to wait
    outs: float = 0
    nearness_of_turn: float = 0


def chances(deal: Deal) -> tuple[float, ...]:
    """The chances by seat, which sum to 1. A shared first place is a shared win, and points from Grabac count."""
    if deal.phase == "over":
        return _shares([1 if score == max(deal.scores) else 0 for score in deal.scores])
    merits = [sum(map(mul, _weights(), row)) for row in features(deal)]
    return _shares([exp(merit - max(merits)) if can else 0 for merit, can in zip(merits, can_win(deal), strict=True)])


def can_win(deal: Deal) -> list[bool]:
    """By seat: whether it could catch up with the leader by making every grab that is left."""
    if deal.phase != "grabac":
        return [True] * deal.seats
    in_pool = len(deal.pool) // HAND_SIZE * max(POINTS.values())
    reachable = [score if seat in deal.out else score + in_pool for seat, score in enumerate(deal.scores)]
    return [points >= max(deal.scores) for points in reachable]


def features(deal: Deal) -> list[list[float]]:
    """The inputs of the model, by seat."""
    if deal.phase == "grabac":
        to_come = len(left_in_pool(deal))
        return scaled([_in_grabac(deal, seat, to_come) for seat in range(deal.seats)], to_come, racing=True)
    outs = Outs(view_of(deal))
    standings = [_before_grabac(deal, seat, outs) for seat in range(deal.seats)]
    grabs = GRABBED_SHARE * (deal.seats + 1)
    return scaled(standings, sulundars_until_grabac(len(deal.reserve), deal.rules) + grabs, racing=False)


def scaled(standings: Sequence[Sequence[float]], to_come: float, *, racing: bool) -> list[list[float]]:
    """Makes every advantage count for more the fewer combinations are still `to_come`.

    A standing begins with the seat's points, which also count unscaled.
    """
    seats = len(standings)
    spread = (to_come / seats + 0.1) ** 0.5
    rows = []
    for standing in standings:
        points = standing[0]
        terms = [points, points if racing else 0, *(value / spread for value in standing)]
        # A second copy of the terms fades with the size of the table, so that the weights can depend on it.
        rows.append(terms + [2 / seats * term for term in terms])
    return rows


def _in_grabac(deal: Deal, seat: int, to_come: int) -> Standing:
    if seat in deal.out:
        return Standing(deal.scores[seat])
    grabbers = [event.seat for event in deal.events if type(event) is Grabbed]
    racers = deal.seats - len(deal.out)
    quick_share = to_come * (grabbers.count(seat) + 1) / (len(grabbers) + racers)
    return Standing(deal.scores[seat], fair_share=to_come / racers, quick_share=quick_share)


def _before_grabac(deal: Deal, seat: int, outs: Outs) -> Standing:
    assert deal.turn is not None
    hand, ace = deal.hands[seat], deal.rules.ace
    next_to_swap = deal.turn + 1 if deal.swapped else deal.turn
    wait = (seat - next_to_swap) % deal.seats
    standing = Standing(deal.scores[seat], points_in_hand=points_of(hand, ace), nearness_of_turn=1 / (1 + wait))
    if standing.points_in_hand:
        return standing
    # One mask holds the cards that bring any points and the other those that bring two, so each is worth one.
    by_swap = sum(1 for mask in completers(hand, ace) if mask & mask_of(deal.centre))
    return standing._replace(
        points_by_swap_now=0 if wait else by_swap,
        points_by_swap_later=by_swap / wait if wait else 0,
        outs=outs.weighted(hand) / OUTS_SCALE,
    )


def _shares(amounts: Sequence[float]) -> tuple[float, ...]:
    total = sum(amounts)
    return tuple(amount / total for amount in amounts)


@cache
def _weights() -> list[float]:
    weights: list[float] = json.loads(WEIGHTS.read_bytes())
    return weights

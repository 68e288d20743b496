"""Each seat's chance to win a deal, with all hands open: a softmax over a few features of each seat."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import exp
from operator import mul
from pathlib import Path

from engine.cards import HAND_SIZE
from engine.combinations import POINTS, points_of
from engine.computer.outs import Outs, completing, mask_of
from engine.deal import Deal
from engine.events import Grabbed
from engine.review import left_in_pool
from engine.view import view_of

WEIGHTS = Path(__file__).with_name("chance_weights.json")  # written by `tests.bench.chances fit`
GRABBED_SHARE = 0.7  # of the cards that reach the pool, roughly


def chances(deal: Deal) -> tuple[float, ...]:
    """By seat, summing to 1. A shared first place is a shared win, and points from Grabac count."""
    if deal.phase == "over":
        return _shares([score == max(deal.scores) for score in deal.scores])
    merits = [sum(map(mul, _weights(), row)) for row in features(deal)]
    return _shares([exp(merit - max(merits)) * can for merit, can in zip(merits, can_win(deal), strict=True)])


def can_win(deal: Deal) -> list[bool]:
    """False for whoever could not catch up with every grab that is left."""
    if deal.phase != "grabac":
        return [True] * deal.seats
    most = len(deal.pool) // HAND_SIZE * max(POINTS.values())
    return [score + most * (seat not in deal.out) >= max(deal.scores) for seat, score in enumerate(deal.scores)]


def features(deal: Deal) -> list[list[float]]:
    """By seat. Every advantage counts for more the less is left to be scored."""
    if deal.phase == "grabac":
        to_come = len(left_in_pool(deal))
        leads = [(*lead, 0, 0, 0, 0, 0) for lead in _in_the_race(deal, to_come)]
        return scaled(leads, to_come, racing=True)
    leads = [(deal.scores[seat], 0, 0, *prospects) for seat, prospects in enumerate(_prospects(deal))]
    sulundars = len(deal.reserve) // HAND_SIZE + (deal.rules.grabac_start == "late")
    return scaled(leads, sulundars + GRABBED_SHARE * (deal.seats + 1), racing=False)


def scaled(leads: Sequence[Sequence[float]], to_come: float, *, racing: bool) -> list[list[float]]:
    """`to_come` is the number of combinations yet to be scored. A seat's first lead is its points."""
    seats = len(leads)
    spread = (to_come / seats + 0.1) ** 0.5
    sizes = 1, 2 / seats
    return [
        [size * term for size in sizes for term in (lead[0], lead[0] * racing, *(each / spread for each in lead))]
        for lead in leads
    ]


def _in_the_race(deal: Deal, to_come: int) -> list[tuple[float, ...]]:
    """Points, a fair share of the grabs to come, and more of them for whoever has been quick so far."""
    grabbers = [event.seat for event in deal.events if type(event) is Grabbed]
    racers = deal.seats - len(deal.out)
    return [
        (score, 0, 0)
        if seat in deal.out
        else (score, to_come / racers, to_come * (grabbers.count(seat) + 1) / (len(grabbers) + racers))
        for seat, score in enumerate(deal.scores)
    ]


def _prospects(deal: Deal) -> list[tuple[float, ...]]:
    """Points in the hand, points one swap away (now, and on a later turn), outs, and how soon the turn comes."""
    assert deal.turn is not None
    outs, centre, ace = Outs(view_of(deal)), mask_of(deal.centre), deal.rules.ace
    rows: list[tuple[float, ...]] = []
    for seat, hand in enumerate(deal.hands):
        wait = (seat - deal.turn - deal.swapped) % deal.seats
        if held := points_of(hand, ace):
            rows.append((held, 0, 0, 0, 1 / (1 + wait)))
            continue
        masks = (completing(three, ace) for three in combinations(hand, HAND_SIZE - 1))
        near = max(bool(one & centre) + bool(two & centre) for one, two in masks)
        rows.append((0, near * (not wait), near / wait if wait else 0, outs.weighted(hand) / 20, 1 / (1 + wait)))
    return rows


def _shares(amounts: Sequence[float]) -> tuple[float, ...]:
    total = sum(amounts)
    return tuple(amount / total for amount in amounts)


@cache
def _weights() -> list[float]:
    weights: list[float] = json.loads(WEIGHTS.read_bytes())
    return weights

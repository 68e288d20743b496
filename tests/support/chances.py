"""How well the chances in a report foretell who wins."""

from random import Random

import numpy as np

from engine.actions import Stop
from engine.cards import HAND_SIZE, shuffled
from engine.computer import first_grab
from engine.deal import new_deal
from engine.play import apply
from engine.report import chances as model
from engine.rules import Rules
from tests.support.computers import player, positions

PLAYERS = ("easy", "normal", "yardstick")
PACES = ("easy", "normal", "hard")
EVERY = 3  # neighbouring positions say much the same


def raced(deal, paces, seed):
    """Every state of Grabac after this one, to the end of the deal."""
    while deal.phase != "over":
        plan = first_grab(deal, paces, seed)
        deal = apply(deal, plan[1] if plan else Stop())
        yield deal


def whole_deal(seats, name):
    rng = Random(name)
    start, seed = new_deal(shuffled(rng), seats, rng.randrange(seats), Rules()), rng.getrandbits(32)
    states = list(positions(start, [player(rng.choice(PLAYERS)) for _ in range(seats)], seed))
    paces = rng.choice([["normal"], ["normal"], PACES])
    return [*states, *raced(states[-1], {seat: rng.choice(paces) for seat in range(seats)}, seed)]


def samples(seats, deals, decks):
    """Positions with what came of them. The last of a deal is left out, since it is no prediction."""
    for number in range(deals):
        *states, end = whole_deal(seats, f"{decks} {seats} {number}")
        for state in states[number % EVERY :: EVERY]:
            yield state, model.chances(end)


def points_alone(deal):
    return [[score] for score in deal.scores]


def points_and_stage(deal):
    """A harder rival than the points alone: it also knows how much of the deal is left."""
    racing = deal.phase == "grabac"
    left = len(deal.pool) / HAND_SIZE if racing else deal.seats + 1
    to_come = model.GRABBED_SHARE * left + (not racing) * len(deal.reserve) / HAND_SIZE
    return model.scaled(points_alone(deal), to_come, racing=racing)


def softmax(rows, allowed, weights):
    merits = np.where(allowed, rows @ weights, -np.inf)
    odds = np.exp(merits - merits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fitted(groups):
    """Newton's method on the log loss. A group is one table size: (features, who can win, who won)."""
    size = groups[0][0].shape[-1]
    weights = np.zeros(size)
    for _ in range(12):
        slope, curvature = weights.copy(), np.eye(size)  # a slight pull towards zero
        for rows, allowed, won in groups:
            chances = softmax(rows, allowed, weights)
            centred = (rows - np.einsum("ps,psf->pf", chances, rows)[:, None]).reshape(-1, size)
            slope += (chances - won).reshape(-1) @ centred
            curvature += centred.T @ (centred * chances.reshape(-1, 1))
        weights -= np.linalg.solve(curvature, slope)
    return weights


def columns(rows):
    return [np.array(column) for column in zip(*rows, strict=True)]


def check(seats, deals, decks):
    """The rivals are fitted on the very deals that they are scored on, which can only flatter them."""
    said, won, *rivals = columns(
        (model.chances(deal), won, points_alone(deal), points_and_stage(deal))
        for deal, won in samples(seats, deals, decks)
    )
    predictions = [said, *(softmax(rows, True, fitted([(rows, True, won)])) for rows in rivals)]
    briers = [round(float(((chances - won) ** 2).sum(axis=1).mean()), 4) for chances in predictions]
    tenths = [np.minimum(said * 10, 9).astype(int) == tenth for tenth in range(10)]
    table = [(100 * said[at].mean(), 100 * won[at].mean(), at.sum()) for at in tenths if at.any()]
    return {
        "seats": seats,
        "deals": deals,
        "brier": dict(zip(("model", "points", "points_and_stage"), briers, strict=True)),
        "worst_tenth": round(max(abs(predicted - happened) for predicted, happened, _ in table), 1),
        "predicted_happened_count": [[round(a, 1), round(b, 1), int(count)] for a, b, count in table],
    }

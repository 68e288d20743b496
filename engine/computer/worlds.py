"""Guesses at the hidden cards: many whole layouts, each as likely as the rivals' moves make it."""

from typing import NamedTuple

import numpy as np

from engine.cards import HAND_SIZE, INDEX
from engine.computer.memory import Choice, Memory
from engine.computer.tables import Array, Values, indices, numbering

READ_RIVALS = 3  # the next seats, whose hands are inferred
READ_CHOICES = 4  # the latest moves of each
# People neither count outs exactly nor always play for them.
OUTS_BLUR = 2.0
WHIM = 0.04
SURPRISE = 1e-3  # the weight of a hand that is complete when it should not be, or the other way round


class Worlds(NamedTuple):
    hands: Array  # by seat, then world
    reserve: Array  # by world, top first
    unseen: int  # how many cards at the top of the reserve are guessed
    luck: Array  # by world, 0 to 15: settles the choice between equal moves


def imagine(memory: Memory, seat: int, values: Values, count: int, rng: np.random.Generator) -> Worlds:
    seats = len(memory.held)
    hands = np.zeros((seats, count), np.int32)
    unseen = rng.permuted(np.tile(indices(memory.unseen), (count, 1)), axis=1)
    # Each resampling thins out the hands drawn before it, so the next player comes last.
    for distance in (0, *range(seats - 1, 0, -1)):
        other = (seat + distance) % seats
        held = np.tile(indices(memory.held[other]), (count, 1))
        guessed, unseen = np.hsplit(unseen, [HAND_SIZE - held.shape[1]])
        hands[other] = numbering().hand_of(np.hstack([held, guessed]))
        if 0 < distance <= READ_RIVALS and guessed.size:
            weights = _likelihood(hands[other], memory.choices[other], other in memory.complete, values)
            kept = _resample(weights, rng)
            hands, unseen = hands[:, kept], rng.permuted(unseen[kept], axis=1)
    reserve = np.hstack([unseen, np.tile(indices(memory.buried), (count, 1))]).astype(np.int8)
    return Worlds(hands, reserve, unseen.shape[1], rng.integers(HAND_SIZE**2, size=count, dtype=np.int16))


def _likelihood(hands: Array, choices: list[Choice], complete: bool, values: Values) -> Array:
    """How well each hand fits a rival's moves, found by taking those moves back one by one."""
    table = numbering()
    weights = np.where((values.points.take(hands) > 0) == complete, 1.0, SURPRISE)
    for centre, gave, got in reversed(choices[-READ_CHOICES:]):
        chosen = values.worth.take(hands)
        if gave and got:
            hands = table.swap(hands, INDEX[got], INDEX[gave])
        rests = table.rests_of(hands)
        if gave and not centre:
            options = values.outs_of(rests)
            chosen = options[table.place_of(hands, INDEX[gave]), np.arange(len(hands))]
        else:
            options = values.worth.take(np.vstack([table.after_swaps(rests, indices(centre)[:, None]), hands]))
        best = options.max(axis=0)
        share = _appeal(best - chosen) / _appeal(best - options).sum(axis=0)
        weights *= (1 - WHIM) * share + WHIM / len(options)
    return weights


def _appeal(shortfall: Array) -> Array:
    appeal: Array = np.exp(shortfall.astype(np.float32) / -OUTS_BLUR)
    return appeal


def _resample(weights: Array, rng: np.random.Generator) -> Array:
    """Evenly spaced draws by weight, shuffled so that any slice of them is a fair sample."""
    totals = weights.cumsum()
    marks = (np.arange(len(weights)) + rng.random()) * (totals[-1] / len(weights))
    return rng.permutation(totals[:-1].searchsorted(marks))

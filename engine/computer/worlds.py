"""Guesses at the hidden cards. A world is one whole guess, and is as likely as the rivals' moves make it."""

from typing import NamedTuple

import numpy as np

from engine.cards import HAND_SIZE
from engine.computer.memory import Memory
from engine.computer.reading import Reader, resample
from engine.computer.tables import Array, indices, numbering
from engine.rules import Ace

READ_RIVALS = 3  # the next seats, whose hands are inferred along with that of the seat before
HABIT_PRIOR = 0.5  # passes that every rival is taken to have made before the deal
TRIES = 4  # hands drawn for each world, since those that share a card with another hand are thrown away


class Worlds(NamedTuple):
    hands: Array  # by seat, then world
    reserve: Array  # by world, top first
    unseen: int  # how many cards at the top of the reserve are guessed
    tie_break: Array  # by world, 0 to 15: settles the choice between equal moves
    calling: Array  # by seat, then world: whether it calls Odžačar when it is stuck
    is_known: Array  # by seat: whether anything is known of its hand


def imagine(memory: Memory, ace: Ace, count: int, rng: np.random.Generator) -> Worlds:
    now = memory.stretches[-1]
    seats = len(now.held)
    hands, taken, unread = _read_hands(memory, ace, count, rng)
    # Each world deals the unseen cards that its hands have not taken to the other seats, and then to the reserve.
    unseen = rng.permuted(np.tile(indices(now.unseen), (count, 1)), axis=1)
    is_free = (taken[:, None] >> unseen.astype(np.uint64)) & 1 == 0
    unseen = unseen[is_free].reshape(count, -1)
    for seat in sorted(unread):
        held = np.tile(indices(sorted(now.held[seat])), (count, 1))
        guessed, unseen = np.hsplit(unseen, [HAND_SIZE - held.shape[1]])
        hands[seat] = numbering().hand_of(np.hstack([held, guessed]))
    calling_habits = np.array(memory.calls) / (np.add(memory.calls, memory.passes) + HABIT_PRIOR)
    return Worlds(
        hands=hands,
        reserve=np.hstack([unseen, np.tile(indices(memory.buried), (count, 1))]).astype(np.int8),
        unseen=unseen.shape[1],
        tie_break=rng.integers(HAND_SIZE**2, size=count, dtype=np.int16),
        calling=rng.random((seats, count)) < calling_habits[:, None],
        is_known=np.array([bool(now.held[seat] or now.choices[seat]) or seat not in now.drew for seat in range(seats)]),
    )


def _read_hands(memory: Memory, ace: Ace, count: int, rng: np.random.Generator) -> tuple[Array, Array, set[int]]:
    """Draws the nearest rivals' hands by their likelihood.

    Returns the hands by seat and world, the mask of their cards by world, and the seats that are still to be dealt.
    """
    reader = Reader(memory, ace, rng)
    seats = len(memory.held)
    hands = np.zeros((seats, count * TRIES), np.int32)
    taken = np.zeros(count * TRIES, np.uint64)
    unread = set(range(seats))
    # Each hand thins out those drawn before it, so the next player comes last.
    for distance in range(seats - 1, 0, -1):
        if distance <= READ_RIVALS or distance == seats - 1:
            rival = (memory.seat + distance) % seats
            possible, weights = reader.range_of(rival)
            hands[rival] = possible.take(rng.permutation(resample(weights, len(taken), rng)))
            masks = numbering().masks.take(hands[rival])
            fitting = np.flatnonzero((taken & masks) == 0)
            if len(fitting):
                kept = np.resize(fitting, len(taken))  # the worlds without a clash are repeated to fill the gaps
                hands, taken = hands.take(kept, axis=1), (taken | masks).take(kept)
                unread.remove(rival)
    return hands[:, :count].copy(), taken[:count], unread

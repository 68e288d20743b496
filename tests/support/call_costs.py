"""What Odžačar costs a deal among hard players.

Time is modelled, and only up to Grabac. A person's time for a decision is exponential with a mean of one unit.
A turn is one decision, the Sulundar or Dalje that closes it included, and so is a remont. In an Odžačar all
choose at once and the table waits for the slowest, which takes 1 + 1/2 + ... + 1/seats units on average.
The call itself and a Sulundar out of turn take no time.
"""

import statistics
from itertools import pairwise
from random import Random

from engine.actions import Dalje, Odzacar, Remont, Sulundar, Swap
from engine.cards import shuffled
from engine.deal import new_deal
from engine.rules import Rules
from tests.support.computers import player, positions


def tally(seats, rule, number):
    """The turns, calls and remonts of one deal, and how many of its players never moved on a turn of their own."""
    dealt = new_deal(shuffled(Random(f"odzacar {number}")), seats, 0, Rules(odzacar=rule))
    history = list(positions(dealt, [player("hard")] * seats, number))
    turns = set()
    for before, after in pairwise(history):
        move = after.actions[-1]
        if isinstance(move, Swap | Dalje | Sulundar) and move.seat == before.turn:
            turns.add((before.turns_ended, move.seat))
    kinds = [type(move) for move in history[-1].actions]
    return {
        "turns": len(turns),
        "calls": kinds.count(Odzacar),
        "remonts": kinds.count(Remont),
        "without_a_turn": seats - len({seat for _, seat in turns}),
    }


def share(parts, wholes):
    """The share that the parts have of the wholes, and its 95% margin with each deal as one sample."""
    ratio = sum(parts) / sum(wholes)
    residuals = [part - ratio * whole for part, whole in zip(parts, wholes, strict=True)]
    margin = 1.96 * statistics.stdev(residuals) / statistics.mean(wholes) / len(wholes) ** 0.5
    return round(ratio, 3), round(margin, 3)


def cost_of_calls(seats, rule, deals):
    tallies = [tally(seats, rule, number) for number in range(deals)]
    slowest_choice = sum(1 / count for count in range(1, seats + 1))
    in_odzacar = [deal["calls"] * slowest_choice for deal in tallies]
    in_all = [time + deal["turns"] + deal["remonts"] for time, deal in zip(in_odzacar, tallies, strict=True)]
    return {
        "deals": deals,
        "turns": round(statistics.mean(deal["turns"] for deal in tallies), 1),
        "calls": round(statistics.mean(deal["calls"] for deal in tallies), 1),
        "share_of_time": share(in_odzacar, in_all),
        "share_without_a_turn": share([deal["without_a_turn"] for deal in tallies], [seats] * deals),
    }

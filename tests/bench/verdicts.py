"""How sound the report's verdicts are: `uv run python -m tests.bench.verdicts [--seats 2 4] [--deals 60]`.

Seat 0 is judged, and plays against normal players. A blunder is planted by replacing one move of the hard player,
at a random one of the moments where that is possible. It counts as named if it is among the three costliest moves
of the deal so far.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from itertools import pairwise
from random import Random

from engine.actions import Dalje, Give, Sulundar, Swap
from engine.cards import shuffled, swapped
from engine.combinations import points_of
from engine.deal import new_deal
from engine.record import record_of
from engine.report.verdicts import Assessment, Decision, assess, judge
from engine.rules import Rules
from engine.view import view_of
from tests.support.computers import player, positions

PLANTS = 3  # of each kind in a deal, one at a time


def played(level, seats, name):
    rng = Random(name)
    start = new_deal(shuffled(rng), seats, rng.randrange(seats), Rules())
    return list(positions(start, [player(level), *[player("normal")] * (seats - 1)], rng.getrandbits(32)))


def swaps(view):
    """With the points that each makes."""
    pairs = [(give, take) for give in view.hand for take in view.centre] * (Swap in view.legal)
    return {Swap(view.seat, *pair): points_of(swapped(view.hand, *pair), view.rules.ace) for pair in pairs}


def blunders(view):
    """The kind of blunder that is open to this seat, and the moves that commit it."""
    held, options = points_of(view.hand, view.rules.ace), swaps(view)
    idle = [swap for swap, points in options.items() if not points]
    if held == 2:
        return "breaks_up_two_points", [Give(view.seat, card) for card in view.hand if Give in view.legal] + idle
    if not held and (most := max(options.values(), default=0)):
        return f"passes_over_a_swap_for_{most}", [*idle, Dalje(view.seat)]
    return None, []


def sitting_on_it(view, seed):
    return Dalje(0) if Dalje in view.legal else None


def next_choice(deal):
    """Where seat 0 next has to part with a card or pass, if it keeps its combination instead of declaring it."""
    for state in positions(deal, [sitting_on_it, *[player("normal")] * (deal.seats - 1)], 0):
        if 0 in state.awaited and not (state.swapped and state.phase == "turn"):
            return state
    return deal


def chances_to_blunder(states):
    for before, after in pairwise(states):
        if after.actions[-1].seat == 0:
            deal = next_choice(before) if after.actions[-1] == Sulundar(0) else before
            kind, moves = blunders(view := view_of(deal, 0))
            if moves:
                yield kind, len(before.actions), view, moves


def plant(states, own, rng, grades):
    open_to = list(chances_to_blunder(states))
    rng.shuffle(open_to)
    planted = Counter()
    for kind, index, view, moves in open_to:
        planted[kind] += 1
        if planted[kind] <= PLANTS:
            verdict = judge(Decision(index, view, rng.choice(moves)))
            earlier = [each for each in own.verdicts if each.action < index]
            grades[kind].append(verdict.grade if verdict in Assessment((*earlier, verdict), 0).costliest else None)


def share(grades):
    named = len(grades) - grades.count(None)
    return f"{named}/{len(grades)} = {100 * named / max(1, len(grades)):.1f}%, {grades.count('risk')} as a risk only"


def measure(seats, deals, decks):
    figures = {"seats": seats, "deals": deals}
    kinds = "breaks_up_two_points", "passes_over_a_swap_for_2", "passes_over_a_swap_for_1"
    named, reasons, seconds = {kind: [] for kind in kinds}, Counter(), []
    for level in ("easy", "normal", "hard"):
        accuracies, faulted = [], []
        for number in range(deals):
            states = played(level, seats, name := f"{decks} {seats} {number}")
            start = time.process_time()
            own = assess(record_of(states[-1], [""] * seats), 0)
            seconds.append(time.process_time() - start)
            accuracies += [own.accuracy] if own.verdicts else []
            faulted += [verdict.grade for verdict in own.verdicts]
            reasons.update(verdict.advice.reason for verdict in own.costliest)
            if level == "hard":
                plant(states, own, Random(name), named)
        margin = 1.96 * statistics.stdev(accuracies) / len(accuracies) ** 0.5
        figures[level] = {"accuracy": f"{statistics.mean(accuracies):.1f} +- {margin:.1f}", "named": share(faulted)}
    named["passes_over_any_scoring_swap"] = named[kinds[1]] + named[kinds[2]]
    return figures | {
        "planted_and_named": {kind: share(flags) for kind, flags in named.items()},
        "reasons": dict(reasons.most_common()),
        "cpu_seconds_a_seat": {"mean": round(statistics.mean(seconds), 2), "most": round(max(seconds), 2)},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, nargs="+", default=(2, 4))
    parser.add_argument("--deals", type=int, default=60, help="for each level and table size")
    parser.add_argument("--decks", default="held-out", help="names the series of decks; tune on another")
    arguments = parser.parse_args()
    for seats in arguments.seats:
        print(json.dumps(measure(seats, arguments.deals, arguments.decks)), flush=True)


if __name__ == "__main__":
    main()

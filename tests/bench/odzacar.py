"""Odžačar under `limited` and `per_hand`: `uv run python -m tests.bench.odzacar`.

It prints what the calls cost a table of hard players, and then whether calling by rote wins deals.
"""

import argparse
import json
from itertools import product

from engine.rules import Rules
from tests.support.call_costs import cost_of_calls
from tests.support.computers import measure

RULES = ("limited", "per_hand")
ROTE_CALLERS = (("blind", 2), ("blind", 4), ("caller", 2))  # each with the size of its table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=30, help="deals among hard players, for each size and rule")
    parser.add_argument("--plays", type=int, default=1000, help="plays of each rote caller, for each rule")
    arguments = parser.parse_args()
    for seats, rule in product((2, 4, 6), RULES):
        print(json.dumps({"seats": seats, "rule": rule, **cost_of_calls(seats, rule, arguments.deals)}), flush=True)
    for (name, seats), rule in product(ROTE_CALLERS, RULES):
        figures = measure(name, "yardstick", seats, Rules(odzacar=rule), arguments.plays // seats, "odzacar")
        shown = {key: figures[key] for key in ("deals", "win_share", "ci95", "calls")}
        print(json.dumps({"seats": seats, "rule": rule, "player": name, **shown}), flush=True)


if __name__ == "__main__":
    main()

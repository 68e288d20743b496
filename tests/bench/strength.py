"""How strong the computer players are: `uv run python -m tests.bench.strength`.

Each deal is played once from every seat. Only points before Grabac count, and a shared first place is a
shared win. The last line is JSON for hard against the yardstick.
"""

import argparse
import json
from typing import get_args

from engine.rules import OdzacarRule, Rules
from tests.support.computers import measure

# Name: the measured player, its rivals, seats, its own rule for Odžačar if any, and deals as a share of `--deals`.
MATCHES = {
    "normal-easy": ("normal", "easy", 2, None, 1),
    "normal-yardstick": ("normal", "yardstick", 2, None, 1),
    "hard-normal": ("hard", "normal", 2, None, 0.25),
    "four-players": ("hard", "yardstick", 4, None, 0.25),
    "hard-caller": ("hard", "caller", 2, None, 0.5),
    "odzacar-off": ("hard", "yardstick", 2, "off", 0.5),
    "hard-yardstick": ("hard", "yardstick", 2, None, 1),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000, help="deals in the main match")
    parser.add_argument("--decks", default="held-out", help="names the series of decks; tune on another")
    parser.add_argument("--only", nargs="+", choices=MATCHES, default=MATCHES, help="the matches to play")
    parser.add_argument("--odzacar", choices=get_args(OdzacarRule), default=Rules().odzacar, help="the house rule")
    arguments = parser.parse_args()
    for match in arguments.only:
        name, rival, seats, own_rule, share = MATCHES[match]
        rules = Rules(odzacar=own_rule or arguments.odzacar)
        figures = measure(name, rival, seats, rules, max(2, round(arguments.deals * share)), arguments.decks)
        print(json.dumps({"match": match, **figures}), flush=True)


if __name__ == "__main__":
    main()

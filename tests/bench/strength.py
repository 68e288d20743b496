"""How strong the computer players are: `uv run python -m tests.bench.strength`.

Each deal is played once from every seat. Only points before Grabac count, and a shared first place is a
shared win. The last line is JSON for hard against the yardstick.
"""

import argparse
import json

from engine.rules import Rules
from tests.support.computers import measure

# Name: the measured player, its rivals, seats, rules, and deals as a share of `--deals`.
MATCHES = {
    "normal-easy": ("normal", "easy", 2, Rules(), 1),
    "normal-yardstick": ("normal", "yardstick", 2, Rules(), 1),
    "hard-normal": ("hard", "normal", 2, Rules(), 0.25),
    "four-players": ("hard", "yardstick", 4, Rules(), 0.25),
    "hard-caller": ("hard", "caller", 2, Rules(), 0.5),
    "odzacar-off": ("hard", "yardstick", 2, Rules(odzacar="off"), 0.5),
    "hard-yardstick": ("hard", "yardstick", 2, Rules(), 1),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000, help="deals in the main match")
    parser.add_argument("--decks", default="held-out", help="names the series of decks; tune on another")
    parser.add_argument("--only", nargs="+", choices=MATCHES, default=MATCHES, help="the matches to play")
    arguments = parser.parse_args()
    for match in arguments.only:
        *setting, share = MATCHES[match]
        figures = measure(*setting, max(2, round(arguments.deals * share)), arguments.decks)
        print(json.dumps({"match": match, **figures}), flush=True)


if __name__ == "__main__":
    main()

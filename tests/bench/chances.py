"""Fits the report's chance to win, and checks it on other deals.

uv run python -m tests.bench.chances fit
uv run python -m tests.bench.chances check [--seats 2 4] [--deals 2000]

Each seat is easy, normal or the yardstick, by lot. In two deals of three all grab at the normal level's pace, and in
the third each seat's pace is drawn too.
"""

import argparse
import json

from engine.report import chances as model
from tests.support.chances import (
    check,
    columns,
    fitted,
    samples,
)

FITTED_ON = {2: 2500, 3: 800, 4: 2500, 6: 800, 8: 500, 11: 500}  # deals by seats


def fit():
    groups = [
        columns((model.features(deal), model.can_win(deal), won) for deal, won in samples(seats, deals, "fit"))
        for seats, deals in FITTED_ON.items()
    ]
    model.WEIGHTS.write_text(json.dumps(fitted(groups).round(3).tolist()) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("fit", "check"))
    parser.add_argument("--seats", type=int, nargs="+", default=(2, 4))
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--decks", default="held-out", help="names the series of decks")
    arguments = parser.parse_args()
    if arguments.job == "fit":
        fit()
        return
    for seats in arguments.seats:
        print(json.dumps(check(seats, arguments.deals, arguments.decks)), flush=True)


if __name__ == "__main__":
    main()

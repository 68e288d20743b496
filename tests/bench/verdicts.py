"""How sound the report is: `uv run python -m tests.bench.verdicts [--reports 200]`.

Seat 0 is judged. It plays as easy, as normal or carelessly in turn, against one normal player or three. Each kind of
blunder is also planted once in each deal, in place of one move. It counts as named if the report lists it among
all the deal's own mistakes, those that came later included.
"""

import argparse
import json
import re
import statistics
from collections import Counter, defaultdict
from random import Random

from engine.record import record_of
from engine.report.decider import decider
from engine.report.verdicts import Assessment, assess, decisions, judge
from tests.support.reasons import WORDING, holds
from tests.support.students import studied, with_a_blunder

STYLES = ("easy", "normal", "careless")
SEATS = (2, 4)


def is_named(own, index, deal):
    chosen, _ = decisions(record_of(deal, [""] * deal.seats), 0)
    planted = judge(chosen[-1])
    assert chosen[-1].action == index
    # A player makes at most one wrong grab, since it puts them out.
    others = [each for each in own.verdicts if each and each.action != index and each.grade != "wrong_grab"]
    return planted in Assessment((*others, planted), 0).mistakes


def measure(reports, decks):
    accuracies, named = defaultdict(list), defaultdict(list)
    sentences, claims, causes, facts = (Counter() for _ in range(4))
    for number in range(reports):
        style, seats, name = STYLES[number % len(STYLES)], SEATS[number % len(SEATS)], f"{decks} {number}"
        states = studied(style, seats, name)
        own = assess(record_of(states[-1], [""] * seats), 0)
        accuracies[style] += [own.accuracy] if own.verdicts else []
        sentences.update(re.sub(r"any .*? would|\d+", "#", WORDING.fact(each.reason.why)) for each in own.mistakes)
        claims.update(each.reason.why.claim for each in own.mistakes)
        causes[decider(states[-1], 0, own.corrections).cause] += 1
        facts.update(holds(states[each.action], each.reason) for each in own.verdicts if each)
        for kind, index, deal in with_a_blunder(states, Random(name)):
            named[kind].append(is_named(own, index, deal))
    return {
        "reports": reports,
        "corrections": sentences.total(),
        "commonest_sentences": dict(sentences.most_common(3)),
        "claims": dict(claims.most_common()),
        "reasons_true": f"{facts[True]}/{facts.total()}",
        "planted_and_named": {kind: f"{sum(flags)}/{len(flags)}" for kind, flags in named.items()},
        "accuracy": {style: round(statistics.mean(each), 1) for style, each in accuracies.items()},
        "deciders": dict(causes.most_common()),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=200)
    parser.add_argument("--decks", default="held-out", help="names the series of decks; tune on another")
    arguments = parser.parse_args()
    print(json.dumps(measure(arguments.reports, arguments.decks)))


if __name__ == "__main__":
    main()

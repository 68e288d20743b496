"""Requests under the global limit for each action, and eleven people tapping at once."""

import asyncio
from random import Random

from tests.bench.load.measure import bench
from tests.support.crowd.party import Party
from tests.support.crowd.trials import Rivals
from tests.support.stopwatch import Stopwatch

PACE = 0.8
TOKEN_ACTIONS = 90  # a token lasts this many actions at the real pace of one every 10 s


async def requests(tables=6):
    for name, options in {
        "buttons, four deals": {"deals": "4"},
        "buttons, one deal": {},
        "commands, four deals": {"deals": "4", "by": "commands"},
    }.items():
        async with bench() as (wire, _):
            await wire.settle()
            wire.token_lifetime = TOKEN_ACTIONS * PACE
            watch, set_up = Stopwatch(wire), []
            wire.on_request.append(lambda r, seen=set_up: seen.append(r.under_global_limit and r.method == "POST"))
            parties = [watch.watch(Party(wire, Random(n), pace=PACE, **options)) for n in range(tables)]
            await asyncio.gather(*(party.play() for party in parties))
            await wire.settle()
            report = watch.report()
            yield (
                name,
                {
                    "actions": report["actions"],
                    "per_action": report["under_global_limit_per_action"],
                    "set_up_per_player": round(sum(set_up) / tables / 4, 2),
                    "per_action_after_set_up": round(
                        (report["under_global_limit"] - sum(set_up)) / report["actions"], 3
                    ),
                    "actions_not_shown_in_their_answer": report["actions_not_shown_in_their_answer"],
                },
            )


async def grabac(tables=3):
    async with bench() as (wire, _):
        watch = Stopwatch(wire)
        for number in range(tables):
            await watch.watch(Rivals(wire, Random(number), 11)).play()
        report = watch.report()
        yield (
            "grabac of eleven",
            {name: report[name] for name in ("interactions", "missed_deadlines", "429s", "answer_ms")},
        )

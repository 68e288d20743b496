"""How long a report takes to reach the screen, on the loopback Discord: `uv run python -m tests.bench.report_time`.

A cold report is the first of a bot that has just started, so it waits for the search process, NumPy and Pillow.
"""

import asyncio
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.actions import Give, Odzacar
from engine.play import apply
from engine.rules import Rules
from engine.table.match import LAST_CALL
from tests.support.chances import raced, whole_deal
from tests.support.computers import player, positions, staged
from tests.support.crowd import trials
from tests.support.crowd.matches import store_deal
from tests.support.wire import until

RUNS = 5


def longest_deal():
    deal = staged("2S 6H 9D QC", "3S 6D 9H KC", rules=Rules(odzacar="free"))
    while len(deal.actions) < LAST_CALL:
        for action in Odzacar(0), Give(0, deal.hands[0][0]), Give(1, deal.hands[1][0]):
            deal = apply(deal, action)
    *_, deal = positions(deal, [player("normal")] * 2, 0)
    return [deal, *raced(deal, {0: "normal"}, 0)][-1]


async def seconds_for(trial, person, channel, name, deal):
    store_deal(trial, person, channel, name, deal)
    start = time.monotonic()
    answer = await person.command(channel, "dimnjak replay")
    assert not answer.missed
    await until(lambda: answer.message.latest.files, 90)
    assert "**ana**" in answer.message.latest.text
    return round(time.monotonic() - start, 2)


async def main():
    times, longest = {}, longest_deal()
    for run in range(RUNS):
        tables = {"4 cold": 4, "4 warm": 4, "2 warm": 2, "11 warm": 11}
        deals = {name: whole_deal(seats, f"{name} {run}")[-1] for name, seats in tables.items()}
        with TemporaryDirectory() as folder:
            async with trials.running(Path(folder)) as trial:
                channel, person = trial.wire.add_channel(trial.guild), trial.wire.add_user("ana")
                for number, (name, deal) in enumerate((deals | ({} if run else {"longest": longest})).items()):
                    times.setdefault(name, []).append(await seconds_for(trial, person, channel, f"m{number}", deal))
    print(json.dumps({"actions in the longest": len(longest.actions), "seconds": times}))


if __name__ == "__main__":
    asyncio.run(main())

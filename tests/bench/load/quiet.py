"""A tap after a silence: whether its answer must first open a connection, and what keeping one open costs."""

import asyncio
from collections import Counter
from random import Random

from tests.bench.load.measure import bench
from tests.support.crowd.party import Party
from tests.support.screens import verbs


async def quiet(seconds=60):
    async with bench() as (wire, _):
        party = Party(wire, Random(1), turn_time="24h")  # so that no clock breaks the silence
        while not (party.board() and "hand" in verbs(party.board())):
            await party.step()
        await wire.settle(1)
        requests = []
        wire.on_request.append(requests.append)
        await asyncio.sleep(seconds)
        person, opened, meanwhile = party.people[0], wire.counts.connections, list(requests)
        tap = await person.click(party.panel(person), "Refresh")
        (answer,) = [request for request in requests if request.route.endswith("/callback")]
        yield (
            "quiet",
            {
                "seconds": seconds,
                "answer_on_a_new_connection": answer.connection > opened,
                "answer_ms": round(1000 * (tap.callback_at - tap.dispatched_at), 1),
                "requests_meanwhile": dict(Counter(f"{request.method} {request.route}" for request in meanwhile)),
                "under_global_limit": sum(request.under_global_limit for request in meanwhile),
            },
        )

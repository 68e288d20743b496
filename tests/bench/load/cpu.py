"""CPU for a click, against a bare discord.py bot that is made to send the very same requests."""

import asyncio
import sys
import time
from pathlib import Path
from random import Random

import orjson

from tests.bench.load.measure import bench, cpu_seconds
from tests.support.crowd.party import Party
from tests.support.wire import BotProcess, Interaction

BARE_BOT = Path(__file__).with_name("bare_bot.py")


async def cpu(tables=60, seconds=40):
    async with bench() as (wire, bot):
        parties = [Party(wire, Random(n), pace=1.0, deals="22") for n in range(tables)]
        playing = [asyncio.create_task(party.play()) for party in parties]
        await asyncio.sleep(tables * 11 / 38 + 10)  # until every panel has been sent, and has a token

        clicks, script, by_token, latest = [], [], {}, {}

        def note_click(party, interaction, _):
            clicks.append(interaction)
            script.append([None])
            by_token[interaction.token] = script[-1]
            latest.update({channel.id: script[-1] for channel in (party.channel, *(p.dm for p in party.people))})

        def note_request(request):
            if request.route.endswith("/callback") and request.params["token"] in by_token:
                by_token[request.params["token"]][0] = request.body
            elif request.method == "PATCH" and not request.under_global_limit and request.channel_id in latest:
                latest[request.channel_id].append((request.path, request.body))

        for party in parties:
            party.on_interaction.append(note_click)
        wire.on_request.append(note_request)
        start, sent = cpu_seconds(bot), wire.counts.requests
        await asyncio.sleep(seconds)
        for task in playing:
            task.cancel()
        await asyncio.sleep(0.5)
        real, sent = cpu_seconds(bot) - start, wire.counts.requests - sent
        await bot.kill()
        wire.on_request.remove(note_request)

        (bot.cwd / "script.json").write_bytes(orjson.dumps(script))
        async with BotProcess(wire, bot.cwd, BARE_BOT, python=sys.executable) as bare_bot:
            await asyncio.sleep(3)
            start, resent = cpu_seconds(bare_bot), wire.counts.requests
            shift = time.monotonic() - clicks[0].made_at
            for index, click in enumerate(clicks):
                await asyncio.sleep(click.made_at + shift - time.monotonic())
                data = {"component_type": 2, "custom_id": str(index)}
                Interaction(wire, click.user, click.channel, click.trigger, data, click.clicked)
            await asyncio.sleep(0.5)
            bare, resent = cpu_seconds(bare_bot) - start, wire.counts.requests - resent
        yield (
            "cpu for a click",
            {
                "clicks": len(clicks),
                "requests": {"dimnjak": sent, "bare": resent},
                "ms": {"dimnjak": round(1000 * real / len(clicks), 2), "bare": round(1000 * bare / len(clicks), 2)},
                "ratio": round(real / bare, 2),
            },
        )

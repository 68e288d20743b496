"""Every command, button and autocomplete, and the terminal commands, on a small and a large input."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench import standings
from tests.bench.load.measure import bench
from tests.crowd.party import Party
from tests.data.history import GUILD
from tests.wire import Permission
from tests.wire.process import BOT_SCRIPT

SIZES = {"small": (2, 20, 10), "large": (11, 200_000, 50_000)}  # seats, stored matches, stored players
CASES = Path(__file__).parents[2] / "fixtures" / "cases"


def name_of(interaction):
    data = interaction.data
    if "custom_id" in data:
        prefix, *rest = data["custom_id"].split(":")
        return f"button {rest[1] if prefix == 't' else prefix}"
    inner = [option["name"] for option in data.get("options", ()) if option["type"] == 1]
    return f"{'autocomplete' if interaction.trigger == 4 else 'command'} {' '.join([data['name'], *inner])}"


async def features(rounds=3):
    for size, (seats, matches, players) in SIZES.items():

        async def prepare(wire, path, matches=matches, players=players):
            wire.add_guild().id = GUILD
            await asyncio.to_thread(standings.build, path, matches, players)

        async with bench(prepare=prepare) as (wire, _):
            made = []
            for number in range(rounds):
                await _use_everything(wire, Random(number), seats, made.append)
            times = defaultdict(list)
            for interaction in made:
                assert not interaction.missed, name_of(interaction)
                times[name_of(interaction)].append(1000 * (interaction.callback_at - interaction.dispatched_at))
            figures = {name: [round(median(ms), 1), round(max(ms), 1)] for name, ms in sorted(times.items())}
            yield f"features, {size} (median and worst ms)", figures


async def _use_everything(wire, rng, seats, note):
    guild = wire.guilds[0]
    parties = [Party(wire, rng, seats, by=by, pace=0.15, guild=guild) for by in ("buttons", "commands")]
    solo = Party(wire, rng, 1, computers=["hard"] * (seats - 1), guild=guild)
    for party in (*parties, solo):
        party.odzacar_share = 0.1
        party.on_interaction.append(lambda _, interaction, __: note(interaction))
    await asyncio.gather(*(party.play() for party in parties))

    async def use(interaction):
        note(interaction)
        await asyncio.sleep(0.2)  # within the flood limit
        return (await interaction).message

    person, channel = solo.people[0], solo.channel
    while not (solo.panel(person) and any(b.get("label") == "Hint" for b in solo.panel(person).buttons)):
        await solo.step()
        await asyncio.sleep(0.1)
    await use(person.click(solo.panel(person), "Hint"))
    await use(person.click(solo.board(), "My cards"))
    await use(person.autocomplete(channel, "swap", "give"))
    await use(person.command(channel, "dimnjak hand"))
    await use(person.command(channel, "dimnjak board"))
    await use(person.click(await use(person.click(solo.board(), "Stop")), "Stop the game"))

    (person, rival, *_), channel = parties[0].people, parties[0].channel
    person.permissions |= Permission.MANAGE_GUILD
    result = parties[0].board()
    review = await use(person.click(result, "Review"))
    await use(person.click(review, next(b for b in review.buttons if not b.get("disabled"))))
    await use(person.command(channel, "dimnjak replay"))
    await use(person.autocomplete(channel, "dimnjak replay", "game"))
    await use(person.command(channel, "dimnjak stats", versus=rival))
    board = await use(person.command(channel, "leaderboard", period="all"))
    await use(person.select(board, board.selects[0], board.selects[0]["options"][-1]["value"]))
    await use(person.command(channel, "dimnjak-settings"))
    await use(person.autocomplete(channel, "dimnjak-settings", "time_zone", time_zone="beo"))
    await use(person.command(channel, "dimnjak forget"))
    rules = await use(person.command(channel, "dimnjak rules"))
    await use(person.click(rules, rules.buttons[0]))
    await use(person.click(result, "Rematch"))
    await use(rival.command(channel, "dimnjak join"))
    await use(rival.command(channel, "dimnjak leave"))
    await use(person.command(channel, "dimnjak stop"))


async def terminal(rounds=3):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size, (_, matches, players) in SIZES.items():
            standings.build(folder / f"{size}.db", matches, players)
        record = json.loads((CASES / "odzacar-free.json").read_text())
        hands = [record["deck"][seat * 4] for seat in range(3)]
        record["actions"] = [
            action
            for turn in range(2500)
            for action in [{"seat": 0, "do": "odzacar"}]
            + [{"seat": seat, "do": "give", "card": hands[(seat + turn) % 3]} for seat in range(3)]
        ]
        (folder / "longest.json").write_text(json.dumps(record))
        runs = {
            "--help": (["--help"], "small"),
            "replay, one deal": (["replay", CASES / "whole-deal-1.json"], "small"),
            "replay --json, 560 files": (["replay", "--json", *list(CASES.iterdir()) * 10], "small"),
            "replay, 10,000 actions": (["replay", folder / "longest.json"], "small"),
            "play, to the first prompt": (["play", "--seed", "5"], "small"),
            "play, 11 hard players, to the first prompt": (
                ["play", "--players=11", "--level=hard", "--seed=5"],
                "small",
            ),
            "backup, small": (["backup", folder / "copies" / "copy.db"], "small"),
            f"backup, {(folder / 'large.db').stat().st_size // 10**6} MB": (
                ["backup", folder / "copies" / "copy.db"],
                "large",
            ),
        }
        figures = {}
        for name, (arguments, size) in runs.items():
            times = []
            for _ in range(rounds):
                (folder / "copies").mkdir()
                environment = os.environ | {"DIMNJAK_DB": str(folder / f"{size}.db")}
                started = time.perf_counter()
                done = subprocess.run(
                    [sys.executable, BOT_SCRIPT, *arguments],
                    env=environment,
                    input=b"",
                    capture_output=True,
                    check=False,
                )
                times.append(time.perf_counter() - started)
                assert done.returncode <= 1 and not done.stderr, done.stderr
                shutil.rmtree(folder / "copies")
            figures[name] = round(median(times), 2)
        yield "terminal (median seconds)", figures

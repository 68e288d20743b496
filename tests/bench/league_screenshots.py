"""Draws the league's screens at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.league_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import discord

from engine.results import Participant
from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.league import SOON, beats, close_by_hand, league_page
from tests.support.standings import played


async def main(folder, language="en"):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:
            rng, friends = Random(1), [club.friend() for _ in range(7)]
            namesake, role = club.friend("ana.markovic", nick="Ana"), club.guild.create_role("Šampion")
            admins = club.guild.create_role("Uprava", permissions=discord.Permissions(administrator=True))
            club.env.backend.edit_role(club.guild.id, admins.id, {"position": 20})
            boss = club.friend("Gazda", roles=[admins])

            async def season():
                for _ in range(40):
                    await beats(club, *rng.sample(friends, 2))
                await played(club, f"n{club.now}", [Participant(namesake.id, "Ana"), boss], places=(1, 2))

            async def shoot(message):
                return await capture(club, boss, message)

            def save(name, *images):
                side_by_side(images).quantize(256).save(folder / f"{name}.png", optimize=True)

            settings = [await shoot(await boss.command("dimnjak-settings"))]
            page = await league_page(boss)
            settings.append(await shoot(page))
            await boss.press_stale(page, "league:live:show")
            settings.append(await shoot(page))
            live = await boss.press_stale(page, "league:live:post")
            await boss.press_stale(page, "league:set:monthly")
            await boss.choose(page, role, "league:role")
            for _ in range(3):
                await season()
                await close_by_hand(club, boss)
            await season()
            await club.restart()
            await club.wait(2 * SOON)
            champions = await boss.press_stale(live, "standings:champions")
            own = await boss.press_stale(live, "standings:open")
            save("league", *[await shoot(message) for message in (live, club.public()[-1], champions, own)])
            club.demote_bot()
            await club.restart()
            save("league-settings", *settings, await shoot(await league_page(boss)))


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

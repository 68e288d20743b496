"""Draws Home, the set-up and the welcome at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.home_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from data.language.voice import Voice, language_names
from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.daily import begin, solve
from tests.support.solo import welcome
from tests.support.standings import manager, pick, played

FIRST_SEAT_STARTS = "2H"  # With any stacked deck, the last seat deals.


async def fill(club, ana):
    """Gives her games, lobbies to join, a solved puzzle and a rank."""
    boris, ceca, dejan = (club.friend() for _ in range(3))
    for name, friends in ("spori-sto", [ana, boris, ceca]), ("posle-posla", [boris, ana]), ("kafana", [ana, dejan]):
        channel = club.guild.create_text_channel(name)
        await club.seat(0, friends=friends, channel=channel, by="commands", deck=FIRST_SEAT_STARTS, turn_time="24h")
    await ana.dm_command("dimnjak new")
    await ceca.command("dimnjak new", channel=club.guild.create_text_channel("opšte"))
    await solve(ana, seconds=94)
    for number in range(5):
        await played(club, f"match-{number}", [ana, boris])


async def main(folder, language="en"):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:
            await begin(club)
            hello = await club.move_to_new_server()
            say, ana, boss, shots = Voice(language), club.friend(), manager(club), []

            async def shoot(friend, shown):
                shots.append(await capture(club, friend, shown))
                return shown

            def save(name):
                side_by_side(shots).quantize(256).save(folder / f"{name}.png", optimize=True)
                shots.clear()

            await shoot(ana, hello)
            await shoot(ana, await welcome(club, ana))
            home = await shoot(boss, await boss.press(hello, say("button.home")))
            save("home-empty")

            await shoot(boss, await boss.press(home, say("button.set_up")))
            await shoot(boss, await boss.press(home, say("set_up.change_zone")))
            await pick(boss, home, "Europe/Belgrade")
            await shoot(boss, await boss.press(home, say("set_up.plan_night")))
            await boss.press(home, say("set_up.post"))
            await shoot(boss, await boss.press(hello, language_names()["sr" if language == "en" else "en"]))
            save("home-set-up")

            await fill(club, ana)
            home = await shoot(ana, await ana.command("dimnjak home"))
            await shoot(ana, await ana.press(home, say("home.all_tables", count=5)))
            await shoot(ana, await ana.press(home, say("button.play")))
            save("home")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

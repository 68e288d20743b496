"""Draws the daily puzzle's screens at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.daily_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from data.language.voice import Voice
from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.daily import DAY, begin, cards_on, decoy, solve, take
from tests.support.standings import manager


async def main(folder, language="en"):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:
            await begin(club)
            say, (ana, *others), boss = Voice(language), [club.friend() for _ in range(4)], manager(club)

            def save(name, *images):
                side_by_side(images).quantize(256).save(folder / f"{name}.png", optimize=True)

            for _ in range(2):
                for number, friend in enumerate([*others, ana]):
                    await solve(friend, seconds=58 + 37 * number, mistakes=number % 2)
                await club.restart(DAY)
            await solve(others[0], seconds=203)
            sheet = await ana.command("dimnjak daily")
            await take(ana, sheet, decoy(sheet.buttons))
            await take(ana, sheet, cards_on(sheet.buttons, enabled=True)[2:4])
            playing = await capture(club, ana, sheet)
            await ana.press(sheet, say("daily.undo"))
            await solve(ana, sheet, seconds=141, mistakes=1)
            later = [sheet, await ana.press(sheet, say("share.button")), await ana.command("leaderboard", by="daily")]
            save("daily", playing, *[await capture(club, ana, shown) for shown in later])

            lost = await boss.command("dimnjak daily")
            await boss.press(lost, say("daily.give_up"))
            asking = await capture(club, boss, lost)
            await boss.press(lost, say("daily.show_solution"))
            days, page = await boss.press(lost, say("daily.other_days")), await boss.command("dimnjak-settings")
            await boss.press_stale(page, "morning:set:here")
            await club.wait(5)
            rest = lost, days, page, club.public()[-1]
            save("daily-more", asking, *[await capture(club, boss, shown) for shown in rest])


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

"""Draws the report's screens at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.report_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from data.language.voice import Voice
from engine.results import Participant
from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.review import archived, moves_offered
from tests.support.standings import attached
from tests.support.students import studied

AWKWARD = ("Đorđe Šćepanović-Živković", "Љубица", "**@everyone**", "𝓜𝓪𝓳𝓪 🔥", "李小龙", "محمد", "W" * 32, "i", "", "🎴")
GROUNDS = "#323339", "#ffffff"  # behind a message, in each theme


def in_both_themes(png):
    """At the width that a phone gives a picture, at twice its pixels."""
    picture = Image.open(BytesIO(png)).convert("RGB")
    picture.thumbnail((620, 2000))
    sheets = [Image.new("RGB", (picture.width + 60, picture.height + 60), ground) for ground in GROUNDS]
    for sheet in sheets:
        sheet.paste(picture, (30, 30))
    return side_by_side(sheets, 0)


async def main(folder, language="en"):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:
            ana, watcher = club.friend(), club.friend()
            for seats in (2, 4, 11):
                rivals = [Participant(number + 1, name) for number, name in enumerate(AWKWARD[: seats - 1])]
                await archived(club, f"m{seats}", [ana, *rivals], studied("careless", seats, "16")[-1])
                shown = await ana.command("dimnjak replay")
                in_both_themes(await attached(shown)).save(folder / f"report-picture-{seats}.png")
                shots = [await capture(club, ana, shown, "light")]
                for name in moves_offered(shown)[:1]:
                    await ana.press(shown, name)
                    shots.append(await capture(club, ana, shown))
                    if (answer := Voice(language)("report.retry.answer")) in shown.labels:
                        await ana.press(shown, answer)
                        shots.append(await capture(club, ana, shown))
                if seats == 4:
                    other = await watcher.command("dimnjak replay")
                    shots.append(await capture(club, watcher, other))
                    await watcher.press_stale(other, "review:m4:1:share")
                    shots.append(await capture(club, watcher, club.public()[-1]))
                side_by_side(shots).save(folder / f"report-{seats}.png", optimize=True)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

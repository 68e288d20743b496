"""Draws every screen of `/dimnjak-admin` at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.admin_screenshots FOLDER
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.standings import manager, pick, played


async def draw(club):
    boss, (ana, boris, ceca) = manager(club), [club.friend(name) for name in ("Ana", "Boris Petrović", "Ceca")]
    images = {"questions": [], "answers": []}

    async def shoot(sheet, message):
        images[sheet].append(await capture(club, boss, message))
        return message

    async def ask(command, **options):
        return await shoot("questions", await boss.command(f"dimnjak-admin {command}", **options))

    async def confirm(question):
        return await boss.press(question, question.labels[-1])

    await played(club, "first", [ana, boris, ceca])
    await played(club, "second", [ana, boris, ceca, boss])
    await shoot("answers", await confirm(await ask("void")))
    await shoot("answers", club.public()[-1])
    await confirm(await boss.command("dimnjak-admin restore"))
    await confirm(await ask("bar", player=boris.member))
    await confirm(await ask("reset", player=ana.member))
    await confirm(await ask("reset"))
    log = await shoot("answers", await boss.command("dimnjak-admin log"))
    await shoot("answers", await pick(boss, log, "4"))
    return images


async def main(folder):
    for language in "en", "sr":
        with TemporaryDirectory() as scratch:
            async with open_club(Path(scratch), language=language) as club:
                for name, images in (await draw(club)).items():
                    side_by_side(images).quantize(256).save(folder / f"admin-{name}-{language}.png", optimize=True)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target))

"""Draws the screens that gather people, at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.gathering_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.gathering import challenge, pings, threads


async def main(folder, language="en"):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:
            ana, boris, *others, troll = [club.friend() for _ in range(8)]
            images = []

            async def shoot(friend, message):
                images.append(await capture(club, friend, message))

            async def press(friend, message, verb):
                ids = [button.get("custom_id", "") for button in message.buttons]
                return await friend.press_stale(message, next(id_ for id_ in ids if verb in id_.split(":")))

            def save(name):
                side_by_side(images).quantize(256).save(folder / f"{name}.png", optimize=True)
                images.clear()

            notifying = await boris.command("dimnjak notify")
            await ana.command("dimnjak new")
            await shoot(boris, club.board())
            invitation = await capture(club, boris, pings(club)[0])
            for friend in (boris, *others, troll):
                await friend.command("dimnjak join")
            removed = await ana.command("dimnjak remove", player=troll.member)
            await shoot(ana, club.board())
            await shoot(ana, removed)
            save("gathering-lobby")

            images.append(invitation)
            await shoot(boris, notifying)
            await press(ana, club.board(), "split")
            await shoot(troll, await challenge(troll, boris))
            dealt, duel = threads(club)
            for club.channel in (dealt, duel):
                await shoot(boris, pings(club)[0])
            save("gathering-invitations")

            await boris.command("dimnjak join")
            await troll.command("dimnjak start")
            await press(boris, await boris.command("dimnjak leave"), "resign")
            await shoot(troll, troll.dms[0])
            await shoot(troll, await press(troll, troll.dms[0], "rematch"))
            await shoot(boris, pings(club)[0])
            save("gathering-rematch")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

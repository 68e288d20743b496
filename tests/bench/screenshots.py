"""Draws every screen of a table at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.screenshots FOLDER
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.camera import capture, side_by_side
from tests.support import strategy
from tests.support.club import open_club

DECK = "3S 4H 5D KC  2C 7D 9S KH  2D 7C 9H JS  4C 8D 10C QD  9C 10H AD 6D"


async def main(folder):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), seed=3) as club:

            async def shoot(friend, message):
                return await capture(club, friend, message)

            def save(name, *images):
                side_by_side(images).quantize(256).save(folder / f"{name}.png", optimize=True)

            ana, boris, ceca = friends = [club.friend() for _ in range(3)]
            await ana.command("dimnjak new")
            await boris.press(club.board(), "Join")
            lobby = await shoot(ana, club.board())
            save("lobby", lobby, await shoot(ana, await ana.press(club.board(), "How to play")))
            await ana.command("dimnjak stop")

            await club.seat(3, deck=DECK, friends=friends)
            panels = [await shoot(ana, ana.panel())]
            await ana.press(ana.panel(), "KC")
            panels.append(await shoot(ana, ana.panel()))
            await ana.press(ana.panel(), "4C")
            panels.append(await shoot(ana, ana.panel()))
            save("swap", *panels)
            await ana.press(ana.panel(), "Sulundar")
            await boris.move("swap", ("2C", "8D"))
            board, turn = await shoot(ana, club.board()), await shoot(ceca, ceca.panel())
            await ceca.move("dalje")
            await boris.press(boris.panel(), "Odžačar")
            await boris.press(boris.panel(), "KH")
            save("odzacar", await shoot(boris, boris.panel()), await shoot(ana, club.board()))

            await club.play_until("call", friends)
            await ana.press(club.board(), "Ready")
            call = [await shoot(ana, ana.panel()), await shoot(ana, club.board())]
            await club.play_until("countdown", friends)
            save("call", *call, await shoot(ana, club.board()))
            await club.wait(3.1)
            wanted = strategy.next_grab(club.pool())
            await boris.pick(wanted[:2])
            await ana.grab(wanted)
            await ceca.pick(club.pool()[-1:])
            save("play", board, turn, await shoot(ana, club.board()))
            await boris.press(club.board(), "Grab")
            await ceca.press(club.board(), "Grab")
            await club.play_until("result", friends)
            save("result", await shoot(ana, club.board()), await shoot(ana, ana.panel()))

            await club.seat(3, friends=friends, grabac="reactions", deals="2")
            await club.play_until("race", friends)
            await ana.pick(club.pool()[:2])
            race = [await shoot(ana, message) for message in club.public()[-2:]]
            await ana.pick(club.pool()[:2])
            await club.play_until("break", friends)
            save("reactions", *race, await shoot(ana, club.board()))

            await club.wait(10)
            while not club.table().seats[0].is_away:
                await club.step([boris, ceca])
            away = [await shoot(ana, message) for message in (club.board(), club.public()[-1], ana.panel())]
            await club.restart(downtime=3600)
            await club.wait(1)
            save("absence", *away, await shoot(ana, club.board()))


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target))

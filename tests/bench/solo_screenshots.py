"""Pictures of playing alone and of one's own settings: `python -m tests.bench.solo_screenshots FOLDER`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests import strategy
from tests.bench.camera import capture, side_by_side
from tests.cogs.club import open_club
from tests.cogs.solo.support import play_out, welcome


async def photograph(club, folder):
    def save(name, *shots):
        side_by_side(shots).quantize(256).save(folder / f"{name}.png", optimize=True)

    ana = club.friend()
    hello = await welcome(club, ana)
    game = await ana.press(hello, "Play now")
    first = [await capture(club, ana, hello), await capture(club, ana, game)]
    choice = await capture(club, ana, await ana.press(game, "New game"))
    game = await ana.press(hello, "Play now")
    await play_out(ana, game, lambda table: table.stage == "call")
    call = await capture(club, ana, game)
    await play_out(ana, game, lambda table: table.stage == "race")
    for card in strategy.next_grab(strategy.pool_of(game.buttons))[:2]:
        await ana.press(game, card)
    race = await capture(club, ana, game)
    await ana.press(game, "Clear")
    await play_out(ana, game)
    save("solo", *first, race)
    save("solo-more", call, await capture(club, ana, game), choice)

    me = await ana.dm_command("dimnjak me")
    settings = await capture(club, ana, me)
    await ana.press(me, "Show cards as words")
    await ana.choose(me, "sr-Cyrl")
    save("me", settings, await capture(club, ana, me), await capture(club, ana, await ana.dm_command("dimnjak new")))

    boris, _ = friends = await club.seat(2, deals="2")
    board = await capture(club, boris, club.board())
    await club.play_until("call", friends)
    call = await capture(club, boris, boris.dms[-1])
    await club.play_until("break", friends)
    save("by-dm", board, call, await capture(club, boris, boris.dms[-1]))


async def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), seed=3) as club:
            await photograph(club, folder)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))

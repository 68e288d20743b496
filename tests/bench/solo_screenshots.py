"""Pictures of playing alone and one's own settings: `python -m tests.bench.solo_screenshots FOLDER [THEME]`."""

import asyncio
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.bench.camera import capture, side_by_side
from tests.support import strategy
from tests.support.club import open_club
from tests.support.solo import play_out, welcome
from tests.support.tutorial import begin, follow


async def photograph(club, folder, theme):
    shoot = partial(capture, club, theme=theme)

    def save(name, *shots):
        side_by_side(shots).quantize(256).save(folder / f"{name}.png", optimize=True)

    ana = club.friend()
    hello = await welcome(club, ana)
    game = await ana.press(hello, "Play now")
    first = [await shoot(ana, hello), await shoot(ana, game)]
    choice = await shoot(ana, await ana.press(game, "New game"))
    game = await ana.press(hello, "Play now")
    await play_out(ana, game, lambda table: table.stage == "call")
    call = await shoot(ana, game)
    await play_out(ana, game, lambda table: table.stage == "race")
    for card in strategy.next_grab(strategy.pool_of(game.buttons))[:2]:
        await ana.press(game, card)
    race = await shoot(ana, game)
    await ana.press(game, "Grab")
    await play_out(ana, game)
    save("solo", *first, race)
    save("solo-more", call, await shoot(ana, game), choice)

    me = await ana.dm_command("dimnjak me")
    settings = await shoot(ana, me)
    await ana.press(me, "Show cards as words")
    await ana.choose(me, "sr-Cyrl")
    save("me", settings, await shoot(ana, me), await shoot(ana, await ana.dm_command("dimnjak new")))

    reader = club.friend()
    lesson = await begin(reader)
    await follow(reader, lesson)
    await reader.press(await reader.command("dimnjak me"), "Show cards as words")
    turn, puzzle = await reader.dm_command("dimnjak new"), await reader.command("dimnjak daily")
    await reader.press(turn, turn.labels[5])
    for label in puzzle.labels[:3]:
        await reader.press(puzzle, label)
    shots = [await shoot(reader, shown) for shown in (lesson, turn, puzzle)]
    await play_out(reader, turn, lambda table: table.stage == "race")
    save("tutorial-and-words", *shots, await shoot(reader, turn))

    boris, _ = friends = await club.seat(2, deals="2")
    board = await shoot(boris, club.board())
    await club.play_until("call", friends)
    call = await shoot(boris, boris.dms[-1])
    await club.play_until("break", friends)
    save("by-dm", board, call, await shoot(boris, boris.dms[-1]))


async def main(folder, theme="dark"):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), seed=3) as club:
            await photograph(club, folder, theme)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))

"""Draws the fullest screens, with awkward names, at phone width. Needs Chromium, and a CJK font for those names.

uv run --group screenshots python -m tests.bench.crowded_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.camera import capture, side_by_side
from tests.support import decks, strategy
from tests.support.club import open_club
from tests.support.evening import Evening
from tests.support.gallery import AWKWARD

NAMES = [name or "Ana" for name in AWKWARD]


async def table_of_eleven(club, save):
    friends = await club.seat(
        11, deck=decks.ELEVEN, friends=[club.friend(name) for name in NAMES], deals="2", odzacar="limited"
    )
    first, second, *_, last = friends

    async def shoot(friend, *messages):
        return [await capture(club, friend, message) for message in messages]

    turn = await shoot(first, club.board(), first.panel())
    await last.move("odzacar")
    save("eleven-turn", *turn, *await shoot(second, club.board(), second.panel()))
    await first.move("sulundar")
    call = await shoot(first, club.board())
    await club.play_until("race", friends)
    for friend in friends[:5]:
        await friend.grab(strategy.next_grab(club.pool()))
    for friend in friends[5:8]:
        await friend.pick(club.pool()[:3])
    save("eleven-grabac", *call, *await shoot(first, *club.public()[-2:], first.panel()))
    for friend in friends[5:8]:
        await friend.pick(club.pool()[:3])
    await club.play_until("break", friends)
    between = await shoot(first, club.board())
    await club.play_until("play", friends)
    between += await shoot(first, club.board())
    await club.play_until("result", friends)
    save("eleven-result", *between, *await shoot(first, club.board(), first.panel()))


async def tournament(club, save, size):
    evening = Evening(club)
    await evening.sign_up(size, lambda number: NAMES[number % len(NAMES)], deals="1", rounds=2)
    viewer = evening.friends[1]
    shots = [await capture(club, viewer, evening.message())]
    await evening.press(evening.organiser, "start")
    shots.append(await capture(club, viewer, evening.message()))
    for game in evening.state.playing[:3]:
        await evening.play(evening.thread(game.number))
    for message in evening.message(), await evening.press(viewer, "all"):
        shots.append(await capture(club, viewer, message))
    save(f"tournament-{size}", *shots)


async def main(folder, language="en"):
    def save(name, *images):
        side_by_side(images).save(folder / f"{name}.png")

    for scene, *more in (table_of_eleven,), (tournament, 11), (tournament, 64):
        with TemporaryDirectory() as scratch:
            async with open_club(Path(scratch), language=language) as club:
                await scene(club, save, *more)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

"""Draws the screens that have pictures at phone width, in both themes. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.picture_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from data.language.voice import Voice
from tests.bench.camera import THEMES, capture, side_by_side
from tests.support.club import open_club
from tests.support.evening import Evening
from tests.support.gallery import AWKWARD
from tests.support.solo import play_out
from tests.support.standings import played, seat


async def main(folder, language="en"):
    say, shots = Voice(language), {theme: [] for theme in THEMES}
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:

            async def shoot(friend, *messages):
                for theme, taken in shots.items():
                    taken += [await capture(club, friend, message, theme) for message in messages]

            def save(name):
                for theme, taken in shots.items():
                    side_by_side(taken).save(folder / f"{name}-{theme}.png")
                    taken.clear()

            evening = Evening(club)
            await evening.start(6, rounds=1)
            await evening.play_round()
            await club.wait(31)
            await evening.play_round()
            ana, boris = evening.friends[:2]
            await shoot(ana, evening.message())

            strangers = [club.friend(name) for name in AWKWARD[:9]]
            rng = Random(2)
            for number in range(30):
                await played(club, f"d{number}", rng.sample(evening.friends, 2), places=(1, 2))
            await played(club, "big", [*map(seat, strangers), ana, boris], forfeited={4})
            board = await ana.command("leaderboard")
            await shoot(ana, board, await ana.command("dimnjak stats", versus=boris.member))
            await shoot(strangers[1], await strangers[1].press(board, say("standings.next")))
            save("standings")

            await ana.command("dimnjak new", deals="1")
            await boris.command("dimnjak join")
            await club.start(ana, by="commands")
            while not any(club.table().deal.scores):
                await club.step([ana, boris])
            await shoot(ana, club.board())
            await club.play_until("result", [ana, boris])
            result = club.board()
            own = await ana.press(result, say("picture.button"))
            eleven = await ana.press_stale(result, f"picture:big:{'.' * 11}:en")
            await shoot(ana, result, own, await ana.press(eleven, say("share.button")))
            save("result")

            game = await boris.press_stale(result, "solo")
            await shoot(boris, game)
            await play_out(boris, game)
            await shoot(boris, game, await boris.press(game, say("picture.button")))
            save("solo")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

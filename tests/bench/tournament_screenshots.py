"""Draws a tournament's screens at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.tournament_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from simcord.builders import ChannelHandle

from tests.bench.camera import capture, side_by_side
from tests.support.club import open_club
from tests.support.evening import Evening


def handle(club, message):
    return ChannelHandle(club.env, club.guild, club.env.backend.get_channel(message.channel_id))


async def main(folder, language="en"):
    with TemporaryDirectory() as scratch:
        async with open_club(Path(scratch), language=language) as club:
            evening, shots = Evening(club), []

            async def shoot(friend, *messages):
                for message in messages:
                    club.channel, home = handle(club, message), club.channel
                    shots.append(await capture(club, friend, message))
                    club.channel = home

            def save(name):
                side_by_side(shots).quantize(256).save(folder / f"{name}.png", optimize=True)
                shots.clear()

            boss = evening.organiser
            await evening.sign_up(9, rounds=1, deals="1", starts="20:00", weekly=True)
            ana = evening.friends[0]
            await shoot(boss, evening.message())
            await evening.press(boss, "start")
            await shoot(boss, evening.message(), await evening.press(boss, "organise"))
            await shoot(ana, await evening.press(ana, "mine"))
            save("tournament-start")
            thread = evening.thread_of(ana)
            await shoot(ana, *club.public(thread))
            await evening.play(thread)
            await shoot(ana, club.public(thread)[-1], ana.dms[-1])
            save("tournament-table")
            slow = next(friend for friend in evening.friends if evening.state.game_of(friend.id))
            thread = evening.thread_of(slow)
            await boss.press_stale(await evening.press(boss, "organise"), f"cup:{evening.state.id}:end_round:1")
            await shoot(ana, club.public(thread)[-1], evening.message(), await evening.press(ana, "all"))
            await club.wait(31)
            await shoot(ana, evening.message())
            save("tournament-rounds")
            await evening.play_round()
            await shoot(
                ana, evening.message(), await ana.command("dimnjak tournaments"), await ana.command("dimnjak stats")
            )
            save("tournament-end")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

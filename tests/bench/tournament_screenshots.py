"""Draws a tournament's screens at phone width. Needs Chromium on the PATH.

uv run --group screenshots python -m tests.bench.tournament_screenshots FOLDER [LANGUAGE]
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from simcord.builders import ChannelHandle

from engine.options import DAY
from engine.tournament.state import FINAL_TABLE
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

            boss, listener = evening.organiser, club.friend("Zoran")
            await listener.command("dimnjak notify")
            await evening.sign_up(9, rounds=1, starts="20:00", weekly=True)
            ana, *others = evening.friends
            await shoot(listener, evening.message(), evening.ping())
            await shoot(boss, await evening.press(boss, "organise"))
            question = await boss.command("dimnjak tournament", starts="21:00")
            await shoot(boss, question)
            save("tournament-signup")
            await boss.click(question, question.buttons[0]["custom_id"])
            await shoot(ana, evening.ping())
            await club.wait(evening.state.starts_at - club.now - 9 * 60)
            await shoot(ana, evening.ping())
            for friend in others[:5]:
                await evening.press(friend, "join")
            await shoot(ana, evening.message())
            await shoot(ana, await ana.click(evening.ping(), evening.ping().buttons[0]["custom_id"]))
            save("tournament-check-in")
            for friend in others[5:]:
                await evening.press(friend, "join")
            await club.wait(9 * 60 + 1)
            thread = evening.thread_of(ana)
            await club.play_until("break", evening.seated_at(thread), channel=thread)
            await club.wait(5)
            await shoot(ana, evening.message(), await evening.press(ana, "mine"))
            await evening.play(thread)
            await shoot(ana, club.public(thread)[-1])
            slow = [friend for friend in evening.friends if evening.state.game_of(friend.id)]
            thread = evening.thread_of(slow[0])
            for friend in slow[:-1]:
                await friend.command("dimnjak hand")
            await evening.end_round()
            await shoot(ana, club.public(thread)[-1])
            save("tournament-rounds")
            await shoot(ana, evening.message(), await evening.press(ana, "all"))
            await club.wait(36)
            await shoot(ana, evening.message())
            for friend in evening.seated_at(evening.thread(FINAL_TABLE))[:2]:
                await friend.command("dimnjak hand")
            await evening.end_round()
            await club.wait(1)
            await shoot(ana, evening.message())
            save("tournament-final")
            await shoot(ana, await ana.command("dimnjak tournaments"))
            await club.wait(121)
            await club.restart(downtime=8 * DAY)
            await club.wait(1)
            await shoot(ana, evening.message())
            save("tournament-end")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(target, *sys.argv[2:]))

"""Prints reports as their player sees them, for someone to read: `uv run python -m tests.bench.report_texts`.

Each comes in English and in Serbian. Card pictures are written as text, and buttons in square brackets.
"""

import argparse
import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from data.language.voice import Voice
from engine.cards import label
from engine.results import Participant
from tests.bench.verdicts import SEATS, STYLES
from tests.support.club import open_club
from tests.support.review import archived, moves_offered
from tests.support.students import studied

RIVALS = ("Iskra", "Žar", "Čađa")


def written(shown):
    words = re.sub(r"<:card_(\w+):\d+>", lambda card: label(card[1]), shown.text)
    lines = [*words.splitlines(), " ".join(f"[{name}]" for name in shown.labels)]
    return "".join(f"> {line}\n" for line in lines)


async def screens_of(club, friend, say, number, deal):
    rivals = [Participant(None, name, True) for name in RIVALS[: deal.seats - 1]]
    await archived(club, f"m{number}", [friend, *rivals], deal)
    shown = await friend.command("dimnjak replay")
    screens = [written(shown)]
    for move in moves_offered(shown):
        await friend.press(shown, move)
        if say("report.retry.answer") in shown.labels:
            await friend.press(shown, say("report.retry.answer"))
        screens.append(written(shown))
        await friend.press(shown, say("report.back"))
    return "\n".join(screens)


async def main(count, decks):
    styles = [(STYLES[number % len(STYLES)], SEATS[number % len(SEATS)]) for number in range(count)]
    deals = [studied(style, seats, f"{decks} {number}")[-1] for number, (style, seats) in enumerate(styles)]
    reports = {}
    for language in ("en", "sr"):
        with TemporaryDirectory() as scratch:
            async with open_club(Path(scratch), language=language) as club:
                ana = club.friend()
                for number, deal in enumerate(deals):
                    reports[number, language] = await screens_of(club, ana, Voice(language), number, deal)
    for (number, language), report in sorted(reports.items()):
        print(f"## Report {number + 1} ({language})\n\n{report}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=20)
    parser.add_argument("--decks", default="reading", help="names the series of decks")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.reports, arguments.decks))

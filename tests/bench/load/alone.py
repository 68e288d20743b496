"""Timings of what one person can do: the welcome, solo games, their own settings and the daily puzzle."""

import asyncio
import sqlite3
import time
from contextlib import closing

from tests.support.crowd.loner import Loner
from tests.support.daily import cards_on, decoy, solution
from tests.support.history import GUILD
from tests.support.wire import until


async def first_games(wire, rng, timings):
    person, guild = wire.add_user("Newcomer"), wire.add_guild(has_bot=False)
    channel = wire.add_channel(guild)
    for name, place, cause in (
        ("Home in the DM", person.dm, lambda: person.chat(person.dm, "zdravo")),
        ("welcome in a server", channel, lambda: wire.add_bot(guild)),
    ):
        started = time.monotonic()
        cause()
        await until(lambda place=place: any(message.buttons for message in place.messages), 30)
        timings.add(f"{name}, on screen", time.monotonic() - started)
    own = await timings.use(person.command(channel, "dimnjak me"))
    await timings.use(person.click(own, own.buttons[0]))
    loners = [
        timings.watch(Loner(wire, rng, in_dm=in_dm, pace=0.3, guild=wire.guilds[0]), f"solo in {place}, ")
        for place, in_dm in (("the DM", True), ("a channel", False))
    ]
    await asyncio.gather(*(loner.play() for loner in loners))


async def puzzle(wire, path, solvers, timings):
    person, channel = wire.add_user("Solver"), wire.add_channel(wire.guilds[0])
    with closing(sqlite3.connect(path)) as db:
        is_first = not db.execute("SELECT 1 FROM puzzles").fetchall()
        opening, name = person.command(channel, "dimnjak daily"), "daily, first of the day" if is_first else "daily"
        sheet = await timings.use_until_shown(opening, name, lambda shown: cards_on(shown.buttons))
        if is_first:
            _add_solvers(db, solvers)
    layout, fours = cards_on(sheet.buttons), [decoy(sheet.buttons), *solution(sheet.buttons)]
    for four in fours:
        for card in four:
            tap = person.click(sheet, sheet.buttons[layout.index(card)])
            sheet = await timings.use(tap, "daily, a grab" if card == four[-1] else "daily, a tap")
        if four is fours[0]:
            sheet = await timings.use(person.click(sheet, "Undo"), "daily, Undo")
    await timings.use(person.click(sheet, "Share"), "daily, Share")
    name = f"daily, list of {solvers:,}"
    listed = await timings.use_until_shown(person.click(sheet, "Results"), name, lambda shown: shown.buttons)
    assert f"of {solvers + 1}" in listed.text.replace(",", "") or not is_first, listed.text
    if is_first:  # later the bot has found that the stored players are in no server
        await timings.use(person.click(listed, "Next"), f"{name}, Next")


def _add_solvers(db, count):
    """Of the stored players."""
    (day,) = db.execute("SELECT day FROM puzzles").fetchone()
    grabs = "[" + ",".join(['[["2S","3S","4S","5S"],"kept"]'] * 4) + "]"
    with db:
        db.execute("INSERT INTO puzzlers (user_id) SELECT user_id FROM players WHERE id <= ?", (count,))
        db.execute("INSERT INTO puzzle_entries SELECT ?, ?, id FROM players WHERE id <= ?", (GUILD, day, count))
        db.execute(
            "INSERT OR IGNORE INTO puzzle_attempts SELECT id, FALSE, ?, 0, ?, 'solved', 20 + id % 900 FROM puzzlers",
            (day, grabs),
        )

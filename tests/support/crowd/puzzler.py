"""One person who solves the daily puzzle the long way: a wrong grab, a decoy, Undo, and opening it again."""

import asyncio
import json
from contextlib import suppress

from tests.support.crowd.passing_time import FloodLimit
from tests.support.daily import cards_on, decoy, solution, wrong
from tests.support.wire import NotOffered, until

UNDO = None
PICKED = 1  # a button's style


def stamp_on(sheet):
    """How many grabs and undos it shows."""
    return int(sheet.buttons[0]["custom_id"].split(":")[4])


class Puzzler:
    """Each tap is made until its screen shows it, so the stored grabs must be exactly those that were planned."""

    def __init__(self, wire, person, channel, rng, pace):
        self.person, self.channel, self.rng, self.pace = person, channel, rng, pace
        self._flood_limit = FloodLimit(wire)
        self.plan, self.layout = [], []
        self.steps_shown = 0
        self.setbacks, self.second_attempts = [], []
        self.shared = False

    async def play(self):
        sheet = await self._open(self.channel)
        buttons, self.layout = sheet.buttons, cards_on(sheet.buttons)
        self.plan = [wrong(buttons), decoy(buttons), UNDO, *self.rng.sample(solution(buttons), 4)]
        reopens_at = self.rng.randrange(1, len(self.plan))
        while (step := stamp_on(sheet.latest)) < len(self.plan):
            if step < self.steps_shown:
                self.setbacks.append((self.person.name, self.steps_shown, step))
            self.steps_shown = step
            if step == reopens_at:
                sheet, reopens_at = await self.reopen(self.person.dm) or sheet, None
            else:
                await self._press(sheet, self._next_button(sheet.latest, self.plan[step]))
        self.steps_shown = len(self.plan)
        if result := await self.reopen(self.channel):
            self.shared = bool(await self._press(result, "Share"))
            await self._press(result, "Results")

    def faults(self, audit):
        rows = audit.query(
            "SELECT grabs, ending FROM puzzle_attempts JOIN puzzlers ON id = puzzler JOIN puzzles USING (day)"
            " WHERE user_id = ? AND layout = ?",
            self.person.id,
            " ".join(self.layout),
        )
        stored = [([(sorted(cards), fate) for cards, fate in json.loads(grabs)], ending) for grabs, ending in rows]
        fours = [sorted(four) for four in self.plan if four]
        planned = list(zip(fours, ["wrong", "undone", *["kept"] * 4], strict=False)), "solved"
        return {
            "puzzle grabs lost or doubled": self.setbacks + [(self.person.name, stored)] * (stored[:1] != [planned]),
            "second attempts": self.second_attempts + stored[1:],
        }

    def _next_button(self, sheet, four):
        if four is UNDO:
            return "Undo"
        by_card = dict(zip(self.layout, sheet.buttons, strict=False))
        return next(by_card[card] for card in four if by_card[card]["style"] != PICKED)

    async def _press(self, sheet, button):
        await self._pause()
        with suppress(NotOffered):
            return (await self.person.click(sheet.latest, button)).message

    async def reopen(self, channel):
        sheet = await self._open(channel)
        if cards_on(sheet.buttons) != self.layout:  # midnight has passed
            return None
        if stamp_on(sheet) < self.steps_shown:
            self.second_attempts.append((self.person.name, sheet.text))
        return sheet

    async def _open(self, channel):
        while True:
            if promised := (await self.person.command(channel, "dimnjak daily")).message:
                with suppress(TimeoutError):  # a kill can leave the first of the day unfinished
                    await until(lambda promised=promised: cards_on(promised.latest.buttons), 5)
                    return promised.latest
            await self._pause()

    async def _pause(self):
        if self.pace:
            await asyncio.sleep(self.pace)
        await self._flood_limit.keep_under()

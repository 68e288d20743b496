"""All that can befall a tap in Grabac. Each kind is counted only when it is seen to have hit one."""

import asyncio
import sqlite3
import time
from collections import Counter
from contextlib import asynccontextmanager, closing
from itertools import cycle
from math import inf
from unittest.mock import patch

from tests.support.wire import until

RESUMED, NEW_LOGIN = "taps in a gap that was resumed", "taps lost in a gap that was not"
KILLED, LOCKED = "taps lost to kill -9", "taps refused by a locked database"
OUTAGES = (LOCKED, RESUMED, KILLED, NEW_LOGIN)
ON_BOTH = ("repeated events", "doubled taps", "taps dropped as a flood")
ON_BUTTONS = (*ON_BOTH, "taps too old to answer", "answers that failed")
ON_REACTIONS = (*ON_BOTH, "removals of all reactions", "removals of one letter", "removals of one player's")
WRONG_FOURS = ("wrong fours on a fresh line", "wrong fours on a cleared line")
# Only a button's answer can show that the database was locked.
EXPECTED = [f"{kind}, on buttons" for kind in (*OUTAGES, *ON_BUTTONS, *WRONG_FOURS)] + [
    f"{kind}, on reactions" for kind in (*OUTAGES[1:], *ON_REACTIONS, *WRONG_FOURS)
]
FLOOD = 32  # interactions, just over what one person is allowed at a time


class Mishaps:
    """A `share` of the taps go wrong by themselves. An outage hits every table, after `calm_seconds` without one.

    A kind that has not happened yet does not wait for its turn, so that a short run meets them all.
    """

    def __init__(self, trial, share, calm_seconds):
        self.happened = Counter()
        self._wire, self._bot, self._rng, self._path = trial.wire, trial.bot, trial.rng, trial.audit.path
        self._share, self._calm_seconds = share, calm_seconds
        self._turns = {False: cycle(ON_BUTTONS), True: cycle(ON_REACTIONS)}
        self._holds = cycle((1, 4, 0.3, 6))  # seconds: taps are replayed in time, or too late, or after a pause
        self._outages = cycle(OUTAGES)
        self._outage = self._recovery = None
        self._calm_since = time.monotonic()
        self._in_calm = 0
        self._under_way = set()

    @property
    def missing(self):
        return [kind for kind in EXPECTED if not self.happened[kind]]

    def note(self, party, kind):
        self.happened[f"{kind}, on {party.options['grabac']}"] += 1

    def wants(self, party, kind, share=0):
        return f"{kind}, on {party.options['grabac']}" in self.missing or self._rng.random() < share

    @asynccontextmanager
    async def calm(self):
        """Waits out an outage and holds off the next. Gives the moment since which there has been none."""
        self._in_calm += 1
        try:
            await self.recovered()
            yield self._calm_since
        finally:
            self._in_calm -= 1

    async def recovered(self):
        await until(lambda: not self._outage, 120)
        if self._recovery:
            await self._recovery

    async def tap(self, party, person, place, aim):
        """`aim` is the four that it is part of."""
        if not self._outage and not self._in_calm and (outage := self._due_outage(party, person, aim)):
            await self._begin(outage)
        kinds = ON_REACTIONS if party.on_reactions else ON_BUTTONS
        unseen = [kind for kind in kinds if self.wants(party, kind) and kind not in self._under_way]
        if self._outage:
            await self._tap_in_outage(party, person, place)
        elif self._rng.random() < (0.4 if unseen else self._share):
            kind = self._rng.choice(unseen) if unseen else next(self._turns[party.on_reactions])
            party.trail(person).append(f"({kind})")
            self._under_way.add(kind)
            if await _SPOILERS[kind](self._wire, self._rng, party, person, place):
                self.note(party, kind)
            self._under_way.discard(kind)
        else:
            await _answer_to(party.touch(person, place))

    async def _tap_in_outage(self, party, person, place):
        outage, heard = self._outage, self._wire.gateway.all_connected()
        party.trail(person).append(f"({outage}?)")
        answer = await _answer_to(party.touch(person, place))
        if "could not save" in answer:
            self.note(party, LOCKED)
        elif not heard:
            self.note(party, outage)

    def _due_outage(self, party, person, aim):
        calm_for = time.monotonic() - self._calm_since
        if not any(kind.startswith(OUTAGES) for kind in self.missing):
            return next(self._outages) if calm_for > self._calm_seconds else None
        if any(kind.startswith(WRONG_FOURS) for kind in self.missing):
            return None  # those need calm, and a fresh line comes only once a race
        for kind in OUTAGES:
            # Only a tap that scores has anything to store.
            if calm_for > 0.5 and self.wants(party, kind) and (kind != LOCKED or party.has_picked(person, aim[:3])):
                return kind
        return None

    async def _begin(self, outage):
        self._outage = outage
        self.happened[f"outages with {outage}"] += 1
        if self._outage == LOCKED:
            db = sqlite3.connect(self._path, isolation_level=None)
            db.execute("BEGIN IMMEDIATE")
            ending = _unlock(db)
        elif self._outage == KILLED:
            await self._bot.kill()
            ending = self._bot.start()
        else:
            hold = next(self._holds) if self._outage == RESUMED else 0
            await self._wire.drop_gateway(hold, resumable=self._outage == RESUMED)
            ending = self._bot.wait_connected()
        self._recovery = asyncio.create_task(self._recover(ending))

    async def _recover(self, ending):
        try:
            await ending
            await asyncio.sleep(0.3)
        finally:
            self._outage, self._calm_since = None, time.monotonic()


async def _unlock(db):
    with closing(db):
        await asyncio.sleep(1.2)


async def _answer_to(tap):
    return (await tap).message.text if tap and (await tap).message else ""


async def _repeat(wire, rng, party, person, place):
    with patch.object(wire.weather, "repeat_share", 1):
        tap = party.touch(person, place)
    await _answer_to(tap)
    return True


async def _double(wire, rng, party, person, place):
    await asyncio.gather(*(_answer_to(party.touch(person, place)) for _ in range(2)))
    return True


async def _flood(wire, rng, party, person, place):
    party.count_presses(person, FLOOD)
    await asyncio.gather(*(person.autocomplete(party.channel, "swap", "give") for _ in range(FLOOD)))
    # A reaction has no answer, so the refusal of what follows it stands for its own.
    return "too fast" in await _answer_to(party.touch(person, place) or person.command(party.channel, "dalje"))


async def _hold_back(wire, rng, party, person, place):
    with patch.object(wire.gateway, "dispatch"):
        tap = party.touch(person, place)
    await tap
    await asyncio.sleep(0.3)
    tap.dispatch()
    await _maybe_retry(rng, party, person, place)
    return tap.missed


async def _fail_answer(wire, rng, party, person, place):
    tap = party.touch(person, place)
    failure = wire.weather.fail("POST", f"/interactions/{tap.id}/", rng.choice([500, 503]), times=inf)
    await tap
    wire.weather.injections.remove(failure)
    await _maybe_retry(rng, party, person, place)
    return tap.missed


async def _maybe_retry(rng, party, person, place):
    """The client has said that the interaction failed. Some tap that card again, and some go on."""
    if rng.random() < 0.5:
        party.trail(person).append("(tapped again)")
        await party.touch(person, place)


async def _remove_all(wire, rng, party, person, place):
    party.touch(person, place)
    wire.clear_reactions(place[0])
    return True


async def _remove_letter(wire, rng, party, person, place):
    party.touch(person, place)
    there = place[1] in place[0].reactions
    wire.clear_reactions(*place)
    return there


async def _remove_own(wire, rng, party, person, place):
    party.touch(person, place)
    own = [(m, letter) for m in party.channel.messages for letter, ids in m.reactions.items() if person.id in ids]
    party.count_presses(person, len(own))
    for message, letter in own:
        wire.remove_reaction(message, person, letter)
    return bool(own)


_SPOILERS = {
    "repeated events": _repeat,
    "doubled taps": _double,
    "taps dropped as a flood": _flood,
    "taps too old to answer": _hold_back,
    "answers that failed": _fail_answer,
    "removals of all reactions": _remove_all,
    "removals of one letter": _remove_letter,
    "removals of one player's": _remove_own,
}

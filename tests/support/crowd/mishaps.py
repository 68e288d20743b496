"""All that can befall a tap in Grabac. Each kind is counted only when it is seen to have hit one."""

import asyncio
import sqlite3
import time
from collections import Counter
from contextlib import closing
from itertools import cycle
from math import inf
from typing import NamedTuple
from unittest.mock import patch

from tests.support.wire import until

GRAB = "Grab"
RESUMED, NEW_LOGIN = "taps in a gap that was resumed", "taps lost in a gap that was not"
KILLED, LOCKED = "taps lost to kill -9", "taps refused by a locked database"
OUTAGES = (RESUMED, KILLED, NEW_LOGIN, LOCKED)
STRAY, REMOVED = "stray taps on a fifth card", "removals of one player's reaction"
STRAYS = (STRAY, REMOVED)  # These can pick a card that was not aimed at.
OVERTAKEN = "taps that Grab overtook"
ON_ANY = ("lost taps", "repeated events", "doubled taps", "taps dropped as a flood")
ON_INTERACTIONS = ("taps too old to answer", "answers that failed")
# By what is tapped: a card's button, a card's letter, or Grab. Only Grab has anything to store.
SPOILT_BY = {
    "buttons": (*ON_ANY, *ON_INTERACTIONS, STRAY, OVERTAKEN, RESUMED, KILLED, NEW_LOGIN),
    "reactions": (
        *ON_ANY,
        *("removals of all reactions", "removals of one letter", REMOVED),
        *(STRAY, OVERTAKEN, RESUMED, KILLED, NEW_LOGIN),
    ),
    GRAB: (*ON_ANY, *ON_INTERACTIONS, *OUTAGES),
}
# The taps that end with the cards a, b, c and d picked. The card x is another.
PRELUDES = {
    "wrong fours picked straight": lambda a, b, c, d, x: (a, b, c, d),
    "wrong fours after a double tap": lambda a, b, c, d, x: (a, b, b, c, b, d),
    "wrong fours after a fifth card was put back": lambda a, b, c, d, x: (a, x, b, c, d, x),
    "wrong fours after a Grab of too few": lambda a, b, c, d, x: (a, x, GRAB, a, b, c, d),
    "wrong fours after a Grab of too many": lambda a, b, c, d, x: (a, b, c, d, x, GRAB, a, b, c, d),
}
EXPECTED = [
    *(f"{kind}, on {control}" for control, kinds in SPOILT_BY.items() for kind in kinds),
    *(f"{prelude}, on {control}" for control in ("buttons", "reactions") for prelude in PRELUDES),
]
FLOOD = 32  # interactions, just over what one person is allowed at a time


class Mishap(NamedTuple):
    kind: str
    control: str  # a key of `SPOILT_BY`


class Mishaps:
    """A `share` of the fours have one faulty tap. An outage hits every table, after `calm_seconds` without one.

    A kind that has not happened yet does not wait for its turn, so that a short run meets them all.
    """

    def __init__(self, trial, share, calm_seconds):
        self.happened = Counter()
        self.outages = 0  # that have begun
        self._wire, self._bot, self._rng, self._path = trial.wire, trial.bot, trial.rng, trial.audit.path
        self._share, self._calm_seconds = share, calm_seconds
        self._holds = cycle((0.3, 1, 4, 6))  # seconds: taps are replayed in time, or too late, or after an outage
        self._outage_turns = cycle(OUTAGES)
        self._outage = self._recovery = None
        self._calm_since = time.monotonic()
        self._under_way = set()

    @property
    def missing(self):
        return [kind for kind in EXPECTED if not self.happened[kind]]

    @property
    def is_in_outage(self):
        return self._outage is not None

    def is_missing(self, kind, control):
        return not self.happened[f"{kind}, on {control}"]

    def note(self, kind, control):
        self.happened[f"{kind}, on {control}"] += 1

    async def recovered(self):
        await until(lambda: not self._outage, 120)
        if self._recovery:
            await self._recovery

    def choose(self, party):
        """What is to befall the next four at this table, if anything."""
        rng = self._rng
        possible = [Mishap(kind, control) for control in (party.grab_by, GRAB) for kind in SPOILT_BY[control]]
        may_begin_outage = not any(each.kind in OUTAGES for each in self._under_way) and not self._outage
        unseen = [each for each in possible if self.is_missing(*each) and each not in self._under_way]
        unseen = [each for each in unseen if may_begin_outage or each.kind not in OUTAGES]
        if unseen:
            mishap = rng.choice(unseen)
        elif may_begin_outage and time.monotonic() - self._calm_since > self._calm_seconds:
            outage = next(self._outage_turns)
            mishap = rng.choice([each for each in possible if each.kind == outage])
        elif rng.random() < self._share:
            mishap = rng.choice([each for each in possible if each.kind not in OUTAGES])
        else:
            return None
        self._under_way.add(mishap)
        return mishap

    async def tap_all(self, party, person, cards, places, mishap, gives_up):
        """Four cards and Grab, with the mishap at one of them. Returns whether anything hit a tap."""
        taps, spoilt, hits = [*cards, GRAB], None, []
        if mishap:
            spoilt = GRAB if mishap.control == GRAB else self._rng.choice(cards)
        if mishap and mishap.kind == OVERTAKEN:
            taps = [*(tapped for tapped in taps if tapped != spoilt), spoilt]
        others = [place for tapped, place in places.items() if tapped not in taps]
        for tapped in taps:
            if tapped == GRAB and gives_up():
                break
            party.trail(person).append(f"{tapped} ({mishap.kind})" if tapped == spoilt else tapped)
            tap = _Tap(self._wire, self._rng, party, person, places[tapped], others)
            if tapped == spoilt and mishap.kind not in OUTAGES:
                hit = mishap.kind if await _SPOILERS[mishap.kind](tap) else None
            elif tapped == spoilt and mishap.kind == LOCKED:
                hit = await self._tap_while_locked(tap)
            else:
                if tapped == spoilt:
                    await self._begin(mishap.kind)
                hit = await self._tap(tap)
            if hit:
                hits.append(hit)
                self.note(hit, GRAB if tapped == GRAB else party.grab_by)
        self._under_way.discard(mishap)
        return bool(hits)

    async def _tap(self, tap):
        """Returns the outage that hit it, if any. Nobody waits for an answer that cannot come."""
        if self._outage in (RESUMED, KILLED, NEW_LOGIN) and not self._wire.gateway.all_connected():
            tap.make()
            return self._outage
        return LOCKED if "could not save" in await _answer_to(tap.make()) else None

    async def _tap_while_locked(self, tap):
        self._note_outage(LOCKED)
        with closing(sqlite3.connect(self._path, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            hit = await self._tap(tap)
        self._end_outage()
        return hit

    async def _begin(self, outage):
        self._note_outage(outage)
        if outage == KILLED:
            await self._bot.kill()
            await until(lambda: not self._wire.gateway.all_connected())
            ending = self._bot.start()
        else:
            await self._wire.drop_gateway(next(self._holds) if outage == RESUMED else 0, resumable=outage == RESUMED)
            ending = self._bot.wait_connected()
        self._recovery = asyncio.create_task(self._recover(ending))

    async def _recover(self, ending):
        try:
            await ending
        finally:
            self._end_outage()

    def _note_outage(self, outage):
        self._outage = outage
        self.outages += 1
        self.happened[f"outages with {outage}"] += 1

    def _end_outage(self):
        self._outage, self._calm_since = None, time.monotonic()


class _Tap(NamedTuple):
    wire: object
    rng: object
    party: object
    person: object
    place: tuple  # a message, and its button or letter
    others: list  # the places of the cards that are not aimed at

    def make(self):
        return self.party.touch(self.person, self.place)


async def _answer_to(interaction):
    """A reaction has none."""
    if interaction is None:
        return ""
    await interaction
    return interaction.message.text if interaction.message else ""


async def _lose(tap):
    """It never leaves the person's phone."""
    return True


async def _come_late(tap):
    await _answer_to(tap.make())
    return True


async def _repeat(tap):
    with patch.object(tap.wire.weather, "repeat_share", 1):
        made = tap.make()
    await _answer_to(made)
    return True


async def _double(tap):
    await asyncio.gather(_answer_to(tap.make()), _answer_to(tap.make()))
    return True


async def _stray(tap):
    await _answer_to(tap.make())
    if tap.others:
        await _answer_to(tap.party.touch(tap.person, tap.rng.choice(tap.others)))
    return bool(tap.others)


async def _flood(tap):
    person, channel = tap.person, tap.party.channel
    tap.party.count_presses(person, FLOOD)
    await asyncio.gather(*(person.autocomplete(channel, "swap", "give") for _ in range(FLOOD)))
    # A reaction has no answer, so the refusal of what follows it stands for its own.
    return "too fast" in await _answer_to(tap.make() or person.command(channel, "dalje"))


async def _hold_back(tap):
    with patch.object(tap.wire.gateway, "dispatch"):
        made = tap.make()
    await made
    made.dispatch()
    await _maybe_retry(tap)
    return made.missed


async def _fail_answer(tap):
    made, weather = tap.make(), tap.wire.weather
    failure = weather.fail("POST", f"/interactions/{made.id}/", tap.rng.choice([500, 503]), times=inf)
    await made
    weather.injections.remove(failure)
    await _maybe_retry(tap)
    return made.missed


async def _maybe_retry(tap):
    """The client has said that the interaction failed. Some tap again, and some go on."""
    if tap.rng.random() < 0.5:
        tap.party.trail(tap.person).append("(tapped again)")
        await tap.make()


async def _remove_all(tap):
    tap.make()
    tap.wire.clear_reactions(tap.place[0])
    return True


async def _remove_letter(tap):
    tap.make()
    message, letter = tap.place
    was_there = letter in message.reactions
    tap.wire.clear_reactions(message, letter)
    return was_there


async def _remove_own(tap):
    """To the bot, that looks like one more tap of their own."""
    tap.make()
    person, messages = tap.person, tap.party.channel.messages
    own = [(message, letter) for message in messages for letter, ids in message.reactions.items() if person.id in ids]
    if own:
        message, letter = tap.rng.choice(own)
        tap.party.count_presses(person)
        tap.wire.remove_reaction(message, person, letter)
    return bool(own)


_SPOILERS = {
    "lost taps": _lose,
    "repeated events": _repeat,
    "doubled taps": _double,
    "taps dropped as a flood": _flood,
    "taps too old to answer": _hold_back,
    "answers that failed": _fail_answer,
    "removals of all reactions": _remove_all,
    "removals of one letter": _remove_letter,
    REMOVED: _remove_own,
    STRAY: _stray,
    OVERTAKEN: _come_late,
}

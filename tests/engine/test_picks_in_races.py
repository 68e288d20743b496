"""Seeded races in which taps go astray, against a player who taps four cards and Grab without looking at the picks."""

from contextlib import suppress
from functools import cache
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from engine.cards import in_order
from engine.combinations import combinations_in, kind_of
from engine.events import Grabbed
from engine.refusal import Refused
from engine.table.events import AskedToRaceAlone, Moved
from engine.table.phases import Call
from engine.table.waits import begin_wait
from tests.support.bare_tables import after, running_unstored, started, when_due

GRAB = "Grab"
MISHAPS = ("lost", "doubled", "stray", "rival", "restart")
WAYS = ("together", "alone")


@cache
def laid_out(seed, way):
    table = started(2 + seed % 5, seed, turn_seconds=60 if way == "together" else 3600)
    deal = table.deal
    pool = in_order(deal.deck[: 4 * deal.seats + 8])
    match = replace(table.match, deal=replace(deal, phase="grabac", turn=None, pool=pool))
    table = begin_wait(table, Call(match), 0)
    return when_due(when_due(table)) if way == "together" else after(table, AskedToRaceAlone(1))


class Race:
    """It is seen from the first seat."""

    def __init__(self, seed, way):
        self.rng, self.way = Random(seed), way
        self.live = running_unstored(laid_out(seed, way))
        self.stamp = self.live.view(0).stamp("grab")

    @property
    def deal(self):
        return self.live.view(0).deal

    @property
    def grabs(self):
        return [event.cards for event in self.deal.events if type(event) is Grabbed and event.seat == 0]

    def combination(self):
        return tuple(self.rng.sample(self.rng.choice(list(combinations_in(self.deal.pool, "both"))), 4))

    def wrong_four(self):
        fours = (tuple(self.rng.sample(self.deal.pool, 4)) for _ in range(100))
        return next(four for four in fours if not kind_of(four, "both"))

    async def tap(self, *taps):
        for tap in taps:
            with suppress(Refused):
                await (self.live.grab_picks(1, self.stamp) if tap == GRAB else self.live.tap_pool(1, tap, self.stamp))

    async def tap_with(self, mishap, tap):
        if mishap == "doubled":
            await self.tap(tap)
        elif mishap == "stray":
            await self.tap(self.rng.choice(self.deal.pool))
        elif mishap == "rival" and self.way == "together":
            await self.live.send(Moved(2, "grab", self.combination()))
        elif mishap == "restart":
            self.live = running_unstored(self.live.table)
        if mishap != "lost":
            await self.tap(tap)

    async def aim(self, cards, mishap, position):
        taps = (*cards, GRAB)
        await self.tap(*taps[:position])
        await self.tap_with(mishap, taps[position])
        await self.tap(*taps[position + 1 :])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("mishap", MISHAPS)
async def test_no_single_faulty_tap_puts_out_someone_who_aims_at_a_combination(mishap, way):
    for seed, position in product(range(12), range(5)):
        race = Race(seed, way)
        cards = race.combination()
        await race.aim(cards, mishap, position)
        assert not race.deal.out, (seed, position)
        await race.tap(GRAB)
        if race.deal.phase == "grabac" and set(cards) <= set(race.deal.pool):  # The second try mends it.
            await race.tap(*cards, GRAB)
            assert race.grabs == [in_order(cards)], (seed, position)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("before", [None, *MISHAPS])
async def test_a_wrong_four_puts_them_out_whatever_they_tapped_before(before, way):
    tried = 0
    for seed, position in product(range(12), range(5)):
        race = Race(seed, way)
        await race.aim(race.combination(), before, position)
        await race.tap(GRAB)
        if race.deal.phase == "grabac":
            await race.tap(*race.wrong_four(), GRAB)
            assert race.deal.out == {0}, (seed, position)
            tried += 1
    assert tried > 40


@pytest.mark.parametrize("count", [0, 3, 5])
async def test_grab_puts_back_fewer_or_more_than_four_at_no_cost(count):
    race = Race(0, "together")
    before = race.deal
    await race.tap(*before.pool[:count], GRAB)
    assert (race.deal, race.live.pool_picks[0].cards) == (before, ())


async def test_late_is_only_late():
    race = Race(4, "together")
    cards = race.combination()
    await race.tap(*cards)
    await race.live.send(Moved(2, "grab", cards))
    await race.tap(GRAB)
    assert (race.deal.out, race.grabs, race.live.pool_picks[0].was_late) == (set(), [], True)

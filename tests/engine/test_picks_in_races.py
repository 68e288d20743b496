"""Seeded races in which taps go astray, against a player who taps in fours and never looks at their picks."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from engine.actions import Grab
from engine.cards import in_order, shuffled
from engine.combinations import combinations_in, kind_of
from engine.deal import new_deal
from engine.play import apply
from engine.rules import Rules
from engine.table.picks import Picks, protect, tap_pool
from engine.view import view_of

MISHAPS = ("lost", "doubled", "foreign", "rival", "restart")


class Race:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        deck, seats = shuffled(rng), rng.randint(2, 6)
        self.laid_out = in_order(deck[: 4 * seats + 4])
        self.deal = replace(new_deal(deck, seats, 0, Rules()), phase="grabac", turn=None, pool=self.laid_out)
        self.picks, self.story, self.counts = Picks(), [], Counter()

    def combination(self):
        found = list(combinations_in(self.deal.pool, "both")) if self.deal.phase == "grabac" else []
        return self.rng.sample(self.rng.choice(found), 4) if found else None

    def tap(self, card):
        if self.deal.phase == "grabac" and not self.deal.out:
            self.story.append(card)
            self.counts["late"] += card not in self.deal.pool
            self.picks, grab = tap_pool(view_of(self.deal, 0), self.picks, card)
            if grab:
                self.deal = apply(self.deal, grab)
                self.counts["grabs"] += 1

    def aim(self, cards, mishaps=(), rate=0):
        for card in cards:
            mishap = self.rng.choice(mishaps) if self.rng.random() < rate else None
            if mishap:
                self.story.append(mishap)
                self.counts[mishap] += 1
            if mishap == "lost":
                self.picks = protect(self.picks)
                continue
            if mishap == "restart":
                self.picks = protect(Picks())
            elif mishap == "doubled":
                self.tap(card)
            elif mishap == "foreign":
                self.picks = protect(self.picks)
                self.tap(self.rng.choice(self.laid_out))
            elif mishap == "rival" and (taken := self.combination()):
                self.deal = apply(self.deal, Grab(1, tuple(taken)))
                self.story.append(taken)
                if not set(taken).isdisjoint(cards) and self.rng.random() < 0.5:
                    return  # they see it go, and start on another four
            self.tap(card)

    def run(self, mishaps, rate):
        for _ in range(12):
            if cards := self.combination():
                self.story.append("|")
                self.aim(cards, mishaps, rate)

    def wrong_four(self):
        fours = (self.rng.sample(self.deal.pool, 4) for _ in range(100))
        return next((four for four in fours if not kind_of(tuple(four), "both")), None)


@pytest.mark.parametrize("mishaps", [*((mishap,) for mishap in MISHAPS), MISHAPS], ids="+".join)
def test_aiming_at_real_combinations_never_puts_anyone_out(mishaps):
    counts = Counter()
    for seed in range(300):
        race = Race(seed)
        race.run(mishaps, rate=(0.05, 0.15, 0.4)[seed % 3])
        assert not race.deal.out, (seed, race.story)
        counts += race.counts
    assert all(counts[mishap] > 50 for mishap in mishaps)
    assert counts["grabs"] > 300
    assert counts["late"] or "rival" not in mishaps


@pytest.mark.parametrize("before", ["nothing", "a score", "a rival's grab", "a lost tap and Clear"])
def test_a_wrong_four_in_step_puts_them_out(before):
    tried = 0
    for seed in range(150):
        race = Race(seed)
        if not (cards := race.combination()):
            continue
        if before == "a score":
            race.aim(cards)
        elif before == "a rival's grab":
            race.deal = apply(race.deal, Grab(1, tuple(cards)))
        elif before == "a lost tap and Clear":
            race.aim(cards[:2], ["lost"], 0.5)
            race.picks = Picks()
        if race.deal.phase == "grabac" and (wrong := race.wrong_four()):
            race.aim(wrong)
            assert race.deal.out == {0}, (seed, race.story)
            tried += 1
    assert tried > 100

"""The computer players, as their callers see them."""

import subprocess
import sys
from collections import Counter
from itertools import chain, pairwise
from pathlib import Path
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from engine.actions import Give, Odzacar, Sulundar, Swap
from engine.cards import in_order, shuffled
from engine.computer import decide, plan_grab
from engine.events import Fumbled, GrabacBegan
from engine.play import apply
from engine.rules import Level, Rules
from engine.view import view_of
from tests.support.computers import LIMITED, RULES, measure, played, staged

LEVELS = get_args(Level)


@pytest.mark.parametrize(
    ("levels", "rules"),
    [
        (["hard", "hard"], Rules(odzacar="free", grabac_start="late")),
        (["hard", "easy", "normal"], Rules(ace="low", odzacar="free")),
        (["normal", "hard", "easy", "hard", "easy"], Rules(odzacar="off", grabac_start="late")),
        (["hard", "hard"], Rules(odzacar="per_hand", grabac_start="late")),
        (["hard", "easy", "hard", "normal"], Rules(odzacar="per_hand")),
        (["hard"] * 11, Rules(odzacar="free", grabac_start="late")),
        *[((["easy", "normal"] * 6)[:seats], Rules("high", "free", "late")) for seats in range(2, 12)],
    ],
)
def test_any_mix_plays_a_deal_to_its_end(levels, rules):
    deal = played(levels, len(levels), rules)[-1]
    while deal.phase == "grabac":
        plans = [plan_grab(view_of(deal, seat), level, 0) for seat, level in enumerate(levels)]
        deal = apply(deal, min(filter(None, plans), key=lambda plan: plan[0])[1])
    assert deal.phase == "over"
    assert [decide(view_of(deal, seat), level, 0) for seat, level in enumerate(levels)] == [None] * deal.seats


@pytest.mark.parametrize("level", LEVELS)
def test_reshuffling_hidden_cards_never_changes_a_decision(level):
    rng, phases = Random(1), Counter()
    deals = chain.from_iterable(played(["easy"] * (2 + seed % 2), seed) for seed in range(8))
    for deal in (deal for deal in deals if deal.awaited):
        phases[deal.phase, deal.seats] += 1
        if phases[deal.phase, deal.seats] > (15 if deal.phase == "turn" else 5):
            continue
        seat = deal.awaited[0]
        hidden = [card for card in chain(*deal.hands, deal.reserve) if card not in deal.hands[seat]]
        moved = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        twin = replace(
            deal,
            deck=shuffled(rng),
            hands=tuple(in_order(moved.get(card, card) for card in hand) for hand in deal.hands),
            reserve=tuple(map(moved.get, deal.reserve)),
            given=tuple(map(moved.get, deal.given)),
        )
        assert twin.hands != deal.hands
        assert decide(view_of(twin, seat), level, 7) == decide(view_of(deal, seat), level, 7)
    assert {phase for phase, _ in phases} == {"turn", "odzacar", "remont"}


@pytest.mark.parametrize("level", LEVELS)
def test_a_run_is_declared_out_of_turn_and_before_giving(level):
    deal = staged("2S 6H 9D QC", "3S 3H 4D 5C", rules=LIMITED)
    assert decide(view_of(deal, 1), level, 0) == Sulundar(1)
    assert decide(view_of(apply(deal, Odzacar(0)), 1), level, 0) == Sulundar(1)


@pytest.mark.parametrize("level", LEVELS)
def test_nobody_calls_twice_in_a_turn_even_when_that_is_free(level):
    deal = staged("2S 6H 9D QC", "3S 6D 9H KC", "2H 6S 9C QD", rules=Rules(odzacar="free"))
    for action in (Odzacar(0), Give(0, "6H"), Give(1, "6D")):
        deal = apply(deal, action)
    assert Odzacar(0) not in [decide(view_of(deal, 0), level, seed) for seed in range(20)]


@pytest.mark.parametrize("rule", ["per_hand", "free"])
def test_a_computer_calls_only_on_its_own_turn(rule):
    steps = chain.from_iterable(pairwise(played(["hard", "normal"], seed, Rules(odzacar=rule))) for seed in range(2))
    calls = [(after.actions[-1].seat, before.turn) for before, after in steps if type(after.actions[-1]) is Odzacar]
    assert (0, 0) in calls
    assert all(caller == on_turn for caller, on_turn in calls)


def test_hard_keeps_a_card_that_the_rival_is_seen_to_need():
    deal = staged("5D 10S JH KC", "4C 8H JD AS", "5S 5H 2D 8D", rules=Rules(odzacar="off"))
    for swap in (Swap(1, "8H", "5S"), Swap(1, "JD", "5H")):
        deal = apply(replace(deal, turn=1), swap)
    view = view_of(deal, 0)
    assert decide(view, "normal", 0).give == "5D"
    assert "5D" in apply(deal, decide(view, "hard", 0)).hands[0]


@pytest.mark.parametrize("seed", [4, 19])
def test_hard_does_not_run_a_deal_dry(seed):
    # In these deals the search alone would swap to and fro for 15 rounds, to put off a remont.
    assert GrabacBegan("dry") not in played(["hard", "yardstick"], seed)[-1].events


def test_normal_beats_easy():
    assert measure("normal", "easy", 2, RULES, 25, "test")["win_share"] > 0.55


def test_only_hard_loads_numpy():
    script = """
import sys
import data.language.hints
from engine.computer import decide, plan_grab
from tests.support.computers import Random, Rules, new_deal, player, positions, shuffled, view_of
first, *_, last = positions(new_deal(shuffled(Random(1)), 6, 0, Rules()), [player("easy"), player("normal")] * 3, 1)
assert plan_grab(view_of(last, 0), "hard", 0) and "numpy" not in sys.modules
decide(view_of(first, 0), "hard", 0)
assert "numpy" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


def test_grabs_leave_a_person_time_and_only_easy_ones_go_wrong():
    deal = played(["normal"] * 6, 2)[-1]
    waits, wrong = {}, {}
    for level in LEVELS:
        plans = [plan_grab(view_of(deal, 0), level, seed) for seed in range(60)]
        waits[level] = [seconds for seconds, _ in plans]
        wrong[level] = sum(Fumbled(0, grab.cards) in apply(deal, grab).events for _, grab in plans)
    assert all(7 <= seconds < 25 for seconds in chain(*waits.values()))
    assert all(sum(waits[slower]) > sum(waits[faster]) for slower, faster in pairwise(LEVELS))
    assert 0 < wrong["easy"] < 30
    assert wrong["normal"] == wrong["hard"] == 0
    assert plan_grab(view_of(replace(deal, out=frozenset({0})), 0), "hard", 0) is None

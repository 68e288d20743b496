import json
import re
from collections import deque
from copy import deepcopy
from itertools import combinations, islice, pairwise
from random import Random
from typing import get_args

import pytest

from engine import events
from engine.actions import Dalje, Give, Grab, Odzacar, Remont, Stop, Sulundar, Swap
from engine.cards import DECK, in_order
from engine.combinations import POINTS, best_in, combinations_in, kind_of, points_of
from engine.play import apply, call_obstacle, legal_moves, obstacle
from engine.record import MAX_ACTIONS, read_record, record_of, replay, write_record
from engine.refusal import Refused
from engine.rules import DRY_ROUNDS, Ace, Rules
from engine.view import view_of
from tests.support.playouts import TABLE_SIZES, deals_for, eager, playout, with_cards
from tests.support.reshuffling import reshuffled

every_table = pytest.mark.parametrize("seats", TABLE_SIZES)


def states(seats):
    return [deal for history in deals_for(seats) for deal in history]


def some_states(seats, rng, each_phase):
    by_phase = {}
    for deal in states(seats):
        by_phase.setdefault(deal.phase, []).append(deal)
    return [deal for deals in by_phase.values() for deal in rng.sample(deals, min(each_phase, len(deals)))]


def test_the_playouts_reach_everything_that_can_happen():
    happened = {event for seats in TABLE_SIZES for deals in deals_for(seats) for event in deals[-1].events}
    assert {type(event) for event in happened} == set(get_args(events.Event))
    assert {events.Ended("bare"), events.Ended("all_out"), events.Ended("time")} <= happened


@every_table
def test_no_card_or_point_is_lost_or_doubled(seats):
    for deal in states(seats):
        won = [event for event in deal.events if isinstance(event, events.Declared | events.Grabbed)]
        places = (*deal.hands, deal.centre, deal.reserve, deal.pool, *(event.cards for event in won))
        assert in_order(card for place in places for card in place) == DECK
        assert len(deal.reserve) % 4 == 0
        assert {len(cards) for cards in (*deal.hands, deal.centre)} == {0 if deal.turn is None else 4}
        scores = [0] * seats
        for event in won:
            assert event.kind == kind_of(event.cards, deal.rules.ace)
            scores[event.seat] += POINTS[event.kind]
        assert list(deal.scores) == scores


def staller(*liking):
    """Makes the first move it can in this order, and declares only to put off the fifteen-round rule."""

    def player(deal, rng):
        last_moment = deal.dry_turns == DRY_ROUNDS * deal.seats - 1
        for wanted in (Sulundar,) * last_moment + (*liking, Dalje, Give, Remont, Grab):
            if seats := [seat for seat in range(deal.seats) if not obstacle(deal, seat, wanted)]:
                return with_cards(deal, rng.choice(seats), wanted, rng)
        raise AssertionError("nobody can move")

    return player


STALLERS = [staller(Swap, Odzacar), staller(), staller(Odzacar), staller(Swap)]


@every_table
@pytest.mark.parametrize("rule", ["per_hand", "limited"])
def test_every_deal_ends_while_calls_are_limited(seats, rule):
    # A turn is at most a swap, a Dalje, a remont, and the one Odžačar that its end allows again.
    turns = (12 - seats) * (DRY_ROUNDS * seats + 1) + seats
    limit = turns * (4 + seats) + len(DECK)
    # Stalling makes long deals, so the bigger tables take the ways of it in turn.
    for player in (eager, *(STALLERS if seats <= 3 else [STALLERS[seats % len(STALLERS)]])):
        (last,) = deque(islice(playout(seats, Rules(odzacar=rule), player, seats), limit), maxlen=1)
        assert last.phase == "over"
    assert limit <= MAX_ACTIONS, "every such deal must fit in a record"


@every_table
def test_per_hand_allows_one_call_for_each_hand_once_everyone_has_had_a_turn(seats):
    for history in (history for history in deals_for(seats) if history[0].rules.odzacar == "per_hand"):
        turns, used = 0, set()
        for before, deal in pairwise(history):
            if deal.turn is None:
                break
            turns += deal.turn != before.turn
            match deal.actions[-1]:
                case Odzacar(seat):
                    used.add(seat)
                case Sulundar(seat):
                    used.discard(seat)
            for seat in range(seats):
                expected = "odzacar_early" if turns < seats else "odzacar_spent" if seat in used else None
                assert call_obstacle(view_of(deal), seat) == expected


@pytest.mark.parametrize(
    ("rules", "meant"),
    [
        ({}, "limited"),
        ({"rules": {}}, "limited"),
        ({"rules": {"ace": "low"}}, "limited"),
        ({"rules": {"odzacar": "per_hand"}}, "per_hand"),
    ],
)
def test_a_record_that_names_no_odzacar_rule_means_limited(rules, meant):
    fields = {"format": 1, "players": ["a", "b"], "dealer": 0, "deck": DECK, "actions": [], **rules}
    assert read_record(json.dumps(fields)).rules.odzacar == meant
    assert Rules().odzacar == "per_hand"


def test_free_odzacar_can_hold_up_a_deal():
    *_, last = islice(playout(2, Rules(odzacar="free"), staller(Odzacar), 0), 2500)
    assert (last.dry_turns, len(last.actions)) == (0, 2499)


@every_table
def test_a_record_replays_to_the_same_states(seats):
    for history in deals_for(seats):
        written = write_record(record_of(history[-1], ["Žarko"] * seats))
        assert list(replay(read_record(written))) == history


def any_action(deal, rng):
    seat = rng.choice([*deal.awaited, rng.randint(-1, deal.seats)])
    near = (*deal.hands[seat % deal.seats], *deal.centre, *deal.pool, *rng.sample(DECK, 2))
    one, other = rng.choices(near, k=2)
    several = tuple(rng.choices(near, k=rng.randint(0, 5)))
    with_named_cards = [Swap(seat, one, other), Give(seat, one), Remont(seat, several), Grab(seat, several)]
    return rng.choice([*with_named_cards, Dalje(seat), Sulundar(seat), Odzacar(seat), Stop()])


@every_table
def test_a_refused_action_changes_nothing(seats):
    rng = Random(seats)
    refusals = 0
    for deal in some_states(seats, rng, 2):
        before = deepcopy(deal)
        for action in (any_action(deal, rng) for _ in range(40)):
            try:
                after = apply(deal, action)
            except Refused:
                refusals += 1
            else:
                assert after.actions == (*deal.actions, action)
                assert action == Stop() or type(action) in legal_moves(deal, action.seat)
            assert deal == before
    assert refusals


@pytest.mark.parametrize("ace", get_args(Ace))
def test_combinations_in_equals_brute_force(ace):
    rng = Random(ace)
    around_the_ace = DECK[:12] + DECK[-12:]
    for size in range(21):
        for pool in (rng.sample(DECK, size), rng.sample(around_the_ace, size)):
            expected = [four for four in combinations(in_order(pool), 4) if kind_of(four, ace)]
            found = list(combinations_in(pool, ace))
            assert sorted(found) == sorted(expected)
            assert bool(best_in(pool, ace)) == bool(expected)
            points = [points_of(four, ace) for four in found]
            assert points == sorted(points, reverse=True)


@every_table
def test_no_view_depends_on_a_hidden_card(seats):
    rng = Random(seats)
    deals = some_states(seats, rng, 4)
    assert any(any(deal.given) for deal in deals), "no sample has a secret Odžačar card"
    for deal in deals:
        for viewer in (None, *range(seats)):
            assert view_of(reshuffled(deal, viewer, rng), viewer) == view_of(deal, viewer)


@every_table
def test_a_view_names_only_cards_that_the_viewer_has_seen(seats):
    for history in deals_for(seats):
        for viewer in (None, 0):
            seen = set()
            for before, deal in zip([history[0], *history], history, strict=False):
                seen.update(deal.centre, deal.pool, () if viewer is None else deal.hands[viewer])
                if deal.actions and isinstance(deal.actions[-1], Sulundar):
                    seen.update(before.hands[deal.actions[-1].seat])
                if deal.actions and isinstance(deal.actions[-1], Swap):
                    seen.add(deal.actions[-1].give)
                if len(deal.actions) % 20 == 0:
                    assert set(re.findall(r"'(\w+)'", repr(view_of(deal, viewer)))) & set(DECK) <= seen

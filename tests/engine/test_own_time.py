"""Grabac on a slow table, where each person races in their own time, and how any pool is laid out."""

from functools import cache
from itertools import permutations
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine.actions import Grab
from engine.cards import DECK, in_order
from engine.combinations import combinations_in, kind_of
from engine.computer import decide
from engine.events import Fumbled, Grabbed
from engine.options import Options
from engine.record import read_record, record_of, replay, write_record
from engine.refusal import Refused
from engine.table import clock, live_race, match, race_alone, seating
from engine.table.clock import DAY
from engine.table.state import Player, Table
from engine.table.timeouts import expire
from engine.table.view import laid_out, table_view
from engine.view import view_of


def started(seed, people, computers=0, turn_seconds=DAY):
    rng = Random(seed)
    table = seating.open_table("1/1", Player(1, "P1"), "en", Options(turn_seconds=turn_seconds), 0, rng)
    for user in range(2, people + 1):
        table = seating.join(table, Player(user, f"P{user}"), 0)
    for _ in range(computers):
        table = seating.add_computer(table, 1, "normal", 0)
    return match.start(table, 1, 0, rng)


@cache
def at_the_call(seed, people=3, computers=0):
    """A deal played up to a Grabac that has something to grab."""
    table = started(seed, people, computers)
    while table.stage == "play":
        table = match.play(table, decide(view_of(table.deal, table.awaited[0]), "normal", seed), 0)
    return table if table.stage == "call" else at_the_call(seed + 10**6, people, computers)


def script(table, seat, seed):
    """Up to three grabs, by whole seconds since the reveal so that some tie. A few are wrong."""
    rng, pool, reading, grabs = Random(f"{seed} {seat}"), table.deal.pool, 0, {}
    while len(grabs) < 3 and (found := list(combinations_in(pool, "both"))):
        reading += rng.randint(2, 6)
        grabs[reading] = cards = rng.choice(found) if rng.random() < 0.8 else tuple(rng.sample(pool, 4))
        if not kind_of(cards, "both"):
            break
        pool = [card for card in pool if card not in cards]
    return grabs


def raced(table, order, seed, between=lambda table, now: (table, now)):
    """Every state on the way. `between` may take the table through an outage after each."""
    now, states, scripts = 0, [], {seat: script(table, seat, seed) for seat in order}

    def step(after):
        nonlocal table, now
        states.append(after)
        table, now = between(after, now) if after.stage == "alone" else (after, now)

    for seat in order:
        now += 100
        step(race_alone.begin(table, seat, now))
        reading = 0
        while table.stage == "alone" and not table.runs[seat].over:
            table = race_alone.start_clock(table, seat, now)
            now, reading = now + 1, reading + 1
            cards = scripts[seat].get(reading)
            step(race_alone.grab(table, Grab(seat, cards), now) if cards else expire(table, now, Random(0)))
    return states


def race_of(table):
    return [event for event in table.deal.events if type(event) in (Grabbed, Fumbled)]


@pytest.mark.parametrize("computers", [0, 2])
def test_the_result_is_the_same_whoever_races_first_and_its_record_replays(computers):
    scorers = set()
    for seed in range(12):
        table = at_the_call(seed, 3, computers)
        first, *others = [raced(table, order, seed)[-1] for order in permutations(range(3))]
        assert first.stage == "result"
        assert all((other.deal, other.outcome.places) == (first.deal, first.outcome.places) for other in others)
        record = read_record(write_record(record_of(first.deal, [player.name for player in first.players])))
        assert record.format == 1
        assert list(replay(record))[-1] == first.deal
        scorers |= {seat for seat, points in enumerate(first.raced_alone.points) if points}
    assert scorers >= {0, 1, 2}
    assert bool(scorers - {0, 1, 2}) == bool(computers)


def both_grab(table, readings, order):
    cards = next(combinations_in(table.deal.pool, "both"))
    for place, seat in enumerate(order):
        table = race_alone.start_clock(race_alone.begin(table, seat, place * 100), seat, place * 100)
        table = race_alone.grab(table, Grab(seat, cards), place * 100 + readings[seat])
    return race_of(expire(table, 200, Random(0)))


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_faster_grab_scores_and_the_slower_is_only_late(order):
    assert [(type(e), e.seat) for e in both_grab(at_the_call(0, 2), (5, 4.99), order)] == [(Grabbed, 1)]


def test_a_tie_goes_by_lot():
    tables = [replace(at_the_call(0, 2), lot=lot) for lot in range(200)]
    winners = [both_grab(table, (5, 5), (0, 1))[0].seat for table in tables]
    assert winners == [both_grab(table, (5, 5), (1, 0))[0].seat for table in tables]
    assert 70 < sum(winners) < 130


@pytest.mark.parametrize("downtime", [20, 600, 8 * DAY, -3600])
def test_an_outage_after_every_step_changes_nothing(downtime):
    for seed in range(4):
        table = at_the_call(seed, 3, seed % 2)
        steady = raced(table, (0, 1, 2), seed)

        def outage(table, now):
            # Each outage gives a racer the whole time for a grab again, so they stop once the grabs are made.
            if any(not run.over and run.clocked > 20 for run in table.runs.values()):
                return table, now
            stored = msgspec.json.decode(msgspec.json.encode(table), type=Table)
            return clock.resume(stored, now + downtime), now + downtime

        broken = raced(table, (0, 1, 2), seed, outage)
        assert broken[-1].deal == steady[-1].deal
        assert [run.grabs for run in broken[-2].runs.values()] == [run.grabs for run in steady[-2].runs.values()]


def test_nobody_gets_a_second_try():
    done = raced(at_the_call(0), (0,), 0)[-1]
    for table in (done, clock.resume(done, 8 * DAY)):
        with pytest.raises(Refused, match="already_raced"):
            race_alone.begin(table, 0, table.since + 200)
        with pytest.raises(Refused, match="race_over"):
            race_alone.grab(table, Grab(0, table.deal.pool[:4]), table.since + 200)


@pytest.mark.parametrize("seed", range(6))
def test_no_view_depends_on_the_pool_or_on_the_grabs_of_another(seed):
    table = at_the_call(seed)
    pool = in_order(Random(seed).sample(DECK, len(table.deal.pool)))
    for state in [table, *raced(table, (0, 1, 2), seed)[:-1]]:
        for seat in (None, 0, 1, 2):
            others = {s: replace(run, grabs=(), clocked=7, limit=9) for s, run in state.runs.items() if s != seat}
            twin = replace(state, runs=state.runs | others)
            if seat not in state.runs:
                twin = replace(twin, lot=state.lot + 1, deal=replace(state.deal, pool=pool, deck=DECK))
            assert table_view(twin, seat) == table_view(state, seat)
            assert sorted(table_view(state, seat).layout) == (sorted(table.deal.pool) if seat in state.runs else [])


def test_each_racer_keeps_a_layout_of_their_own():
    for seed in range(6):
        table = at_the_call(seed)
        states = raced(table, (0, 1, 2), seed)[:-1]
        states += [clock.resume(msgspec.json.decode(msgspec.json.encode(s), type=Table), DAY) for s in states]
        layouts = [{table_view(state, seat).layout for state in states if seat in state.runs} for seat in range(3)]
        assert [len(seen) for seen in layouts] == [1, 1, 1]
        assert len(set.union(*layouts, {laid_out(view_of(table.deal), table.lot)})) == 4


def ready_made(people, deals):
    """The share of rows of four that are combinations: as laid out, and sorted."""
    tables = [at_the_call(seed, people) for seed in range(deals)]
    shares = []
    for pools in ([laid_out(view_of(t.deal), t.lot) for t in tables], [in_order(t.deal.pool) for t in tables]):
        rows = [pool[start : start + 4] for pool in pools for start in range(0, len(pool), 4)]
        shares.append(sum(kind_of(row, "both") is not None for row in rows) / len(rows))
    return shares


@pytest.mark.parametrize("people", [4, 6])
def test_few_rows_are_ready_made(people):
    shuffled, in_sorted_order = ready_made(people, 150)
    assert shuffled < 0.07 < 0.7 < in_sorted_order


def run_until(table, moment):
    while (due := clock.due_at(table)) <= moment:
        table = expire(table, due, Random(0))
    return table


@pytest.mark.parametrize("downtime", [10, 8 * DAY])
def test_ready_does_not_outlive_an_outage_on_a_slow_table(downtime):
    table = clock.resume(live_race.ready(at_the_call(0, 2), 0, 0), downtime)
    assert live_race.ready(table, 1, downtime + 25).stage == "call"


def test_an_outage_keeps_the_time_given_for_a_late_hand():
    table = started(0, 2)
    table = run_until(clock.extend(table, table.wait, DAY / 2), DAY + 3600)
    resumed = clock.resume(table, DAY + 3660)
    assert resumed.deadline == table.deadline + 60
    assert clock.extend(resumed, table.wait, DAY).deadline == 2 * DAY + 60


def test_a_race_that_an_outage_cuts_after_the_deadline_can_be_finished():
    table = race_alone.begin(run_until(at_the_call(0, 2), DAY - 2), 0, DAY - 2)
    table = run_until(race_alone.start_clock(table, 0, DAY - 2), DAY + 2)
    table = run_until(clock.resume(table, DAY + 600), DAY + 900)
    cards = next(combinations_in(table.deal.pool, "both"))
    assert race_alone.grab(table, Grab(0, cards), DAY + 900).runs[0].grabs == ((4, cards),)

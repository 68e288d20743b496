"""Grabac on a slow table, where each person races in their own time, and how any pool is laid out."""

from functools import cache
from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from engine.cards import DECK, in_order
from engine.combinations import combinations_in, kind_of
from engine.computer import decide
from engine.events import Fumbled, Grabbed
from engine.options import DAY
from engine.record import read_record, record_of, replay, write_record
from engine.refusal import Refused
from engine.table.events import AskedToRaceAlone, ComputerMoved, GrabbedAlone, SaidReady, SawOwnPool
from engine.table.phases import RunUnderWay
from engine.table.state import with_phase
from engine.table.view import laid_out, table_view
from engine.time_events import Outage, TimePassed
from engine.view import view_of
from tests.support.bare_tables import after, as_press, left_until, started, through_storage


@cache
def at_the_call(seed, people=3, computers=0):
    """A deal played up to a Grabac that has something to grab."""
    table = started(people, seed, ["normal"] * computers, turn_seconds=DAY)
    while table.stage == "play":
        move = decide(view_of(table.deal, table.awaited[0]), "normal", seed)
        is_persons = move.seat < people
        table = after(table, as_press(table, move) if is_persons else ComputerMoved(move, len(table.deal.actions)))
    return table if table.stage == "call" else at_the_call(seed + 10**6, people, computers)


def runs_of(table):
    return table.phase.runs if table.stage == "alone" else {}


def with_match(table, **changes):
    return with_phase(table, match=replace(table.match, **changes))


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

    def send(event):
        nonlocal table, now
        table = after(table, event, at=now)
        states.append(table)
        if table.stage == "alone":
            table, now = between(table, now)

    for seat in order:
        now += 100
        send(AskedToRaceAlone(seat + 1))
        reading = 0
        while table.stage == "alone" and not table.phase.runs[seat].is_over:
            table = after(table, SawOwnPool(seat + 1), at=now)
            now += 1
            reading += 1
            cards = scripts[seat].get(reading)
            send(GrabbedAlone(seat + 1, cards) if cards else TimePassed())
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
        assert all(other.match == first.match for other in others)
        record = read_record(write_record(record_of(first.deal, [seat.name for seat in first.seats])))
        assert record.format == 1
        assert list(replay(record))[-1] == first.deal
        scorers |= {seat for seat, racer in enumerate(first.match.raced_alone.racers) if racer.points}
    assert scorers >= {0, 1, 2}
    assert bool(scorers - {0, 1, 2}) == bool(computers)


def both_grab(table, readings, order):
    cards = next(combinations_in(table.deal.pool, "both"))
    for place, seat in enumerate(order):
        table = after(table, AskedToRaceAlone(seat + 1), SawOwnPool(seat + 1), at=place * 100)
        table = after(table, GrabbedAlone(seat + 1, cards), at=place * 100 + readings[seat])
    return race_of(left_until(table, 200))


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_faster_grab_scores_and_the_slower_is_only_late(order):
    assert [(type(e), e.seat) for e in both_grab(at_the_call(0, 2), (5, 4.99), order)] == [(Grabbed, 1)]


def test_a_tie_goes_by_lot():
    tables = [with_match(at_the_call(0, 2), lot=lot) for lot in range(200)]
    winners = [both_grab(table, (5, 5), (0, 1))[0].seat for table in tables]
    assert winners == [both_grab(table, (5, 5), (1, 0))[0].seat for table in tables]
    assert 70 < sum(winners) < 130


@pytest.mark.parametrize("downtime", [20, 600, 8 * DAY, -3600])
def test_an_outage_after_every_step_changes_nothing(downtime):
    for seed in range(4):
        table = at_the_call(seed, 3, seed % 2)
        steady = raced(table, (0, 1, 2), seed)

        def outage(table, now):
            return after(through_storage(table), Outage(now), at=now + downtime), now + downtime

        broken = raced(table, (0, 1, 2), seed, outage)
        assert broken[-1].deal == steady[-1].deal
        broken_grabs, steady_grabs = ([run.grabs for run in runs_of(each[-2]).values()] for each in (broken, steady))
        assert broken_grabs == steady_grabs


def test_nobody_gets_a_second_try():
    done = raced(at_the_call(0), (0,), 0)[-1]
    for table in (done, after(done, Outage(200), at=8 * DAY)):
        with pytest.raises(Refused, match="already_raced"):
            after(table, AskedToRaceAlone(1), at=table.clock.began_at + 200)
        with pytest.raises(Refused, match="race_over"):
            after(table, GrabbedAlone(1, table.deal.pool[:4]), at=table.clock.began_at + 200)


def disguised(run):
    """All that others may know of a run is whether it is over."""
    return replace(run, grabs=(), state=run.state if run.is_over else RunUnderWay(7))


@pytest.mark.parametrize("seed", range(6))
def test_no_view_depends_on_the_pool_or_on_the_grabs_of_another(seed):
    table = at_the_call(seed)
    pool = in_order(Random(seed).sample(DECK, len(table.deal.pool)))
    for state in [table, *raced(table, (0, 1, 2), seed)[:-1]]:
        for seat in (None, 0, 1, 2):
            runs = runs_of(state)
            others = {other: disguised(run) for other, run in runs.items() if other != seat}
            twin = with_phase(state, runs=runs | others) if runs else state
            if seat not in runs:
                twin = with_match(twin, lot=state.match.lot + 1, deal=replace(state.deal, pool=pool, deck=DECK))
            assert table_view(twin, seat) == table_view(state, seat)
            assert sorted(table_view(state, seat).layout) == (sorted(table.deal.pool) if seat in runs else [])


def test_each_racer_keeps_a_layout_of_their_own():
    for seed in range(6):
        table = at_the_call(seed)
        states = raced(table, (0, 1, 2), seed)[:-1]
        states += [after(through_storage(state), Outage(1000), at=DAY) for state in states]
        layouts = [{table_view(state, seat).layout for state in states if seat in runs_of(state)} for seat in range(3)]
        assert [len(seen) for seen in layouts] == [1, 1, 1]
        assert len(set.union(*layouts, {laid_out(view_of(table.deal), table.match.lot)})) == 4


def ready_made(people, deals):
    """The share of rows of four that are combinations: as laid out, and sorted."""
    tables = [at_the_call(seed, people) for seed in range(deals)]
    shares = []
    for pools in ([laid_out(view_of(t.deal), t.match.lot) for t in tables], [in_order(t.deal.pool) for t in tables]):
        rows = [pool[start : start + 4] for pool in pools for start in range(0, len(pool), 4)]
        shares.append(sum(kind_of(row, "both") is not None for row in rows) / len(rows))
    return shares


@pytest.mark.parametrize("people", [4, 6])
def test_few_rows_are_ready_made(people):
    shuffled, in_sorted_order = ready_made(people, 150)
    assert shuffled < 0.07 < 0.7 < in_sorted_order


@pytest.mark.parametrize("downtime", [10, 8 * DAY, -3600])
def test_ready_does_not_outlive_an_outage_on_a_slow_table(downtime):
    table = after(at_the_call(0, 2), SaidReady(1), at=0)
    assert after(table, SaidReady(2), at=25).stage == "countdown"
    # The press that wakes a table comes straight after the news of its outage, before any timer.
    assert after(table, Outage(0), SaidReady(2), at=downtime).stage == "call"


def test_a_race_that_an_outage_cuts_after_the_deadline_can_be_finished():
    table = after(at_the_call(0, 2), AskedToRaceAlone(1), SawOwnPool(1), at=DAY - 2)
    table = left_until(after(left_until(table, DAY + 2), Outage(DAY + 2), at=DAY + 600), DAY + 900)
    cards = next(combinations_in(table.deal.pool, "both"))
    assert after(table, GrabbedAlone(1, cards), at=DAY + 900).phase.runs[0].grabs == ((4, cards),)

"""Seeded tables at which anything happens: moves, timeouts, comings and goings, votes and erasures."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from cogs.common.markup import CardFaces
from cogs.table.screens import grabac
from cogs.table.screens.board import board
from cogs.table.screens.panel import panel
from cogs.table.screens.scene import Scene
from data.language.voice import Voice
from engine.actions import Dalje, Give, Odzacar, Remont
from engine.options import Options
from engine.refusal import Refused
from engine.rules import Rules
from engine.table import absence, live_race, match, seating
from engine.table.clock import due_at, resume
from engine.table.outcome import deal_finished, match_finished
from engine.table.picks import Picks
from engine.table.state import BEFORE_RACE, Player, Table, with_player
from engine.table.timeouts import expire
from engine.table.view import table_view
from tests.support.playouts import eager
from tests.support.reshuffling import reshuffled


def person(number):
    return Player(number, f"Name{number}x")


def started(size, rng, **options):
    table = seating.open_table("100/200", person(1), "en", Options(**options), 0, rng)
    for number in range(2, size + 1):
        table = seating.join(table, person(number), 0)
    return match.start(table, 1, 0, rng)


def something_happens(table, now, rng):
    user = rng.randint(1, 7)
    chance = rng.random()
    if chance < 0.01:
        return seating.leave(table, user, now)
    if chance < 0.012:
        return seating.erase(table, user, now)
    if chance < 0.016:
        return seating.stop(table, user, now, moderator=False)
    if chance < 0.05 or table.stage == "result":
        return seating.join(table, person(user), now)
    if table.stage == "lobby":
        return match.start(table, table.host, now, rng) if chance < 0.8 else seating.leave(table, user, now)
    if table.stage in ("laying", "reveal"):
        return live_race.confirm_shown(table, table.wait, now)
    if table.stage == "call" and chance < 0.8:
        return live_race.ready(table, table.seated(user), now)
    if table.stage in ("play", "race") and chance < 0.95:
        return match.play(table, eager(table.deal, rng), now)
    return expire(table, due_at(table), rng)


def history(seed, steps=500):
    rng = Random(seed)
    table = started(rng.randint(2, 6), rng, deals=rng.randint(0, 2), grab_by=rng.choice(["buttons", "reactions"]))
    for _ in range(steps):
        yield table
        if table.stage == "closed":
            return
        with suppress(Refused):
            table = something_happens(table, table.since + 1, rng)


@pytest.mark.parametrize("seed", range(30))
def test_a_table_always_has_a_host_survives_storage_and_ends_when_left_alone(seed):
    tables = list(history(seed))
    results = Counter()
    for before, after in pairwise(tables):
        if deal := deal_finished(before, after):
            results[deal.match_id, deal.number] += 1
        if outcome := match_finished(before, after):
            results[outcome.match_id] += 1
            assert 1 in outcome.places
        if after.stage not in ("closed", "result"):
            assert after.players[after.seat_of(after.host)].present
    assert set(results.values()) <= {1}
    for table in tables[::25]:
        assert msgspec.json.decode(msgspec.json.encode(table), type=Table) == table
        for _ in range(2000):
            if table.stage != "closed":
                table = expire(table, due_at(table), Random(seed))
        assert table.stage == "closed"


@pytest.mark.parametrize("seed", range(10))
def test_an_erased_person_leaves_no_trace_in_a_table(seed):
    for table in list(history(seed))[:-1:20]:
        for number in range(1, 8):
            erased = seating.erase(table, number, table.since)
            assert erased.stage == "closed" or erased.host != number
            assert erased.seat_of(number) is None
            assert f"Name{number}x".encode() not in msgspec.json.encode(erased)


@pytest.mark.parametrize("seed", range(10))
def test_no_screen_depends_on_a_hidden_card(seed):
    def screens(table, seat):
        scene = Scene(table_view(table, seat), CardFaces(), Voice("en"))
        if seat is not None:
            return panel(scene, "url", (), None, Picks())
        if table.stage == "play":
            return board(scene)
        return grabac.call(scene), grabac.legend(scene, 0), table.stage == "countdown" and grabac.race(scene, 0, {})

    rng = Random(seed)
    for table in history(seed, 150):
        if table.stage not in ("play", *BEFORE_RACE):
            continue
        deal = table.deal
        for seat in (None, rng.randrange(deal.seats)):
            changed = replace(reshuffled(deal, seat, rng), pool=tuple(rng.sample(deal.deck, len(deal.pool))))
            assert screens(replace(table, deal=changed), seat) == screens(table, seat)


@pytest.mark.parametrize(("covered", "places"), [(2, (1, 2, 2)), (3, (3, 1, 1))])
def test_leaving_over_a_quarter_of_the_turns_to_the_computer_ranks_last(covered, places):
    rng = Random(1)
    table = with_player(replace(started(3, rng), banked=(90, 0, 0)), 0, turns=8, covered=covered)
    table = replace(table, stage="race", deadline=1, deal=replace(table.deal, phase="grabac", turn=None))
    assert expire(table, 1, rng).outcome.places == places


def played_on(table, rng, by, until):
    """The seats in `by` pass on their turns. The others never act, and neither does the computer for them."""
    while not until(table):
        if table.deal.phase == "turn" and table.deal.turn in by:
            table = match.move(table, [Dalje(table.deal.turn)], table.since + 1)
        elif table.deal.phase == "remont" and table.deal.dealer in by:
            table = match.move(table, [Remont(table.deal.dealer, table.deal.centre[:2])], table.since + 1)
        else:
            table = expire(table, due_at(table), rng)
    return table


def is_closed(table):
    return table.stage == "closed"


@pytest.mark.parametrize("then", ["stops", "leaves", "goes too"])
@pytest.mark.parametrize("seed", range(3))
def test_whoever_vanishes_first_is_last_however_the_match_then_ends(then, seed):
    rng = Random(seed)
    table = played_on(started(2, rng), rng, {0}, lambda table: table.players[1].absent)
    if then == "stops":
        table = absence.confirm_warned(seating.stop(table, 1, table.since + 1, moderator=False), 1, table.since - 110)
    elif then == "leaves":
        table = seating.leave(table, 1, table.since + 1)
    assert played_on(table, rng, (), is_closed).outcome.places == (1, 2)


@pytest.mark.parametrize("restarted", [False, True])
def test_friends_who_all_drift_off_together_score_nothing(restarted):
    rng = Random(1)
    table = played_on(started(4, rng, turn_seconds=86400), rng, (), lambda table: table.since > 8 * 86400)
    assert played_on(resume(table, table.since) if restarted else table, rng, (), is_closed).outcome is None


def test_leaving_friends_who_have_missed_a_turn_is_still_walking_out():
    rng = Random(1)
    table = played_on(started(3, rng), rng, (), lambda table: all(player.timeouts for player in table.players))
    table = seating.leave(table, 1, table.since + 1)
    assert played_on(table, rng, (), is_closed).outcome.places == (3, 1, 1)


def test_an_early_end_is_ranked_by_the_finished_deals_and_then_by_who_stayed_longer():
    table = seating.leave(replace(started(5, Random(1)), banked=(30, 2, 40, 50, 60)), 5, 1)
    table = seating.leave(table, 4, 1)
    for user_id in (1, 2, 3):
        table = seating.stop(table, user_id, 2, moderator=False)
    assert table.outcome.places == (2, 3, 1, 4, 5)


def test_with_the_clock_off_whoever_never_moves_is_last():
    rng = Random(1)
    table = played_on(started(2, rng, turn_seconds=0), rng, {0}, is_closed)
    assert table.outcome.places == (1, 2)


def test_when_all_were_equally_absent_the_points_decide():
    rng = Random(1)
    table = replace(started(2, rng), banked=(0, 90))
    table = with_player(with_player(table, 0, turns=2, covered=1), 1, turns=2, covered=1)
    table = replace(table, stage="race", deadline=1, deal=replace(table.deal, phase="grabac", turn=None))
    assert expire(table, 1, rng).outcome.places == (2, 1)


def test_votes_to_stop_are_counted_again_when_someone_leaves():
    table = started(3, Random(1))
    for user_id in (1, 2):
        table = seating.stop(table, user_id, 1, moderator=False)
    assert table.stage == "play"
    assert seating.leave(table, 3, 2).closure == "stopped"


def test_a_move_at_the_bell_leaves_the_timeout_nothing_to_do():
    table = started(2, Random(1))
    moved = match.move(table, [Dalje(table.deal.turn)], table.deadline)
    assert expire(moved, table.deadline, Random(1)) is moved


def test_free_odzacar_cannot_outgrow_the_record():
    table = started(2, Random(1), rules=Rules(odzacar="free"))
    table = replace(table, deal=replace(table.deal, actions=(Dalje(0),) * match.LAST_CALL))
    with pytest.raises(Refused, match="last_call"):
        match.move(table, [Odzacar(0)], 0)


def never_moving(table, rng, seats):
    """These seats come back whenever they are away. The others pass."""
    while table.stage not in ("result", "closed"):
        table = played_on(table, rng, set(range(2)) - seats, lambda t: t.outcome or any(p.absent for p in t.players))
        for seat in seats if table.outcome is None else ():
            table = seating.come_back(table, seat + 1)
    return table


def test_coming_back_again_and_again_without_a_move_is_resigning():
    table = never_moving(started(2, Random(1), turn_seconds=86400), Random(1), {1})
    assert (table.outcome.forfeited, table.players[1].timeouts) == ({1}, 6)


def test_a_match_in_which_nobody_moves_counts_for_nobody():
    outcomes = [never_moving(started(2, Random(seed)), Random(1), {0, 1}).outcome for seed in range(4)]
    assert not any(outcome and outcome.played for outcome in outcomes)
    timed_out = with_player(with_player(started(2, Random(1)), 0, timeouts=9), 1, timeouts=9)
    last_race = replace(timed_out, stage="race", deadline=1, deal=replace(timed_out.deal, phase="grabac", turn=None))
    assert not expire(last_race, 1, Random(1)).outcome.played


def test_on_a_slow_table_an_odzacar_cannot_choose_when_a_turn_runs_out():
    table = started(2, Random(1), turn_seconds=86400, rules=Rules(odzacar="limited"))
    table = match.move(table, [Odzacar(1 - table.deal.turn)], 86000)
    table = match.move(table, [Give(seat, hand[0]) for seat, hand in enumerate(table.deal.hands)], 120000)
    assert table.deadline == 120000 + 86400

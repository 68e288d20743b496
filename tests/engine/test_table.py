"""Seeded tables at which anything happens, and each of the rules of absence by itself."""

import sys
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
from engine.actions import Dalje, Give, Odzacar, Remont, Stop, Sulundar
from engine.combinations import kind_of
from engine.options import CLOCK_OFF, DAY
from engine.refusal import Refused
from engine.results import Tally
from engine.rules import Rules
from engine.table import events
from engine.table.leaving import has_anything_to_erase
from engine.table.match import LAST_CALL
from engine.table.outcome import deal_finished, match_finished
from engine.table.phases import Earned
from engine.table.picks import Picks
from engine.table.seat import Person, Present, Resigned
from engine.table.state import with_phase
from engine.table.step import step
from engine.table.timeouts import due_at
from engine.table.view import table_view
from engine.time_events import Outage, TimePassed
from tests.support.bare_tables import after, as_press, left_until, name_of, started, through_storage, when_due
from tests.support.playouts import eager
from tests.support.reshuffling import reshuffled

TURN = 60
RUN = ("3S", "4H", "5D", "6C")


def resignation(table, user_id):
    return events.Left(user_id, table.match_number)


def vote(user_id):
    return events.AskedToStop(user_id, name=name_of(user_id))


def any_event(table, rng):
    user, chance = rng.randint(1, 7), rng.random()
    if chance < 0.01:
        return resignation(table, user)
    if chance < 0.012:
        return events.Erased(user)
    if chance < 0.013:
        return events.Sanctioned(user, "barred", Person(7, name_of(7)))
    if chance < 0.017:
        return vote(user)
    if chance < 0.05 or table.stage == "result":
        return events.Joined(user, name_of(user))
    if table.stage == "lobby":
        return events.Started(table.host.id) if chance < 0.8 else events.Left(user)
    if table.clock.is_standing:
        return events.Shown(table.clock.wait)
    if table.stage == "call" and chance < 0.8:
        return events.SaidReady(user)
    if table.stage in ("play", "race") and chance < 0.95 and not isinstance(move := eager(table.deal, rng), Stop):
        return as_press(table, move)
    return TimePassed()


def history(seed, steps=500):
    rng = Random(seed)
    table = started(rng.randint(2, 6), seed, deals=rng.randint(0, 2), grab_by=rng.choice(["buttons", "reactions"]))
    for _ in range(steps):
        yield table
        if table.stage == "closed":
            return
        event = any_event(table, rng)
        with suppress(Refused):
            table = step(table, event, due_at(table) if event == TimePassed() else table.clock.began_at + 1, rng)


@pytest.mark.parametrize("seed", range(30))
def test_a_table_always_has_a_host_survives_storage_and_ends_when_left_alone(seed):
    tables = list(history(seed))
    results = Counter()
    for before, table in pairwise(tables):
        if deal := deal_finished(before, table):
            results[deal.match_id, deal.number] += 1
        if outcome := match_finished(before, table):
            results[outcome.match_id] += 1
            assert 1 in outcome.places
        if table.stage not in ("closed", "result"):
            assert table.seat_of(table.host.id) is not None
    assert set(results.values()) <= {1}
    for table in tables[::25]:
        assert through_storage(table) == table
        assert left_until(table, table.clock.began_at + DAY).stage == "closed"


@pytest.mark.parametrize("seed", range(10))
def test_an_erased_person_leaves_no_trace_in_a_table(seed):
    for table in list(history(seed))[:-1:20]:
        for number in range(1, 8):
            erased = after(table, events.Erased(number))
            assert not has_anything_to_erase(erased, number)
            assert number not in erased.people | table_view(erased).tally.wins.keys()
            assert name_of(number).encode() not in msgspec.json.encode(erased)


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
        if table.stage not in ("play", "call", "countdown"):
            continue
        deal = table.deal
        for seat in (None, rng.randrange(deal.seats)):
            changed = replace(reshuffled(deal, seat, rng), pool=tuple(rng.sample(deal.deck, len(deal.pool))))
            assert screens(with_match(table, deal=changed), seat) == screens(table, seat)


def test_the_steps_of_a_whole_match_call_nothing_outside_the_pure_engine():
    modules, stages = set(), set()

    def note_call(frame, happening, _):
        if happening == "call":
            modules.add(frame.f_globals["__name__"])

    rng = Random(1)
    table = started(3, deals=2)
    while table.stage != "closed":
        event = TimePassed() if table.stage == "result" else any_event(table, rng)
        if isinstance(event, events.Left | events.Erased | events.Sanctioned):
            continue  # The match is to be played to its end.
        now = due_at(table) if event == TimePassed() else table.clock.began_at + 1
        for each in (event, events.OutOfReach(table.clock.wait), events.Shown(table.clock.wait), Outage(now)):
            profiler = sys.getprofile()
            sys.setprofile(note_call)
            try:
                table = step(table, each, now, rng)
            except Refused:
                pass
            finally:
                sys.setprofile(profiler)
        stages.add(table.stage)
    assert stages >= {"play", "call", "countdown", "race", "break", "result"}
    assert modules >= {"engine.table.standstill", "engine.table.timeouts", "engine.play"}
    packages = {module.partition(".")[0] for module in modules}
    assert packages - sys.stdlib_module_names <= {"engine", "msgspec"}
    assert not packages & {"asyncio", "logging", "sqlite3"}
    assert [module for module in modules if module.startswith("engine.live")] == []


def with_match(table, **changes):
    return with_phase(table, match=replace(table.match, **changes))


def with_hand(table, seat, hand):
    hands = tuple(hand if number == seat else other for number, other in enumerate(table.deal.hands))
    return with_match(table, deal=replace(table.deal, hands=hands))


def all_pressed(table):
    return after(table, *(events.Pressed(person.id) for person in table.persons))


def next_state(table, movers=()):
    """The seats in `movers` pass at once. The others never press anything."""
    deal = table.deal
    if table.clock.is_standing:
        return after(table, events.Shown(table.clock.wait))
    if table.stage == "play" and not table.clock.is_paused and deal.awaited[0] in movers:
        move = Dalje(deal.turn) if deal.phase == "turn" else Remont(deal.dealer, deal.centre[:2])
        return after(table, as_press(table, move))
    return when_due(table)


def played_until(table, is_reached, movers=()):
    while not is_reached(table):
        table = next_state(table, movers)
    return table


def played_out(table, movers=()):
    """The table as its match ends, and the result that is kept."""
    while (following := next_state(table, movers)).is_running:
        table = following
    return following, match_finished(table, following)


def with_second_away(people=2, **options):
    table = all_pressed(started(people, **options))
    return played_until(table, lambda table: table.seats[1].is_away, set(range(people)) - {1})


def test_when_time_runs_out_a_player_passes_or_declares():
    table = started(2)
    seat = table.deal.turn
    assert not kind_of(table.deal.hands[seat], "both")
    assert when_due(table).deal.actions == (Dalje(seat),)
    assert when_due(with_hand(table, seat, RUN)).deal.actions == (Sulundar(seat),)


@pytest.mark.parametrize(("turn_seconds", "turn_time"), [(TURN, TURN), (DAY, DAY), (CLOCK_OFF, 3 * DAY)])
def test_three_missed_turns_are_away_and_five_turn_times_more_are_resigning(turn_seconds, turn_time):
    table = played_until(started(2, turn_seconds=turn_seconds), lambda table: table.seats[1].is_away, {0})
    away_at = table.clock.began_at
    own_turns = [action for action in table.deal.actions if isinstance(action, Dalje | Sulundar) and action.seat == 1]
    assert (len(own_turns), away_at >= 3 * turn_time) == (3, True)
    while table.is_running:  # The other player uses all of their time.
        assert 1 not in table.awaited
        table = when_due(after(table, events.Pressed(1)))
    assert (table.stage, table.seats[1].status) == ("result", Resigned("staying_away"))
    assert table.clock.began_at == away_at + 5 * turn_time


def test_any_press_brings_a_player_back():
    assert after(with_second_away(), events.Pressed(2)).seats[1].status == Present()


@pytest.mark.parametrize("rule", ["limited", "free"])
def test_the_short_waits_that_a_rival_starts_are_no_misses(rule):
    table = started(2, rules=Rules(odzacar=rule))
    rival = table.deal.turn
    for _ in range(1 if rule == "limited" else 5):
        table = when_due(after(table, events.Moved(rival + 1, "odzacar", table.deal.hands[rival][:1])))
    assert table.seats[1 - rival].status == Present()


def test_points_decide_the_place_of_a_leader_who_is_away():
    table = with_match(with_second_away(), banked=(0, 90))
    _, result = played_out(table, {0})
    assert (result.places, result.forfeited, result.played) == ((2, 1), set(), True)


def test_those_who_resign_are_last_and_the_last_one_left_wins_at_once():
    table = all_pressed(with_match(started(3), banked=(0, 50, 40)))
    table = after(table, resignation(table, 2))
    result = match_finished(table, after(table, events.LeftServer(3)))
    assert (result.places, result.points, result.forfeited, result.played) == ((1, 2, 3), (0, 50, 40), {1, 2}, False)


def test_a_resignation_is_final():
    table = started(3)
    table = after(table, resignation(table, 2), events.Pressed(2))
    assert table.seats[1].has_resigned
    with pytest.raises(Refused, match="you_resigned"):
        after(table, events.Joined(2, name_of(2)))


@pytest.mark.parametrize("restarted", [False, True])
def test_friends_who_all_drift_off_together_score_nothing(restarted):
    table = played_until(all_pressed(started(2, turn_seconds=DAY)), lambda table: table.clock.is_paused)
    now = table.clock.began_at
    table, result = played_out(after(table, Outage(now), at=now + DAY) if restarted else table)
    assert (table.phase.reason, result) == ("lapsed", None)


def test_after_a_pause_nobody_waits_for_someone_who_has_resigned():
    table = after(all_pressed(started(3)), Outage(0), at=601)
    leaver = table.deal.turn + 1
    table = after(table, resignation(table, leaver), *(events.Pressed(each) for each in {1, 2, 3} - {leaver}))
    assert table.awaited == (leaver % 3,)


def test_a_pause_ends_when_all_are_back():
    table = after(all_pressed(started(2)), Outage(0), at=601)
    table = after(table, events.Pressed(1))
    with pytest.raises(Refused, match="paused"):
        after(table, events.Moved(1, "dalje"))
    assert played_out(table)[1] is None
    assert after(table, events.Pressed(2), at=700).clock.deadline == 700 + TURN


@pytest.mark.parametrize("ending", ["lapsed", "stopped"])
def test_a_resignation_costs_however_the_match_ends(ending):
    table = all_pressed(started(3))
    table = after(table, resignation(table, 1), vote(2))
    if ending == "stopped":
        ended = after(table, vote(3))
        result = match_finished(table, ended)
    else:
        ended, result = played_out(after(table, Outage(0), at=601))
    assert (ended.phase.reason, result.forfeited, result.places[0], result.played) == (ending, {0}, 3, False)


def test_stopping_takes_those_who_are_away_too():
    table = after(with_second_away(), vote(1))
    assert table.is_running
    assert after(table, vote(2)).phase.reason == "stopped"


def test_a_vote_to_stop_lapses_when_anyone_scores():
    table = after(with_hand(started(2), 0, RUN), vote(1), events.Moved(1, "sulundar"), vote(2))
    assert (table.is_running, table.stop_votes) == (True, (1,))


def test_votes_to_stop_are_counted_again_when_someone_leaves():
    table = after(started(3), vote(1), vote(2))
    assert table.stage == "play"
    assert after(table, resignation(table, 3)).phase.reason == "stopped"


def test_a_match_counts_among_those_who_pressed():
    _, result = played_out(started(3), {0, 2})
    assert [player.user_id for player in result.players] == [1, 3]
    assert played_out(started(2), {0})[1] is None
    assert played_out(started(2))[1] is None


@pytest.mark.parametrize("people", [2, 3])
def test_a_match_from_which_someone_is_put_out_is_rated_for_nobody(people):
    table = all_pressed(started(people))
    put_out = after(table, events.Sanctioned(1, "banned"))
    if people == 2:
        assert (put_out.phase.reason, match_finished(table, put_out)) == ("put_out", None)
    else:
        assert not played_out(put_out, {1, 2})[1].rated


def test_a_move_at_the_bell_leaves_the_timeout_nothing_to_do():
    table = started(2)
    moved = after(table, as_press(table, Dalje(table.deal.turn)), at=TURN)
    assert after(moved, TimePassed(), at=TURN) is moved


def test_a_clock_that_stood_still_gives_the_time_back_and_no_turn_outlasts_three_days():
    table = started(2, turn_seconds=DAY)
    standing = after(table, events.OutOfReach(table.clock.wait), at=DAY / 2)
    assert due_at(standing) == 3 * DAY
    shown = events.Shown(table.clock.wait)
    assert after(standing, shown, at=DAY / 2 + 60).clock.deadline == DAY + 120
    assert after(standing, shown, at=1.5 * DAY).clock.deadline == 2.5 * DAY
    assert after(standing, shown, at=2.5 * DAY).clock.deadline == 3 * DAY


def test_free_odzacar_cannot_outgrow_the_record():
    table = started(2, rules=Rules(odzacar="free"))
    table = with_match(table, deal=replace(table.deal, actions=(Dalje(0),) * LAST_CALL))
    with pytest.raises(Refused, match="last_call"):
        after(table, as_press(table, Odzacar(0)))


def test_on_a_slow_table_an_odzacar_cannot_choose_when_a_turn_runs_out():
    table = started(2, turn_seconds=DAY, rules=Rules(odzacar="limited"))
    table = after(table, as_press(table, Odzacar(1 - table.deal.turn)), at=86000)
    gifts = [as_press(table, Give(seat, hand[0])) for seat, hand in enumerate(table.deal.hands)]
    assert after(table, *gifts, at=120000).clock.deadline == 120000 + DAY


def test_an_erasure_finds_someone_who_is_only_in_a_results_tally():
    table = started(2)
    table = with_phase(after(table, resignation(table, 2)), earned=Earned(tally=Tally(wins={7: 1})))
    assert (has_anything_to_erase(table, 7), has_anything_to_erase(table, 8)) == (True, False)
    assert after(table, events.Erased(7)).phase.earned.tally.wins == {}


@pytest.mark.parametrize("returns_first", [True, False])
def test_an_onlooker_never_hosts_a_rematch_at_which_one_of_its_players_sits(returns_first):
    table = after(started(2), events.Joined(9, name_of(9)))
    table = after(table, resignation(table, 2), events.Joined(1, name_of(1)))
    returns, leaves = events.Joined(2, name_of(2)), events.Left(1, None)
    table = after(table, returns, leaves) if returns_first else after(table, leaves, returns)
    assert (table.host.id, len(table.seats)) == (2, 2)

"""A short run of the search over table histories, and proof that each of its rules can fail."""

import pytest
from msgspec.structs import replace

from data.store.league import totals
from engine.options import DAY
from engine.rating import rate
from engine.table import absence, live_race, outcome, race_alone, standstill, timeouts, waits
from engine.table import match as moves
from engine.table.phases import RaceAlone
from engine.table.seat import Present, Seat
from engine.table.state import Public, with_seat
from tests.support.histories import CLOCKS, ODZACAR_RULES, search
from tests.support.personas import EVERYONE

STEPS = 15_000
ENDINGS = ("played_out", "last_one_left", "stopped", "lapsed", "put_out")
EVENTS = ("Erased", "LeftServer", "Sanctioned", "OutOfReach", "WithdrewVote", "GrabbedAlone", "ComputerMoved")
RESULTS = ("unplayed", "several_resigned", "someone_never_pressed", "someone_is_away")


def test_no_history_breaks_a_rule():
    counts, faults = search(STEPS)
    assert faults == {}
    expected = [
        *(f"ending.{ending}" for ending in ENDINGS),
        *(f"event.{event}" for event in EVENTS),
        *(f"result.{kind}" for kind in RESULTS),
        *(f"clock.{seconds}" for seconds in CLOCKS),
        *(f"odzacar.{rule}" for rule in ODZACAR_RULES),
        *(f"cast.{persona.__name__}" for persona in EVERYONE),
        *(f"people.{number}" for number in range(2, 7)),
        *(f"resigned.{how}" for how in ("leaving", "leaving_server", "staying_away")),
        *(f"wait.{kind}" for kind in ("odzacar", "remont", "race", "break", "pause")),
        *(f"outage.{stage}" for stage in ("play", "call", "countdown", "race", "alone")),
    ]
    assert [name for name in expected if counts[name] < 2] == []


def places_with_the_away_last(seats, points, hinted=False):
    merits = [(seat.is_present, own) for seat, own in zip(seats, points, strict=True)]
    return tuple(1 + sum(other > own for other in merits) for own in merits)


def places_by_points_alone(seats, points, hinted=False):
    return tuple(1 + sum(other > own for other in points) for own in points)


def every_wait_is_a_miss(table, turns, now, move_for_the_late=timeouts._move_for_the_late):
    if table.deal.phase != "turn":
        for seat in table.awaited:
            table = absence.note_miss(table, seat, now) if table.seats[seat].is_present else table
    return move_for_the_late(table, turns, now)


def press_that_undoes_a_resignation(table, user_id, note_press=absence.note_press):
    seat = table.seat_of(user_id)
    return note_press(table if seat is None else with_seat(table, seat, status=Present()), user_id)


def all_vote_with_the_first(table):
    return table.people_playing if any(seat.wants_to_stop for seat in table.seats) else ()


def first_racer_ends_it(table, now):
    is_over = isinstance(table.phase, RaceAlone) and any(run.is_over for run in table.phase.runs.values())
    return race_alone.finish(table, now) if is_over else table


def computer_plays_for_the_late(table, seat, now):
    view = moves.view_of(table.deal, seat)
    return moves.play(table, moves.decide(view, "normal", 0), now)


def resigners_rated_by_places(skills, places, forfeited, played):
    after, by_places = rate(skills, places, forfeited, played), rate(skills, places)
    for player in forfeited.intersection(after):
        mu = min(by_places[player].skill.mu, skills[player].mu - 1)
        after[player] = after[player]._replace(skill=replace(after[player].skill, mu=mu))
    return after


def early_resignations_are_free(skills, places, forfeited, played):
    return rate(skills, places, forfeited, played) if played else {}


PLANTED_FAULTS = {
    "the away rank last": ("ranking", outcome, "places", places_with_the_away_last),
    "resigners keep their place": ("ranking", outcome, "places", places_by_points_alone),
    "two misses are away": ("away_early", absence, "MISSES_UNTIL_AWAY", 2),
    "an Odžačar is a miss": ("away_early", timeouts, "_move_for_the_late", every_wait_is_a_miss),
    "three turn times resign": ("resigned_early", absence, "TURN_TIMES_UNTIL_RESIGNED", 3),
    "nobody is ever away": ("endless", absence, "MISSES_UNTIL_AWAY", 99),
    "nobody resigns by the clock": ("endless", absence, "TURN_TIMES_UNTIL_RESIGNED", 99),
    "a pause waits for a year": ("endless", absence, "IDLE_SECONDS", 365 * DAY),
    "resigning is not final": ("seats", absence, "note_press", press_that_undoes_a_resignation),
    "one vote stops": ("void", Public, "stop_votes", property(all_vote_with_the_first)),
    "votes never lapse": ("void", moves, "with_seats", lambda table, condition, **changes: table),
    "any outage pauses": ("void", standstill, "PAUSE_AFTER_SECONDS", 5),
    "downtime counts": ("hurried", standstill, "after_outage", lambda table, outage, now: table),
    "the clock never stands": ("hurried", standstill, "stand_still", lambda table, wait, now: table),
    "a race is cut short": ("hurried", waits, "RACE_SECONDS", 20),
    "the computer stands in": ("played_for", timeouts, "move_for", computer_plays_for_the_late),
    "the first racer ends it": ("race", race_alone, "finish_if_all_raced", first_racer_ends_it),
    "Ready lasts": ("race", live_race, "READY_SECONDS", DAY),
    "everyone counts": ("never_pressed", Seat, "counts", property(lambda seat: not seat.is_put_out)),
    "every match counts": ("unearned", outcome, "SULUNDARS_TO_COUNT", 0),
    "a put-out is rated": ("unearned", Public, "is_rated", property(lambda table: not table.has_computers)),
    "only whole deals count": ("unrated", outcome, "SULUNDARS_TO_COUNT", 99),
    "resigning early is free": ("free_resignation", totals, "rate", early_resignations_are_free),
    "resigners beat each other": ("shared_resignation", totals, "rate", resigners_rated_by_places),
}


@pytest.mark.parametrize("name", PLANTED_FAULTS)
def test_a_planted_fault_is_found(name, monkeypatch):
    rule, owner, attribute, fault = PLANTED_FAULTS[name]
    monkeypatch.setattr(owner, attribute, fault)
    _, faults = search(2 * STEPS, until=rule)
    assert rule in {broken for broken, _ in faults}

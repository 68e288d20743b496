"""A short run of the search over table histories, and proof that each of its rules can fail."""

import pytest
from msgspec.structs import replace

from data.store.league import totals
from engine.rating import rate, rate_with_forfeits
from engine.table import absence, clock, match, outcome, race_alone, seating, timeouts
from engine.table.state import Public
from tests.bench.histories import CLOCKS, search

STEPS = 20_000
RATED_ENDINGS = (
    "played_out",
    "played_out_quarter",
    "last_one_left",
    "claimed",
    "stopped_void",
    "stopped_settled",
    "deserted_void",
    "deserted_settled",
)
ACTS = ("move", "stand_in", "resign", "erase", "come_back", "vote", "unvote", "hand_over", "grab_alone", "late_hand")


def test_no_history_breaks_a_rule():
    counts, faults = search(STEPS)
    assert faults == {}
    expected = [
        *(f"rated.{ending}" for ending in RATED_ENDINGS),
        *(f"unrated.{ending}" for ending in ("played_out", "stopped_void", "deserted_void")),
        *(f"act.{act}" for act in ACTS),
        *(f"clock.{seconds}" for seconds in CLOCKS),
        *(f"people.{number}" for number in range(2, 7)),
        *(f"wait.{kind}" for kind in ("odzacar", "remont", "race", "break")),
        *(f"outage.{stage}" for stage in ("play", "call", "countdown", "race", "alone")),
        *(f"result.{kind}" for kind in ("unplayed", "several_forfeits", "forfeit_to_someone_in_time")),
    ]
    assert [name for name in expected if counts[name] < 2] == []


def vote_that_restarts_the_clock(table, seat, now, vote=absence.vote):
    return clock.restart_clock(vote(table, seat, now), now)


def return_after_resigning(table, user_id):
    seat = table.seat_of(user_id)
    return table if seat is None else match.attend(table, seat)


def forfeits_rated_by_places(skills, places, forfeited, played):
    after = rate_with_forfeits(skills, places, forfeited, played)
    for seat in forfeited:
        after[seat] = replace(after[seat], mu=min(rate(skills, places)[seat].mu, skills[seat].mu - 1))
    return after


def unplayed_forfeits_are_free(skills, places, forfeited, played):
    return rate_with_forfeits(skills, places, forfeited, played) if played else {}


def first_racer_ends_it(table, now):
    return race_alone.finish(table, now) if any(run.over for run in table.runs.values()) else table


MUTATIONS = {
    "all share a forfeit": ("innocent", outcome, "_has_forfeited", lambda player: player.resigned or player.turns > 2),
    "forfeiters rank first": ("innocent", outcome, "places", lambda merit: tuple(merit)),
    "one timeout is absence": ("innocent", timeouts, "TIMEOUTS_UNTIL_AWAY", 1),
    "resigning is not final": ("resigned", seating, "come_back", return_after_resigning),
    "one vote stops": ("void", Public, "votes_to_stop", 1),
    "votes never lapse": ("void", absence, "VOTE_TURNS", 1000),
    "nobody deserts": ("void", outcome, "_has_forfeited", lambda player: player.resigned),
    "a vote buys time": ("held", absence, "vote", vote_that_restarts_the_clock),
    "no clock waits longer": ("held", clock, "UNTIMED_SECONDS", 8 * clock.DAY),
    "a hand-over takes two days": ("stuck", absence, "HAND_OVER_SECONDS", 2 * clock.DAY),
    "a hand-over takes an hour": ("short", absence, "HAND_OVER_SECONDS", 3600),
    "downtime counts": ("short", clock, "resume", lambda table, now: table),
    "the first racer ends it": ("short", race_alone, "finish_if_raced", first_racer_ends_it),
    "Ready lasts": ("race", timeouts, "READY_SECONDS", clock.DAY),
    "every match counts": ("unearned", outcome, "SULUNDARS_TO_COUNT", 0),
    "only whole deals count": ("unrated", outcome, "SULUNDARS_TO_COUNT", 99),
    "an early forfeit is free": ("free_forfeit", totals, "rate_with_forfeits", unplayed_forfeits_are_free),
    "forfeiters beat each other": ("shared_forfeit", totals, "rate_with_forfeits", forfeits_rated_by_places),
}


@pytest.mark.parametrize("name", MUTATIONS)
def test_a_planted_fault_is_found(name, monkeypatch):
    rule, owner, attribute, fault = MUTATIONS[name]
    monkeypatch.setattr(owner, attribute, fault)
    if hasattr(clock, attribute):  # or the timer would ring for what is no longer due
        monkeypatch.setattr(clock, attribute, fault)
    _, faults = search(5 * STEPS, until=rule)
    assert rule in {broken for broken, _ in faults}

"""A tournament's check-in, its time, its seats and its ties, by `step` alone."""

from collections import Counter
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine.options import DAY, Options
from engine.refusal import Refused
from engine.table.seat import Person
from engine.time_events import Outage, TimePassed
from engine.tournament import course
from engine.tournament.events import Entered, Reported, RoomsClosed, StartedByHand, StartMoved
from engine.tournament.signup import open_signup
from engine.tournament.standings import standings
from engine.tournament.state import Finish, Report, Tournament
from engine.tournament.step import step

START = 100_000
BOSS = Person(99, "Boss")


def after(tournament, *events, at):
    for event in events:
        tournament = step(tournament, event, at, Random(at))
    return tournament


def press(*user_ids):
    return [Entered(Person(user_id, f"P{user_id}")) for user_id in user_ids]


def signed_up(size, seed=0, rounds=3, starts_at=START, **options):
    signup = open_signup("1/2", "en", Options(**options), rounds, starts_at, 0, Random(seed))
    return after(replace(signup, weekly=True), *press(*range(1, size + 1)), at=0)


def when_due(tournament):
    return after(tournament, TimePassed(), at=course.due_at(tournament))


def dealt_in(tournament):
    return {tournament.entrants[number].id for game in tournament.playing for number in game.seats}


def all_tied(tournament):
    reports = {game.table_id: Report((Finish(1, 5, moved=True),) * len(game.seats)) for game in tournament.playing}
    return after(tournament, Reported(reports), at=tournament.deadline - 1)


def test_only_those_who_check_in_or_have_just_joined_are_dealt_in_and_the_rest_can_join_late():
    assert course.due_at(signed_up(3)) == START - 600
    night = after(when_due(signed_up(3)), *press(1, 4), at=START - 599)
    assert (night.calls, course.due_at(night)) == (("opened", "check_in"), START)
    night = when_due(night)
    assert dealt_in(night) == {1, 4}
    assert dealt_in(when_due(all_tied(after(night, *press(2), at=START + 1)))) == {1, 2, 4}


def test_with_one_who_checks_in_it_lapses():
    assert when_due(after(when_due(signed_up(3)), *press(1), at=START - 1)).ending == "too_few"


def test_a_sign_up_that_nobody_starts_does_not_blame_its_entrants():
    night = when_due(signed_up(10, starts_at=None))
    assert (night.ending, night.weekly) == ("never_started", False)


def test_a_slow_tournament_has_no_check_in_and_may_start_up_to_a_turn_late():
    night = signed_up(3, turn_seconds=DAY)
    assert dealt_in(when_due(night)) == dealt_in(after(night, StartedByHand(BOSS.id), at=5000)) == {1, 2, 3}
    assert dealt_in(after(night, Outage(START - 60), TimePassed(), at=START + DAY)) == {1, 2, 3}
    assert after(night, Outage(START - 60), at=START + DAY + 1).ending == "missed"


@pytest.mark.parametrize("starts_at", [START, None])
def test_a_start_by_hand_gives_two_minutes_unless_everyone_has_just_joined(starts_at):
    night = signed_up(3, starts_at=starts_at)
    assert dealt_in(after(night, StartedByHand(BOSS.id), at=600)) == {1, 2, 3}
    night = after(after(night, StartedByHand(1), at=601), StartedByHand(1), *press(2), at=650)
    assert (night.calls, course.due_at(night)) == (("opened", "check_in"), 721)
    assert dealt_in(when_due(night)) == {1, 2}
    assert dealt_in(after(night, *press(3), StartedByHand(1), at=660)) == {1, 2, 3}


@pytest.mark.parametrize("down_from", [START - 3600, START - 60])
def test_a_start_that_an_outage_has_delayed_a_little_leaves_time_to_check_in(down_from):
    night = signed_up(2) if down_from < START - 600 else when_due(signed_up(2))
    night = after(night, Outage(down_from), TimePassed(), at=START + 600)
    assert (night.calls, course.due_at(night), night.weekly_start) == (("opened", "check_in"), START + 720, START)
    assert after(signed_up(2), Outage(down_from), at=START + 601).ending == "missed"


def test_a_move_is_one_call_and_a_new_check_in_and_leaves_the_series_its_time():
    night = after(when_due(signed_up(2)), *press(1), at=START - 500)
    later = after(night, *[StartMoved(START + 3600, BOSS)] * 2, at=START - 400)
    assert (later.calls[2:], later.awaited, later.weekly_start) == (("moved",), [], START)
    assert when_due(later).awaited == [0, 1]
    sooner = after(signed_up(2), StartMoved(5300, BOSS), TimePassed(), at=5000)
    assert (sooner.calls, sooner.awaited) == (("opened", "moved"), [0, 1])
    with pytest.raises(Refused, match="stale"):
        after(night, StartMoved(START - 500, BOSS), at=START - 400)


def test_a_series_keeps_its_format_and_one_from_before_check_in_keeps_its_long_rounds():
    stored = {"id": "a", "venue": "1/2", "language": "en", "options": {"deals": 0}, "rounds": 3, "weekly": True}
    old = msgspec.convert(stored | {"deadline": START, "starts_at": START}, Tournament)
    assert old.calls == ()  # So the upgrade pings nobody.
    for night, deals in (old, (0, 0)), (replace(signed_up(0, deals=2), final_deals=0), (2, 0)):
        lapsed = when_due(when_due(night))
        following = after(lapsed, RoomsClosed(lapsed.id, START + 7 * DAY, "en"), at=START + 120)
        assert (following.stage, following.options.deals, following.final_options.deals) == ("signup", *deals)


@pytest.mark.parametrize("size", [3, 4, 5])
def test_the_first_seats_are_shared_out_over_the_rounds(size):
    night, starters = after(signed_up(size, deals=2), StartedByHand(BOSS.id), at=1), Counter()
    while not night.in_final:
        (game,) = night.playing
        table = course.deal_game(course.with_room(night, 1, "1/3"), game, 0, Random(0))
        starters.update(table.seats[table.deal.turn + deal].user_id for deal in (0, 1))
        night = when_due(all_tied(night))
    assert (len(starters), max(starters.values()) - min(starters.values()) <= 1) == (size, True)


def test_the_last_place_in_the_final_goes_by_the_lot_that_the_standings_show():
    left_out = set()
    for seed in range(30):
        night = all_tied(after(signed_up(5, seed, rounds=1), StartedByHand(BOSS.id), at=1))
        (fifth,) = {1, 2, 3, 4, 5} - dealt_in(when_due(night))
        assert standings(night)[-1].entrant + 1 == fifth
        left_out.add(fifth)
    assert left_out == {1, 2, 3, 4, 5}

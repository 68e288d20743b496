"""A tournament's rules, on real tables and a real store, with a clock that is stepped."""

from random import Random

import pytest
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from engine.computer import decide
from engine.live.clock import SteppedClock
from engine.live.director import NoRoom
from engine.live.services import Services
from engine.live.tables import Tables
from engine.live.tournaments import Tournaments
from engine.options import DAY, Options
from engine.refusal import Refused
from engine.table.events import AskedToStop, Ended, Erased, Joined, Left, Pressed, SaidReady, Sanctioned, Shown
from engine.table.outcome import places
from engine.table.phases import Result
from engine.table.seat import Person, PutOut
from engine.table.state import with_phase
from engine.time_events import TimePassed
from engine.tournament import course
from engine.tournament.events import Cancelled, Entered, RoundEnded, StartedByHand, Withdrew
from engine.tournament.signup import open_signup
from engine.tournament.standings import standings
from engine.tournament.state import Intervention
from engine.tournament.step import step
from engine.view import view_of
from tests.support.bare_tables import after, as_press

WEEK = 7 * DAY
BOSS = Person(99, "Boss")


def person(user_id):
    return Person(user_id, f"P{user_id}")


def removal(user_id, by=BOSS):
    return Sanctioned(user_id, "removed", by)


class Hall:
    """The rooms, and people who play well and at once unless they are `silent`."""

    def __init__(self, database):
        self.database, self.clock, self.rng = database, SteppedClock(1000), Random(1)
        self.opened, self.closed, self.silent, self.refuses = 0, [], set(), False

    async def boot(self, downtime=0):
        stopped_at = self.clock.now()
        self.clock = SteppedClock(stopped_at + downtime)
        self.services, table_store = Services(self.clock, self.rng), TableStore(self.database)
        self.tables, self.store = Tables(self.services, table_store), StoredTournaments(self.database)
        self.all = Tournaments(self.tables, self.store, self)
        for table, _ in await table_store.load():
            self.tables.set_online(self.tables.restore(table, stopped_at), True)
        for tournament, _ in await self.store.load():
            self.live = self.all.restore(tournament, stopped_at)
            self.all.set_online(self.live, True)
        await self.services.background.drain(None)

    async def open(self, tournament, number):
        if self.refuses:
            raise NoRoom(30)
        self.opened += 1
        return f"1/{100 + self.opened}"

    async def close(self, venue):
        self.closed.append(venue)

    def week_after(self, tournament, now):
        return tournament.starts_at + WEEK

    def language_at(self, venue):
        return "en"

    @property
    def state(self):
        return self.live.tournament

    async def send(self, event):
        await self.live.send(event)
        await self.services.background.drain(None)

    async def reach_the_deadline(self):
        self.live.show(replace(self.state, deadline=self.clock.now()))
        await self.send(TimePassed())

    async def sign_up(self, size, rounds=1, starts_at=None, deals=1, weekly=False):
        signup = open_signup("1/2", "en", Options(deals), rounds, starts_at, self.clock.now(), self.rng)
        self.live = await self.all.open(replace(signup, weekly=weekly))
        for user_id in range(1, size + 1):
            await self.send(Entered(person(user_id)))

    async def start(self, size, **options):
        await self.sign_up(size, **options)
        await self.send(StartedByHand(BOSS.id))

    async def start_final(self, size, **options):
        await self.start(size, rounds=0, **options)

    def table_of(self, user_id):
        return self.tables.by_id[self.state.game_of(user_id).table_id]

    async def run(self, until):
        while not until(self.state):
            if not any([await self._move(live) for live in list(self.tables.by_id.values())]):
                await self.clock.step(self.services.background)
            await self.services.background.drain(None)

    async def _move(self, live):
        table = live.table
        for seat in table.awaited:
            user_id = table.seats[seat].user_id
            if user_id in self.silent:
                continue
            if table.clock.is_paused:
                await live.send(Pressed(user_id))
            elif table.stage == "call":
                await live.send(SaidReady(user_id))
            else:
                await live.send(as_press(table, decide(view_of(table.deal, seat), "normal", self.rng.getrandbits(32))))
            return True
        if table.clock.is_standing:
            await live.send(Shown(table.clock.wait))
        return table.clock.is_standing

    async def places(self):
        sql = "SELECT user_id FROM tournament_places LEFT JOIN players ON id = player ORDER BY place"
        return [user_id for (user_id,) in await self.database.read(sql)]

    async def rated(self):
        sql = "SELECT user_id, after - before FROM rating_changes JOIN players ON id = player ORDER BY match"
        return await self.database.read(sql)

    def seated(self, game):
        return {self.state.entrants[number].id for number in game.seats}


@pytest.fixture
async def hall(tmp_path):
    hall = Hall(await Database.open(tmp_path / "dimnjak.db"))
    await hall.database.write("PRAGMA synchronous=OFF")
    await hall.boot()
    yield hall
    await hall.database.close()


def ended(state):
    return state.ending


@pytest.mark.parametrize("size", [2, 5])
async def test_a_few_play_the_promised_rounds_at_one_table_and_then_the_final(hall, size):
    await hall.start(size, rounds=2)
    await hall.run(lambda state: state.stage == "closed")
    played = [(len(game.seats), game.final) for game in hall.state.games]
    assert played == [(size, False), (size, False), (min(size, 4), True)]
    assert (hall.closed, len(await hall.rated())) == (["1/101", "1/102"], 2 * size + min(size, 4))


async def test_the_best_four_who_are_present_play_the_final(hall):
    await hall.start(8)
    await hall.run(lambda state: state.stage == "break")
    leader, *next_best = [row.entrant + 1 for row in standings(hall.state)]
    await hall.send(Withdrew(leader))
    await hall.run(ended)
    assert hall.seated(hall.state.games[-1]) == set(next_best[:4])
    assert (await hall.places())[4] == leader


@pytest.mark.parametrize("late", [2, 3])
async def test_a_lone_player_wins_once_three_turns_are_missed_and_not_before(hall, late):
    hall.silent = {2, 3, 4}
    await hall.start(4, rounds=2, deals=2)
    live, began = hall.table_of(1), hall.clock.now()
    await live.send(Pressed(1))
    await hall.run(lambda _: hall.clock.now() >= began + late * 60)
    if late == 2:
        await live.send(Pressed(2))
        await hall.run(lambda _: hall.clock.now() >= began + 5 * 60)
        assert live.table.is_running
    else:
        assert (live.table.stage, hall.clock.now() - began < 181) == ("result", True)
        assert [(row.entrant, row.score) for row in standings(hall.state) if row.score] == [(0, 24)]
        await hall.run(ended)
        assert (await hall.places(), await hall.rated()) == ([1], [])


async def test_someone_who_waits_for_their_turn_behind_three_no_shows_is_no_no_show(hall):
    await hall.start(4)
    live = hall.table_of(1)
    *no_shows, last = [seat.user_id for seat in live.table.seats]
    hall.silent = set(no_shows)
    await hall.run(ended)
    assert await hall.places() == [last]


async def test_resigning_at_once_does_not_put_out_a_rival_who_is_on_their_way(hall):
    await hall.start(2)
    live = hall.table_of(1)
    await live.send(Left(1, confirmed_match=1))
    await live.send(Pressed(2))
    await hall.run(lambda state: state.stage == "break")
    assert [(row.entrant, row.score) for row in standings(hall.state)] == [(1, 24), (0, 0)]
    assert hall.state.present == [0, 1]


async def test_a_night_that_nobody_plays_leaves_nothing(hall):
    hall.silent = set(range(1, 7))
    await hall.start(6, rounds=3)
    await hall.run(ended)
    assert (len(hall.state.games), await hall.places()) == (2, [])
    assert await hall.database.read("SELECT user_id FROM players") == []


async def test_someone_who_joins_late_and_never_plays_is_no_champion_when_the_others_leave(hall):
    await hall.start(2, rounds=2)
    await hall.run(lambda state: state.stage == "break")
    for event in Entered(person(3)), Withdrew(1), Withdrew(2):
        await hall.send(event)
    await hall.run(ended)
    assert (hall.state.ending, await hall.places()) == ("finished", [])


async def test_a_final_that_nobody_comes_to_is_played_by_the_next_best(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    hall.silent = hall.seated(hall.state.games[-1])
    await hall.run(ended)
    assert hall.seated(hall.state.games[-1]) == set(range(1, 9)) - hall.silent
    assert (await hall.places())[0] not in hall.silent


async def test_a_no_show_costs_the_table_three_turns_and_may_join_again(hall):
    hall.silent = {1}
    await hall.start(8, rounds=2)
    table, began = hall.table_of(1), hall.clock.now()
    await hall.run(lambda _: table.table.seats[table.table.seat_of(1)].is_away)
    assert 3 * 60 <= hall.clock.now() - began < 5 * 60
    await hall.run(lambda state: state.stage == "break")
    assert hall.state.entrants[0].status == "out"
    await hall.send(Entered(person(1)))
    await hall.run(lambda state: state.round == 2)
    assert hall.state.game_of(1)


async def test_at_the_deadline_the_points_stand_with_the_unfinished_deals_and_the_game_is_rated(hall):
    await hall.start_final(4, deals=2)
    live = hall.table_of(1)
    await hall.run(lambda _: live.table.match.deal_number == 2 and any(live.table.deal.scores))
    points = live.table.match.points
    assert points != live.table.match.banked
    await hall.reach_the_deadline()
    assert tuple(finish.points for finish in hall.state.games[0].finishes) == points
    champion = (await hall.places())[0]
    assert points[live.table.seat_of(champion)] == max(points)
    assert (len(await hall.rated()), dict(await hall.rated())[champion] > 0) == (4, True)


async def test_a_table_that_is_paused_at_the_deadline_lapses_unrated_as_it_said(hall):
    await hall.start_final(2, deals=2)
    await hall.run(lambda _: hall.table_of(1).table.match.deal_number == 2)
    await hall.boot(downtime=3600)
    live = hall.table_of(1)
    await live.send(TimePassed())
    await hall.reach_the_deadline()
    assert (live.table.phase.reason, await hall.rated(), len(await hall.places())) == ("lapsed", [], 2)


async def test_a_round_gets_an_outage_back(hall):
    await hall.start(8)
    left = hall.state.deadline - hall.clock.now()
    await hall.boot(downtime=DAY)
    assert hall.state.deadline - hall.clock.now() == left
    assert len(hall.state.playing) == len(hall.tables.by_id) == 2


async def test_a_table_that_closed_just_before_a_crash_counts_and_is_not_dealt_again(hall):
    await hall.start(8)
    table = hall.table_of(1)
    hall.all.set_online(hall.live, False)  # So it hears nothing of the table before the crash.
    await table.send(Ended("deserted"))
    await hall.boot()
    assert (hall.state.game_of(1), table.table.id in hall.tables.by_id) == (None, False)


async def test_rooms_that_cannot_be_had_at_first_are_tried_again(hall):
    hall.refuses = True
    await hall.start(8)
    await hall.clock.step(hall.services.background)
    assert not hall.tables.by_id
    hall.refuses = False
    await hall.clock.step(hall.services.background)
    assert len(hall.tables.by_id) == 2


async def test_with_no_room_at_all_there_is_no_champion(hall):
    hall.refuses = True
    await hall.start(8)
    await hall.run(ended)
    assert await hall.places() == []


async def test_its_tables_cannot_be_stopped_joined_or_played_again(hall):
    await hall.start(4)
    table = hall.table_of(1).table
    for attempt in (
        lambda: after(table, AskedToStop(1, name="P1")),
        lambda: after(table, AskedToStop(BOSS.id, name=BOSS.name, is_moderator=True)),
        lambda: after(table, Joined(98, "Late")),
        lambda: after(replace(table, phase=Result(table.match)), Joined(1, "P1")),
    ):
        with pytest.raises(Refused, match="tournament_table"):
            attempt()


async def test_an_organiser_may_play_and_each_of_their_acts_is_noted(hall):
    await hall.start(8)
    for event in (removal(2, by=person(1)), RoundEnded(1, person(1)), Cancelled(person(1))):
        await hall.send(event)
    assert hall.state.interventions == (
        Intervention("removed", person(1), whom=person(2)),
        Intervention("ended_round", person(1)),
        Intervention("cancelled", person(1)),
    )


async def test_cancelling_stops_every_table_and_says_who_did_it(hall):
    await hall.start(8)
    tables = list(hall.tables.by_id.values())
    await hall.send(Cancelled(person(1)))
    assert [(live.table.phase.reason, live.table.phase.by) for live in tables] == [("stopped", person(1))] * 2
    await hall.run(lambda state: state.stage == "closed")
    assert (await hall.rated(), await hall.places()) == ([], [])


async def test_someone_who_is_removed_loses_their_seat_for_good(hall):
    await hall.start(8, rounds=2)
    table = hall.table_of(1)
    await hall.send(removal(1))
    assert table.table.seats[table.table.seat_of(1)].status == PutOut("removed", BOSS)
    with pytest.raises(Refused, match="removed"):
        await hall.send(Entered(person(1)))
    await hall.run(ended)
    assert sorted(await hall.places()) == list(range(2, 9))


async def test_a_weekly_sign_up_starts_by_itself_comes_back_empty_and_stops_when_nobody_wants_it(hall):
    await hall.sign_up(4, starts_at=1500, weekly=True)
    first = hall.state.id
    await hall.run(lambda state: state.id != first)
    assert (hall.state.entrants, hall.state.starts_at, len(await hall.places())) == ((), 1500 + WEEK, 4)
    await hall.run(lambda state: state.stage == "closed")
    assert hall.state.starts_at == 1500 + course.MAX_EMPTY_WEEKS * WEEK
    assert await hall.store.load() == []


async def test_the_limits_of_a_sign_up(hall):
    await hall.sign_up(1)
    with pytest.raises(Refused, match="too_few_entrants"):
        step(hall.state, StartedByHand(BOSS.id), 0, hall.rng)
    with pytest.raises(Refused, match="tournament_exists"):
        await hall.sign_up(0)
    full = hall.state
    with pytest.raises(Refused, match="tournament_full"):
        for user_id in range(2, 202):
            full = step(full, Entered(person(user_id)), 0, hall.rng)
    assert len(full.entrants) == 200


async def test_resigning_before_the_first_move_costs_rating(hall):
    await hall.start(8, rounds=2)
    await hall.table_of(1).send(Left(1, confirmed_match=1))
    await hall.run(lambda state: state.stage == "break")
    assert (hall.state.entrants[0].status, dict(await hall.rated())[1] < 0) == ("in", True)


async def test_a_round_whose_tables_keep_being_shut_crowns_nobody(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    while not hall.state.ending:
        await hall.tables.by_id[hall.state.playing[0].table_id].send(Ended("send_messages"))
        await hall.services.background.drain(None)
    assert (hall.state.ending, await hall.places()) == ("no_rooms", [])


async def test_nobody_becomes_champion_without_pressing_anything(hall):
    hall.silent = {2, 3, 4}
    await hall.start_final(4, deals=22)
    live = hall.table_of(1)
    await hall.run(lambda _: live.table.seats[live.table.seat_of(1)].took_part)
    banked = tuple(0 if seat.user_id == 1 else 90 for seat in live.table.seats)
    live.show(with_phase(live.table, match=replace(live.table.match, banked=banked)))
    await hall.reach_the_deadline()
    assert await hall.places() == [1]
    assert places(live.table.seats, banked)[live.table.seat_of(1)] == 1  # The table's own result agrees.


async def test_a_final_whose_only_player_is_removed_decides_nothing(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    troll, *hall.silent = hall.seated(hall.state.games[-1])
    await hall.table_of(troll).send(Pressed(troll))
    await hall.send(removal(troll))
    await hall.run(ended)
    assert (await hall.places())[0] not in (troll, *hall.silent)


async def test_if_all_walk_away_from_the_last_game_its_points_decide(hall):
    await hall.start_final(4, deals=4)
    live = hall.table_of(1)
    await hall.run(lambda _: live.table.match.deal_number == 3)
    hall.silent = {1, 2, 3, 4}
    await hall.run(ended)
    assert live.table.match.points[live.table.seat_of((await hall.places())[0])] == max(live.table.match.points)


async def test_an_erasure_reaches_a_table_that_was_just_dealt(hall):
    await hall.start(8)
    await hall.send(Erased(1))
    stored = await hall.database.read("SELECT snapshot FROM live_tables UNION SELECT snapshot FROM live_tournaments")
    assert [b'"P1"' in snapshot for (snapshot,) in stored] == [False] * 3


async def test_whoever_has_removed_someone_may_still_play(hall):
    await hall.start(8, rounds=2)
    await hall.send(removal(1))
    await hall.send(Entered(BOSS))
    await hall.run(lambda state: state.round == 2)
    assert hall.state.game_of(BOSS.id)

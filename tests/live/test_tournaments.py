"""A tournament's rules, on real tables and a real store, with a clock that is stepped."""

from random import Random

import pytest
from engine.live.registry import Registry
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from engine.computer import decide
from engine.live.clock import SteppedClock
from engine.live.services import Services
from engine.live.tournaments import NoRoom, Tournaments
from engine.options import Options
from engine.refusal import Refused
from engine.table import live_race, match, seating
from engine.table.clock import DAY
from engine.table.outcome import close
from engine.table.state import Player
from engine.tournament import course, entry
from engine.tournament.standings import standings
from engine.view import view_of

WEEK = 7 * DAY


class Hall:
    """The rooms, and people who play well and at once unless they are `silent`."""

    def __init__(self, database):
        self.database, self.clock, self.rng = database, SteppedClock(1000), Random(1)
        self.opened, self.closed, self.silent, self.refuses = 0, [], set(), False

    async def boot(self):
        self.clock = SteppedClock(self.clock.now())
        self.services = Services(TableStore(self.database), self.clock, self.rng)
        self.tables, self.store = Registry(self.services), StoredTournaments(self.database)
        self.all = Tournaments(self.tables, self.store, self)
        for table, _ in await self.services.store.load():
            self.tables.restore(table)
        for tournament, _ in await self.store.load():
            self.live = self.all.restore(tournament)
        self.tables.wake_gradually()
        await self.services.background.drain(None)

    def is_up(self, tournament):
        return True

    async def open(self, tournament, number):
        if self.refuses:
            raise NoRoom(30)
        self.opened += 1
        return f"1/{100 + self.opened}"

    async def close(self, venue):
        self.closed.append(venue)

    def week_after(self, tournament, now):
        return tournament.starts_at + WEEK

    @property
    def state(self):
        return self.live.tournament

    async def change(self, change):
        await self.live.change(change)
        await self.services.background.drain(None)

    async def sign_up(self, size, rounds=1, starts_at=None, deals=1, weekly=False):
        signup = course.open_signup("1/2", "en", Options(deals), rounds, starts_at, self.clock.now(), self.rng)
        self.live = await self.all.open(replace(signup, weekly=weekly))
        for user_id in range(1, size + 1):
            await self.change(lambda t, _, user_id=user_id: entry.join(t, user_id, f"P{user_id}"))

    async def start(self, size, **options):
        await self.sign_up(size, **options)
        await self.change(lambda t, now: course.start(t, now, self.rng))

    def table_of(self, user_id):
        return self.tables.by_id[self.state.game_of(user_id).table_id]

    async def run(self, until):
        while not until(self.state):
            if not any([await self._move(live) for live in list(self.tables.by_id.values())]):
                await self.clock.step(self.services.background)
            await self.services.background.drain(None)

    async def _move(self, live):
        table = live.table
        for seat in table.seats(lambda player: player.present and player.id not in self.silent):
            if table.stage == "call" and seat in table.awaited:
                await live.act(table.seats[seat].user_id, live_race.ready)
                return True
            if table.stage == "play" and seat in table.awaited:
                move = decide(view_of(table.deal, seat), "normal", self.rng.getrandbits(32))
                await live.change(lambda t, now, move=move: match.move(t, [move], now))
                return True
        if table.stage == "reveal":
            await live.change(lambda t, now: live_race.confirm_shown(t, t.wait, now))
        return table.stage == "reveal"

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


@pytest.mark.parametrize("size", [4, 5])
async def test_four_or_five_play_only_the_final(hall, size):
    await hall.start(size, rounds=3)
    await hall.run(lambda state: state.stage == "closed")
    (final,) = hall.state.games
    winners = [seat for seat, finish in zip(final.seats, final.finishes, strict=True) if finish.place == 1]
    assert (final.final, len(final.seats), hall.closed) == (True, size, ["1/101"])
    assert (await hall.places())[0] == min(winners) + 1
    assert len(await hall.rated()) == size


async def test_the_best_four_who_are_present_play_the_final_in_a_room_used_before(hall):
    await hall.start(8)
    await hall.run(lambda state: state.stage == "break")
    leader, *next_best = [row.entrant + 1 for row in standings(hall.state)]
    await hall.change(lambda t, _: entry.leave(t, leader))
    await hall.run(ended)
    assert (hall.seated(hall.state.games[-1]), hall.opened) == (set(next_best[:4]), 2)
    assert (await hall.places())[4] == leader


async def test_a_tied_final_goes_to_the_earlier_standings(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    leader = standings(hall.state)[0].entrant + 1
    await hall.change(lambda t, _: entry.end_round(t, t.round, by=99))
    assert (await hall.places())[0] == leader


@pytest.mark.parametrize(("staying", "games"), [({1, 2}, 3), ({1}, 2), (set(), 2)])
async def test_two_who_remain_play_a_duel_and_one_alone_is_champion(hall, staying, games):
    hall.silent = set(range(1, 7)) - staying
    await hall.start(6, rounds=3)
    await hall.run(ended)
    assert (len(hall.state.games), set(await hall.places())) == (games, staying)
    assert {user_id for user_id, _ in await hall.rated()} == (staying if len(staying) > 1 else set())
    assert {user_id for (user_id,) in await hall.database.read("SELECT user_id FROM players")} == staying


async def test_a_final_that_nobody_comes_to_is_played_by_the_next_best(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    hall.silent = hall.seated(hall.state.games[-1])
    await hall.run(ended)
    assert hall.seated(hall.state.games[-1]) == set(range(1, 9)) - hall.silent
    assert (await hall.places())[0] not in hall.silent


async def test_a_no_show_costs_the_table_one_turn_and_may_join_again(hall):
    hall.silent = {1}
    await hall.start(8, rounds=2)
    table, began = hall.table_of(1), hall.clock.now()
    await hall.run(lambda _: table.table.seats[table.table.seat_of(1)].absent)
    assert hall.clock.now() - began < 90
    await hall.run(lambda state: state.stage == "break")
    assert hall.state.entrants[0].status == "out"
    await hall.change(lambda t, _: entry.join(t, 1, "P1"))
    await hall.run(lambda state: state.round == 2)
    assert hall.state.game_of(1)


async def test_at_the_deadline_finished_deals_score_and_only_a_forfeit_is_rated(hall):
    await hall.start(8, deals=22)
    quitter = hall.table_of(1)
    await hall.run(lambda _: all(live.table.match.deal_number > 1 for live in hall.tables.by_id.values()))
    await quitter.change(lambda t, now: seating.leave(t, 1, now))
    banked = {live.table.id: live.table.match.banked for live in hall.tables.by_id.values()}
    await hall.change(lambda t, now: replace(t, deadline=now))
    assert {game.table_id: tuple(f.points for f in game.finishes) for game in hall.state.games} == banked
    ((user_id, change),) = await hall.rated()
    assert (user_id, change < 0, hall.state.entrants[0].status) == (1, True, "in")


async def test_a_round_gets_an_outage_back(hall):
    await hall.start(8)
    left = hall.state.deadline - hall.clock.now()
    hall.clock = SteppedClock(hall.clock.now() + DAY)
    await hall.boot()
    assert hall.state.deadline - hall.clock.now() == left
    assert len(hall.state.playing) == len(hall.tables.by_id) == 2


async def test_a_table_that_closed_just_before_a_crash_counts_and_is_not_dealt_again(hall):
    await hall.start(8)
    hall.all.stopped, table = True, hall.table_of(1)
    await table.change(lambda t, now: close(t, "deserted", now))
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
        lambda: seating.stop(table, 1, 0, moderator=False),
        lambda: seating.stop(table, 99, 0, moderator=True),
        lambda: seating.join(table, Player(99, "Late"), 0),
        lambda: seating.join(replace(table, stage="result"), Player(1, "P1"), 0),
    ):
        with pytest.raises(Refused, match="tournament_table"):
            attempt()


async def test_an_organiser_who_plays_can_only_cancel_and_escapes_no_result_by_it(hall):
    await hall.start(8)
    for attempt in (lambda t, _: entry.remove(t, 2, by=1), lambda t, _: entry.end_round(t, 1, by=1)):
        with pytest.raises(Refused, match="organiser_plays"):
            await hall.change(attempt)
    own = hall.table_of(1)
    await hall.change(lambda t, now: entry.cancel(t, now, by=1))
    assert list(hall.tables.by_id.values()) == [own]
    await hall.run(lambda state: own.table.outcome and state.stage == "closed")
    assert ({user_id for user_id, _ in await hall.rated()}, await hall.places()) == (own.table.people, [])


async def test_someone_who_is_removed_loses_their_seat_for_good(hall):
    await hall.start(8, rounds=2)
    table = hall.table_of(1)
    await hall.change(lambda t, _: entry.remove(t, 1, by=99))
    assert table.table.seats[table.table.seat_of(1)].resigned
    with pytest.raises(Refused, match="removed"):
        await hall.change(lambda t, _: entry.join(t, 1, "P1"))
    await hall.run(ended)
    assert sorted(await hall.places()) == list(range(2, 9))


async def test_a_weekly_sign_up_starts_by_itself_comes_back_empty_and_stops_when_nobody_wants_it(hall):
    await hall.sign_up(4, starts_at=5000, weekly=True)
    first = hall.state.id
    await hall.run(lambda state: state.id != first)
    assert (hall.state.entrants, hall.state.starts_at, len(await hall.places())) == ((), 5000 + WEEK, 4)
    await hall.run(lambda state: state.stage == "closed")
    assert hall.state.starts_at == 5000 + course.MAX_EMPTY_WEEKS * WEEK
    assert await hall.store.load() == []


async def test_the_limits_of_a_sign_up(hall):
    await hall.sign_up(3)
    with pytest.raises(Refused, match="too_few_entrants"):
        course.start(hall.state, 0, hall.rng)
    with pytest.raises(Refused, match="tournament_exists"):
        await hall.sign_up(0)
    full = hall.state
    with pytest.raises(Refused, match="tournament_full"):
        for user_id in range(4, 202):
            full = entry.join(full, user_id, "")
    assert len(full.entrants) == 200


async def test_resigning_before_the_first_move_costs_rating(hall):
    await hall.start(8, rounds=2)
    await hall.table_of(1).change(lambda t, now: seating.leave(t, 1, now))
    await hall.run(lambda state: state.stage == "break")
    assert (hall.state.entrants[0].status, dict(await hall.rated())[1] < 0) == ("in", True)


async def test_a_round_whose_tables_keep_being_shut_crowns_nobody(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    while not hall.state.ending:
        await hall.tables.by_id[hall.state.playing[0].table_id].change(lambda t, now: close(t, "send_messages", now))
        await hall.services.background.drain(None)
    assert (hall.state.ending, await hall.places()) == ("no_rooms", [])


async def test_nobody_becomes_champion_on_the_computers_moves(hall):
    await hall.start(4, deals=22)
    live, hall.silent = hall.table_of(1), {2, 3, 4}
    await hall.run(lambda _: live.table.match.deal_number > 2)
    for user_id in hall.silent:
        await live.change(lambda t, _, user_id=user_id: seating.come_back(t, user_id))
    assert max(live.table.match.banked) > live.table.match.banked[live.table.seat_of(1)]
    await hall.change(lambda t, now: replace(t, deadline=now))
    assert (await hall.places())[0] == 1


async def test_a_final_whose_only_player_is_removed_decides_nothing(hall):
    await hall.start(8)
    await hall.run(lambda state: state.in_final)
    troll, *hall.silent = hall.seated(hall.state.games[-1])
    live = hall.table_of(troll)
    await hall.run(lambda _: len(live.table.seats(lambda player: player.absent)) == 3)
    await hall.change(lambda t, _: entry.remove(t, troll, by=99))
    await hall.run(ended)
    assert (await hall.places())[0] not in (troll, *hall.silent)


async def test_if_all_walk_away_from_the_last_game_its_points_decide(hall):
    await hall.start(4, deals=4)
    live = hall.table_of(1)
    await hall.run(lambda _: live.table.match.deal_number == 3)
    hall.silent = {1, 2, 3, 4}
    await hall.run(ended)
    assert live.table.match.banked[live.table.seat_of((await hall.places())[0])] == max(live.table.match.banked)


async def test_an_erasure_reaches_a_table_that_was_just_dealt(hall):
    await hall.start(8)
    await hall.change(lambda t, _: entry.erase(t, 1))
    stored = await hall.database.read("SELECT snapshot FROM live_tables UNION SELECT snapshot FROM live_tournaments")
    assert [b'"P1"' in snapshot for (snapshot,) in stored] == [False] * 3


async def test_whoever_has_removed_someone_cannot_play(hall):
    await hall.start(8, rounds=2)
    await hall.change(lambda t, _: entry.remove(t, 1, by=99))
    with pytest.raises(Refused, match="referee"):
        await hall.change(lambda t, _: entry.join(t, 99, "Boss"))

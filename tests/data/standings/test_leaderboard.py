import asyncio
import csv
import io
import threading

import pytest

from data.store.core.servers import Servers, ServerSettings
from data.store.games.archive import find_deal, latest_deals
from data.store.league import leaderboard_csv
from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.leaderboard_csv import as_csv
from data.store.league.seasons import close_season
from data.store.league.stats import HeadToHead, stats
from engine.options import Options
from engine.record import replay
from engine.results import Participant
from tests.support.history import (
    CHANNEL,
    COMPUTER,
    DAY,
    ERASED,
    GUILD,
    NOON,
    OTHER_GUILD,
    finished_deal,
    person,
    play,
    results,
    store,
)

ANA, BOBA, CECA = map(person, range(3))


async def column(database, by, period="all", now=NOON, guild=GUILD):
    shown = await page(database, LeaderboardQuery(guild, by, period), 0, 0, now)
    return {row.user_id: getattr(row, by) for row in shown.rows}


async def test_a_result_stored_twice_counts_once_and_gives_the_same_answer(database):
    changes = await play(database, "m", [ANA, BOBA], places=(1, 2))
    assert [(change.seat, change.before, change.after) for change in changes] == [
        (0, 1500, 1522),
        (1, 1500, 1478),
    ]
    assert await play(database, "m", [ANA, BOBA], places=(1, 2)) == changes
    assert await column(database, "wins") == {ANA.user_id: 1, BOBA.user_id: 0}
    assert (await column(database, "points"))[ANA.user_id] == finished_deal(2).scores[0]


async def test_a_match_with_a_computer_counts_for_stats_alone(database):
    assert await play(database, "m", [ANA, BOBA, COMPUTER], places=(1, 2, 3)) == ()
    for by in ("rating", "wins", "points", "grabs"):
        assert await column(database, by) == {}
    record = await stats(database, GUILD, ANA.user_id)
    assert (record.career.wins, record.career.deals, record.ratings) == (1, 1, [])


async def test_a_forfeited_seat_never_wins(database):
    await play(database, "m", [ANA, BOBA], places=(1, 1), forfeited=(0, 1))
    assert set((await column(database, "wins")).values()) == {0}


async def test_a_match_is_rated_among_those_who_were_not_erased_during_it(database):
    assert await play(database, "duel", [ERASED, BOBA], forfeited=(0,)) == ()
    changes = await play(database, "three", [ERASED, ANA, BOBA], places=(3, 1, 2), forfeited=(0,))
    assert [(change.seat, change.after) for change in changes] == [(1, 1522), (2, 1478)]


async def test_a_stopped_match_keeps_its_finished_deals_but_has_no_winner(database):
    deals, _ = results("m", [ANA, COMPUTER, ERASED], seeds=(0, 1))
    await store(database, deals, None)
    found = await find_deal(database, "m", 2)
    assert (found.numbers, found.record.players) == ((1, 2), (ANA.name, "Robot", ""))
    assert list(replay(found.record))[-1] == deals[1].deal
    assert (await stats(database, GUILD, ANA.user_id)).career.matches == 0


async def test_a_settled_rating_ranks_before_any_provisional_one(database):
    for number in range(5):
        await play(database, f"m{number}", [ANA, BOBA], places=(1, 2))
    await play(database, "lucky", [CECA, ANA], places=(1, 2))
    ratings = await column(database, "rating")
    assert list(ratings) == [ANA.user_id, BOBA.user_id, CECA.user_id]
    assert ratings[CECA.user_id] > ratings[BOBA.user_id]


async def test_equals_share_a_rank_across_pages_and_the_caller_is_always_shown(database):
    for number in range(12):
        await play(database, f"m{number}", [person(number), person(100 + number)], places=(1, 2))
    board = LeaderboardQuery(GUILD, "wins", "all")
    second = await page(database, board, 1, person(111).user_id, NOON)
    assert [row.rank for row in second.rows] == [1, 1] + [13] * 8
    assert (second.pages, second.own.rank, second.own.name) == (3, 13, person(111).name)
    assert second.own not in second.rows
    assert [(await page(database, board, number, 0, NOON)).number for number in (-1, 10**18)] == [0, 2]


@pytest.mark.parametrize("period", ["week", "month"])
@pytest.mark.parametrize(("zone", "counted"), [("UTC", False), ("Europe/Belgrade", True)])
async def test_weeks_and_months_follow_the_servers_time_zone(database, period, zone, counted):
    await (await Servers.load(database)).change(GUILD, time_zone=zone)
    sunday_night = NOON + 25 * DAY + 11.5 * 3600  # 31 January, 23:30 UTC
    await play(database, "m", [ANA, BOBA], at=sunday_night)
    assert bool(await column(database, "wins", period, sunday_night + DAY)) == counted


async def test_closing_a_season_twice_closes_one_and_keeps_it_viewable(database):
    await play(database, "old", [ANA, BOBA], places=(1, 2))
    for _ in range(2):
        await close_season(database, GUILD, 1, NOON)
    await play(database, "new", [CECA, ANA], places=(1, 2))
    assert await column(database, "rating", 1) == {ANA.user_id: 1522, BOBA.user_id: 1478}
    assert (
        await column(database, "wins", "season")
        == await column(database, "wins", 2)
        == {CECA.user_id: 1, ANA.user_id: 0}
    )


async def test_one_server_never_sees_anothers_data(database):
    await play(database, "here", [ANA, BOBA], places=(1, 2))
    await play(database, "there", [Participant(ANA.user_id, "Elsewhere"), CECA], places=(2, 1), guild=OTHER_GUILD)
    await close_season(database, OTHER_GUILD, 1, NOON)
    shown = await page(database, LeaderboardQuery(GUILD), 0, CECA.user_id, NOON)
    assert [(row.name, row.rating, row.matches) for row in shown.rows] == [
        (ANA.name, 1522, 1),
        (BOBA.name, 1478, 1),
    ]
    assert (shown.own, shown.open_season) == (None, 1)
    assert await stats(database, GUILD, CECA.user_id) is None
    assert (await stats(database, GUILD, ANA.user_id, CECA.user_id)).versus == HeadToHead()
    assert [deal.match_id for deal in await latest_deals(database, GUILD, CHANNEL, 0, 9)] == ["here"]


@pytest.mark.parametrize("delimiter", ",;")
async def test_no_name_in_the_csv_starts_a_formula(database, monkeypatch, delimiter):
    monkeypatch.setattr(leaderboard_csv, "CSV_BATCH", 3)
    names = ["=1+1", "+a", "-a", "@a", "\t=a", "\u202e=a", "a;=b", 'a;"=b', "a\r\n=b", "＝a", "Đorđe, Љуба"]
    await play(database, "m", [Participant(i + 1, name) for i, name in enumerate(names)], places=range(1, 12))
    sheet = (await as_csv(database, LeaderboardQuery(GUILD), NOON)).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(sheet), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝")) and not cell[1:].isdigit()]
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [row["rank"] for row in rows] == [str(rank) for rank in range(1, 12)]
    assert (rows[0]["name"], rows[-1]["name"]) == ("'=1+1", "Đorđe, Љуба")


async def test_settings_survive_a_restart(database):
    servers = await Servers.load(database)
    await servers.change(GUILD, language="sr")
    await servers.change(GUILD, options=Options(deals=3))
    reloaded = await Servers.load(database)
    assert reloaded.settings(GUILD) == ServerSettings("sr", "UTC", Options(deals=3))
    assert reloaded.settings(OTHER_GUILD) == ServerSettings()


async def test_a_result_is_committed_while_a_query_is_still_running(database):
    started, committed = threading.Event(), threading.Event()

    def endless_query(db):
        before = db.execute("SELECT count(*) FROM standings").fetchone()
        started.set()
        assert committed.wait(30)
        return before, db.execute("SELECT count(*) FROM standings").fetchone()

    query = asyncio.create_task(database.query(endless_query))
    await asyncio.to_thread(started.wait)
    await play(database, "m", [ANA, BOBA])
    committed.set()
    assert await query == ((0,), (0,))
    assert len(await column(database, "wins")) == 2

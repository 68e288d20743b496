"""What each release stored must open whole in this one."""

import json
import logging
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from random import Random

import msgspec
import pytest

from cogs.table.messages.board import Board, Sheet
from cogs.table.messages.notes import read_notes
from cogs.table.messages.panel import Panel
from cogs.table.messages.pings import YourMove
from data.store.core.database import Database
from data.store.core.migrating import migrate, migrations
from data.store.core.servers import Servers
from data.store.core.venues import read_venue
from data.store.games.archive import find_deal
from data.store.games.tables import TableStore
from data.store.games.tournaments import StoredTournaments
from data.store.league.champions import reigning
from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.recomputation import Recomputations
from data.store.league.totals import rebuild
from data.store.privacy.personal_data import personal_data
from engine.live.background import Background
from engine.record import read_record, replay
from engine.table.events import Ended, Pressed, SaidReady, Shown
from engine.table.outcome import match_finished, places
from engine.table.seat import Away, Nobody, Present, Resigned
from engine.table.step import step
from engine.table.timeouts import due_at
from engine.time_events import Outage, TimePassed
from tests.support.bare_tables import after
from tests.support.releases import BEFORE_3_0, FIRST, RELEASES
from tests.support.stored import totals


def holds(now, then):
    """Whether all that was stored is still there. A later release may add to it."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    # SQLite writes a float with 15 or 17 digits, by its version.
    return now == (pytest.approx(then, rel=1e-14) if isinstance(then, float) else then)


# These two stages have become the following ones, with a clock that stands still.
STANDING_STAGES = {"laying": "countdown", "reveal": "race"}
# These are not compared: clocks start afresh, and the rest served rules that are gone.
DROPPED = ("since", "deadline", "active_at", "played_at", "paused", "waited")


def as_released(table):
    """A table under the names that releases up to 2.0.0 gave to its parts."""
    stored = msgspec.json.decode(msgspec.json.encode(table))
    seats, match = list(enumerate(table.seats)), table.match
    players = [{"id": seat.user_id, "name": seat.name, "level": seat.level} for _, seat in seats]
    released = stored | read_venue(table.venue)._asdict() | stored["phase"].get("match", {})
    released |= {"players": players, "host": table.host.id, "stage": table.stage, "stop_votes": list(table.stop_votes)}
    released |= {"match": table.match_number, "wait": table.clock.wait, "removed": list(table.kept_out)}
    released |= stored["phase"].get("earned", {})
    if table.stage == "call":
        released["ready"] = list(table.phase.ready)
    if table.stage == "result":
        released["outcome"] = {"points": list(match.points), "places": list(places(table.seats, match.points))}
    return released


def still_meant(old):
    """What a release stored of a table, less all that has no meaning any more."""
    table = {key: value for key, value in old.items() if key not in (*DROPPED, "ready", "host")}
    table["players"] = [
        {"id": None if player.get("level") else player["id"], "name": player["name"], "level": player.get("level")}
        for player in old["players"]
    ]
    if stage := old.get("stage"):
        table["stage"] = STANDING_STAGES.get(stage, stage)
    else:
        table["host"] = old["host"]  # Only a lobby's host has a say.
    if stage == "call":
        ready_since = [seat for seat, player in enumerate(old["players"]) if player.get("ready_at")]
        table["ready"] = old.get("ready", ready_since)
    if outcome := old.get("outcome"):
        table["outcome"] = {"points": outcome["points"], "places": outcome["places"]}
    return table


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_database(release, tmp_path):
    expect = json.loads((release / "expect.json").read_text())
    opened_at = time.time()
    database = await Database.open(Path(shutil.copy(release / "dimnjak.db", tmp_path)))
    try:
        for name, count in expect["rows"].items():
            if name in ("recomputations", "spent_attempts"):  # The upgrade fills the one, and the other was empty.
                continue
            has_gained_heartbeat = name == "facts" and release in BEFORE_3_0
            condition = "name != 'heartbeat'" if has_gained_heartbeat else "TRUE"
            assert await database.read(f"SELECT count(*) FROM {name} WHERE {condition}") == [(count,)]
        store = TableStore(database)
        loaded = await store.load()
        for (table, _), old in zip(loaded, expect["tables"], strict=True):
            if release in BEFORE_3_0:
                assert holds(as_released(table), still_meant(old))
                assert table.clock.began_at >= opened_at
                assert table.clock.is_standing == (old.get("stage") in STANDING_STAGES)
            else:
                assert holds(json.loads(msgspec.json.encode(table)), old)
        stages = {"lobby", "play", "call", "countdown", "race", "break", "result"}
        assert {table.stage for table, _ in loaded} == stages
        assert {table.deal.phase for table, _ in loaded if table.stage == "play"} == {"turn", "odzacar", "remont"}

        for export in expect.get("exports", ()):
            assert holds(json.loads(await personal_data(database, int(export["user_id"]))), export)
        tournaments = [msgspec.json.encode(each) for each, *_ in await StoredTournaments(database).load()]
        for tournament, old in zip(tournaments, expect.get("tournaments", []), strict=True):
            old.pop("clocked_at", None)  # The heartbeat has taken its place.
            assert holds(json.loads(tournament), old)

        guild_id = expect.get("server") or read_venue(loaded[0][0].venue).guild_id
        assert (await Servers.load(database)).settings(guild_id).time_zone == "Europe/Belgrade"
        assert len((await page(database, LeaderboardQuery(guild_id, "points", "all"), 0, 0, 0)).rows) == 9
        for match_id, number in await database.read("SELECT match_id, number FROM deals"):
            *_, deal = replay((await find_deal(database, match_id, number)).record)
            assert deal.phase == "over"

        for table, messages in loaded:
            posted = dict(read_notes(messages, table.id).messages)
            venue = read_venue(table.venue)
            assert posted[Panel(table.host.id, True) if venue.solo else Board()].channel_id == venue.channel_id
            while table.stage != "closed":
                event = Shown(table.clock.wait) if table.clock.is_standing else TimePassed()
                now = table.clock.began_at if table.clock.is_standing else due_at(table)
                table = await store.save(table, step(table, event, now, Random(0)))
        assert await store.load() == []
    finally:
        await database.close()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_game_record(release):
    saved = (release / "record.json").read_bytes()
    *_, deal = replay(read_record(saved))
    assert deal.phase == "over"
    assert msgspec.json.decode(msgspec.json.encode(deal.actions)) == json.loads(saved)["actions"]


THEN = 1767225604.0  # when its tables were last played on
LEFT = {"away": True, "left": True}
TIMED_OUT = {"away": True, "timeouts": 3}
COMPUTER = {"id": -1, "name": "Iskra", "level": "easy"}


def stored_by_the_first(stage="play", seats=({}, {}, {}), **fields):
    """A running table of three as 1.0.0 stored it, with these changes."""
    table = next(t for t in json.loads((FIRST / "expect.json").read_text())["tables"] if t.get("stage") == stage)
    players = [
        player | {"id": seat + 1} | changes
        for seat, (player, changes) in enumerate(zip(table["players"], seats, strict=True))
    ]
    return json.dumps(table | {"players": players, "host": 1, "played_at": THEN} | fields).encode()


async def upgraded(tmp_path, *snapshots):
    """The tables that load, and all the snapshots that the file then holds."""
    path = tmp_path / "dimnjak.db"
    migrate(path, migrations()[:2])
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO live_tables VALUES (?, ?, x'')", enumerate(snapshots))
    database = await Database.open(path)
    try:
        tables = [table for table, _ in await TableStore(database).load()]
        return tables, [snapshot for (snapshot,) in await database.read("SELECT snapshot FROM live_tables")]
    finally:
        await database.close()


@pytest.mark.parametrize(
    ("second", "third", "status"),
    [
        pytest.param(LEFT, {}, Away, id="left, when that was not final"),
        pytest.param(LEFT, COMPUTER, Resigned, id="left, unrated"),
        pytest.param(LEFT | {"id": -13, "name": ""}, {}, Resigned, id="erased"),
        pytest.param(TIMED_OUT | {"missing_since": THEN - 1}, {}, Away, id="the others played on"),
        pytest.param(TIMED_OUT | {"missing_since": THEN + 1}, {}, Away, id="nobody played on"),
        pytest.param(TIMED_OUT | {"missing_since": THEN - 1}, COMPUTER, Away, id="timed out, unrated"),
        pytest.param({"timeouts": 2, "missing_since": THEN - 1}, {}, Present, id="two timeouts"),
    ],
)
async def test_an_absence_goes_on_under_the_new_rules(tmp_path, second, third, status):
    seats = ({"turns": 5}, second | {"turns": 5, "covered": 1}, third)
    (table,), _ = await upgraded(tmp_path, stored_by_the_first(seats=seats))
    seat = table.seats[1]
    assert [type(each.status) for each in table.seats] == [Present, status, Present]
    assert (seat.took_part, seat.player == Nobody()) == (True, "id" in second)
    if status is Away:
        assert seat.status.resigns_at == table.clock.began_at + 5 * table.options.turn_time
    result = match_finished(table, after(table, Ended("stopped")))
    assert (result and result.forfeited) == ({1} if status is Resigned and table.is_rated else None)
    assert after(table, Pressed(2)).seats[1].is_present == (status is not Resigned)


async def test_a_vote_stands_and_ready_holds_only_where_people_are_watching(tmp_path):
    (voted, brisk, slow), _ = await upgraded(
        tmp_path,
        stored_by_the_first(stop_votes=[2]),
        stored_by_the_first("call", ready=[0, 2]),
        stored_by_the_first("call", ready=[0, 2], options={"turn_seconds": 0}, deadline=None),
    )
    assert voted.stop_votes == (2,)
    restart = Outage(voted.clock.began_at)
    assert after(brisk, restart, SaidReady(2)).stage == "countdown"
    slow = after(slow, restart, SaidReady(2))
    assert (slow.stage, slow.awaited, slow.clock.deadline) == ("call", (0, 1, 2), restart.began_at + 3 * 24 * 3600)
    assert len({voted.match.lot, brisk.match.lot, slow.match.lot}) == 3


def test_every_kind_of_message_is_found_again(tmp_path):
    path, keys = tmp_path / "dimnjak.db", ("board", "sheet:1.2.reactions:1", "ping:7", "dm:5", "ephemeral:5", "old:9")
    posted = {key: {"channel_id": 1, "message_id": 2**62 + number} for number, key in enumerate(keys)}
    migrate(path, migrations()[:2])
    with closing(sqlite3.connect(path)) as db, db:
        row = stored_by_the_first(), json.dumps({"places": posted, "closed_dms": [6]}).encode()
        db.execute("INSERT INTO live_tables VALUES (1, ?, ?)", row)
    migrate(path, migrations())
    with closing(sqlite3.connect(path)) as db:
        kept = read_notes(db.execute("SELECT messages FROM live_tables").fetchone()[0], "")
    kinds = [Board(), Sheet("1.2.reactions", 1), YourMove(None, 7), Panel(5, True), Panel(5, False)]
    assert {kind: place.message_id - 2**62 for kind, place in kept.messages} == dict(zip(kinds, range(5), strict=True))
    assert ([place.message_id - 2**62 for place in kept.leftovers], kept.closed_dms) == ([5], {6})


@pytest.mark.parametrize(
    "damaged",
    [b"", b"\xff\x00", stored_by_the_first()[:200], b"[]", b'{"players": ["x"]}', b'{"players": "x"}'],
    ids=["empty", "binary", "cut short", "no table", "no player", "no players"],
)
async def test_a_damaged_table_is_left_as_it_is_and_harms_no_other(tmp_path, damaged):
    (table,), snapshots = await upgraded(tmp_path, damaged, stored_by_the_first(stop_votes=[0]))
    assert table.stop_votes == (0,)
    assert snapshots[0] == damaged


async def rate_afresh(database):
    """As the bot does when it starts."""
    background = Background()
    await Recomputations(database, background).resume()
    await background.drain(None)


# What the upgrade must leave as it is, in the columns that both releases have.
TRUTH = (
    "SELECT id, match_id, guild_id, finished_at, periods FROM matches",
    "SELECT match, seat, player, points, place, forfeited FROM match_seats",
    "SELECT id, match_id, number, periods, record FROM deals",
    "SELECT * FROM deal_seats",
    "SELECT player, matches, wins, deals, points, grabs FROM careers",
    "SELECT player, period, points, grabs FROM standings",
    "SELECT player, wins, rating FROM standings JOIN closed_seasons USING (guild_id) WHERE period = 'season-1'",
)


@pytest.mark.parametrize("release", BEFORE_3_0, ids=lambda path: path.name)
async def test_an_upgrade_rates_afresh_and_keeps_every_match_deal_point_and_champion(release, tmp_path, caplog):
    path = Path(shutil.copy(release / "dimnjak.db", tmp_path))
    with closing(sqlite3.connect(path)) as db, db:
        best = "SELECT guild_id, player FROM standings WHERE period = 'season-1' ORDER BY rating_order DESC, player"
        guild_id, champion = db.execute(best).fetchone()
        db.execute("INSERT INTO closed_seasons VALUES (?, 1, 0)", (guild_id,))
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'podiums'").fetchone():
            db.execute("INSERT INTO podiums VALUES (?, 1, ?, 1)", (guild_id, champion))
        (champion_id,) = db.execute("SELECT user_id FROM players WHERE id = ?", (champion,)).fetchone()
        truth = [db.execute(query).fetchall() for query in TRUTH]
    caplog.set_level(logging.INFO)
    database = await Database.open(path)
    try:
        (backup,) = tmp_path.glob("*.backup")
        assert "Migrated" in caplog.text and str(backup) in caplog.text
        old_totals = await totals(database)
        await rate_afresh(database)
        assert [await database.read(query) for query in TRUTH] == truth
        assert (await reigning(database, guild_id)).champions[0].user_id == champion_id
        closed = await page(database, LeaderboardQuery(guild_id, "rating", 1), 0, 0, 0)
        assert (closed.rows[0].user_id, closed.rank_of(closed.rows[0])) == (champion_id, 1)
        new_totals = await totals(database)
        await database.transact(rebuild)
        assert await totals(database) == new_totals != old_totals
    finally:
        await database.close()


def test_the_first_releases_forfeits_are_rated_like_any_other(tmp_path):
    path, ranks, forfeited = tmp_path / "dimnjak.db", {1: 1, 2: 2, 3: 2}, {2, 3}
    migrate(path, migrations()[:2])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO matches VALUES (1, 'm', 1, ?, json_array('all'))", (THEN,))
        for player, rank in ranks.items():
            db.execute("INSERT INTO players VALUES (?1, 1, ?1, '')", (player,))
            db.execute("INSERT INTO match_seats VALUES (1, ?1, ?1, 0, ?2, ?3)", (player, rank, player in forfeited))
    migrate(path, migrations())
    with closing(sqlite3.connect(path)) as db:
        rebuild(db)
        assert db.execute("SELECT after FROM rating_changes ORDER BY player").fetchall() == [(1532,), (1468,), (1468,)]

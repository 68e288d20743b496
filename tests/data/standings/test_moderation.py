"""Voids, resets and bars in the store: against a rebuild, and against a history in which the match never was."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from data.store.core.database import Database
from data.store.league import recomputation, totals
from data.store.league.bars import Bars
from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.matches import matches_in_channel
from data.store.league.moderation import Author, Moderation
from data.store.league.moderation_log import log_page
from data.store.league.recomputation import Recomputations
from data.store.league.seasons import close_season
from data.store.league.stats import stats
from data.store.privacy.departures import note_membership, purge_overdue
from data.store.privacy.erasure import erase_person
from data.store.privacy.personal_data import personal_data
from engine.live.background import Background
from engine.refusal import Refused
from tests.support.history import COMPUTER, DAY, ERASED, GUILD, NOON, OTHER_GUILD, person, play
from tests.support.releases import FIRST
from tests.support.stored import TOTALS, everything, file_bytes, traces
from tests.support.stored import totals as stored_totals
from tests.support.wire import until

ANA, BOBA, CECA, *_ = PEOPLE = [person(number) for number in range(8)]
BOSS = person(99)
BY = Author(GUILD, BOSS.user_id, BOSS.name, NOON)


class Admins(Moderation):
    def __init__(self, database):
        self.background = Background()
        super().__init__(database, Bars(database), Recomputations(database, self.background))

    async def settled(self, acting):
        action = await acting
        await self.background.drain(None)
        return action


@pytest.fixture
async def admins(database, monkeypatch):
    monkeypatch.setattr(totals, "STEP", 7)
    monkeypatch.setattr(recomputation, "BATCH", 9)
    monkeypatch.setattr(recomputation, "PLAYERS_COMPARED", 3)
    admins = Admins(database)
    yield admins
    await admins.background.drain(0)


async def play_at_random(database, rng, number):
    players = rng.sample([*PEOPLE, COMPUTER, ERASED], rng.randint(2, 4))
    gone = [seat for seat in range(len(players)) if rng.random() < 0.1]
    details = {"seeds": rng.sample(range(4), rng.randint(1, 2)), "forfeited": gone, "at": NOON + number * DAY / 4}
    await play(database, f"m{number}", players, guild=OTHER_GUILD if number % 5 == 4 else GUILD, **details)


async def history(database, length, seed=0):
    rng = Random(seed)
    for number in range(length):
        await play_at_random(database, rng, number)


async def rebuilt(database, without=()):
    """What a rebuild gives on a copy. With `without`, those matches are deleted there, and so is the log."""

    def rebuild(db):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            db.backup(copy)
            for match_id in without:
                copy.execute("DELETE FROM admin_actions")
                for table in "deals", "matches":
                    copy.execute(f"DELETE FROM {table} WHERE match_id = ?", (match_id,))
            totals.rebuild(copy)
            return [copy.execute(f"SELECT * FROM {table} ORDER BY 1, 2").fetchall() for table in TOTALS]

    return await database.query(rebuild)


async def ratings(database, period="all"):
    rows = (await page(database, LeaderboardQuery(GUILD, "rating", period), 0, 0, NOON)).rows
    return {row.name: row.rating for row in rows}


async def test_a_void_match_is_as_if_never_played_and_a_restored_one_as_if_never_void(database, admins):
    await history(database, 40)
    before = await stored_totals(database)
    voids = [await admins.settled(admins.void(BY, match_id)) for match_id in ("m0", "m17")]
    assert before != await stored_totals(database) == await rebuilt(database, without=["m0", "m17"])
    for void in voids:
        await admins.settled(admins.undo(BY, void.number))
    assert await stored_totals(database) == before


@pytest.mark.parametrize("seed", range(3))
async def test_totals_equal_a_rebuild_whatever_happens_while_they_are_worked_out(database, admins, seed):
    rng, numbers, seasons, in_force, meanwhile = Random(seed), count(30), count(1), [], 0
    await history(database, 30, seed)
    for turn in range(12):
        by = BY._replace(now=NOON + (30 + 8 * turn) * DAY / 4)
        if turn % 4 == 3:
            await admins.undo(by, in_force.pop(rng.randrange(len(in_force))).number)
        elif turn % 2:
            rated = [who.user_id for who in PEOPLE if who.name in await ratings(database)]
            in_force.append(await admins.reset(by, None if turn == 5 else rng.choice(rated)))
        else:
            in_force.append(await admins.void(by, f"m{5 * (turn // 2) + rng.randrange(4)}"))
        working = asyncio.create_task(admins.recomputations.finished(GUILD))
        erased = [rng.choice(PEOPLE)] if turn % 3 == 0 else []
        erasing = [asyncio.create_task(erase_person(database, who.user_id, NOON)) for who in erased]
        for _ in range(8):
            for _ in range(rng.randrange(20)):  # so that results arrive at any point of the work
                await database.read("SELECT 1")
            meanwhile += not working.done()
            await play_at_random(database, rng, next(numbers))
        if turn % 5 == 2:
            await working
            await close_season(database, GUILD, next(seasons), by.now)
        await asyncio.gather(working, *erasing)
        assert await stored_totals(database) == await rebuilt(database)
    assert meanwhile > 10


async def test_work_that_is_cut_short_is_finished_at_the_next_start_and_no_season_closes_meanwhile(
    database, admins, caplog
):
    await history(database, 40)
    before, wanted = await stored_totals(database), await rebuilt(database, without=["m0"])
    await database.write(f"CREATE TRIGGER halt BEFORE INSERT ON {totals.TABLES[-1]} BEGIN SELECT RAISE(FAIL, ''); END")
    await admins.void(BY, "m0")
    await until(lambda: "trying again" in caplog.text)
    await admins.background.drain(0)
    await database.write("DROP TRIGGER halt")
    with pytest.raises(Refused, match="recomputing"):
        await close_season(database, GUILD, 1, NOON)
    assert await stored_totals(database) not in (before, wanted)
    with pytest.raises(Refused, match="recomputing"):
        await admins.void(BY, "m1")
    assert await rebuilt(database) == wanted

    restarted = Admins(database)
    await restarted.settled(restarted.recomputations.resume())
    assert await stored_totals(database) == wanted


async def test_work_that_meets_a_locked_database_is_tried_again(database, admins, tmp_path, caplog):
    await history(database, 40)
    await database.write("PRAGMA busy_timeout=0")
    await admins.void(BY, "m0")
    with closing(sqlite3.connect(tmp_path / "results.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        await until(lambda: "trying again" in caplog.text)
    await admins.recomputations.finished(GUILD)
    assert await stored_totals(database) == await rebuilt(database, without=["m0"])


async def test_listeners_hear_of_each_change_to_the_lists_once_it_is_whole(database, admins):
    told = []
    admins.listeners.append(told.append)
    await play(database, "m", [ANA, BOBA])
    await admins.void(BY, "m")
    assert told == []
    await admins.recomputations.finished(GUILD)
    await admins.undo(BY, (await admins.bar(BY, ANA.user_id, "")).number)
    assert told == [GUILD] * 3


async def test_a_closed_season_stands_through_a_void_a_reset_and_a_rebuild(database, admins):
    await play(database, "old", [ANA, BOBA], places=(1, 2))
    reset = await admins.settled(admins.reset(BY, BOBA.user_id))
    await close_season(database, GUILD, 1, NOON)
    await play(database, "new", [ANA, CECA], places=(2, 1))
    await admins.settled(admins.void(BY, "old"))
    await admins.settled(admins.undo(BY, reset.number))
    for _ in range(2):
        assert await ratings(database, 1) == {ANA.name: 1522}
        assert await ratings(database, 2) == await ratings(database) == {CECA.name: 1522, ANA.name: 1478}
        await database.transact(totals.rebuild)


async def test_a_season_that_the_first_release_closed_stands_too(tmp_path):
    path = tmp_path / "dimnjak.db"
    shutil.copy(FIRST / "dimnjak.db", path)
    with closing(sqlite3.connect(path)) as db, db:
        guild_id, channel_id = db.execute(
            "SELECT guild_id, channel_id FROM matches JOIN deals USING (match_id, guild_id)"
        ).fetchone()
        db.execute("INSERT OR IGNORE INTO closed_seasons VALUES (?, 1, 0)", (guild_id,))
    database = await Database.open(path)
    try:
        query = "SELECT * FROM standings WHERE period = ?"
        season, all_time = [await database.read(query, (period,)) for period in ("season-1", "all")]
        (last,) = await database.query(lambda db: matches_in_channel(db, guild_id, channel_id, 1))
        admins = Admins(database)
        await admins.settled(admins.recomputations.resume())
        await admins.settled(admins.void(BY._replace(guild_id=guild_id), last.match_id))
        await database.transact(totals.rebuild)
        assert await database.read(query, ("season-1",)) == season != []
        assert await database.read(query, ("all",)) != all_time
    finally:
        await database.close()


async def test_a_reset_starts_one_rating_afresh_and_leaves_rivals_and_wins_alone(database, admins):
    for number in range(6):
        await play(database, f"m{number}", [ANA, BOBA], places=(1, 2))
    before, rival = await ratings(database), await stats(database, GUILD, BOBA.user_id)
    reset = await admins.settled(admins.reset(BY, ANA.user_id))
    assert await ratings(database) == await ratings(database, "week") == {BOBA.name: before[BOBA.name]}
    assert replace(await stats(database, GUILD, BOBA.user_id), rank=rival.rank) == rival
    own = await stats(database, GUILD, ANA.user_id)
    assert (own.ratings, own.career.wins) == ([], 6)
    with pytest.raises(Refused, match="no_rating"):
        await admins.reset(BY, ANA.user_id)

    change, _ = await play(database, "after", [ANA, CECA], places=(1, 2))
    assert (change.before, change.after, change.provisional) == (1500, 1522, True)
    await admins.settled(admins.undo(BY, reset.number))
    assert (await stats(database, GUILD, ANA.user_id)).ratings[-1].before == before[ANA.name]


async def test_a_servers_reset_still_holds_for_someone_erased_later_and_for_no_other_server(database, admins):
    for guild in GUILD, OTHER_GUILD:
        await play(database, f"m{guild}", [ANA, BOBA], places=(1, 2), guild=guild)
    await admins.settled(admins.reset(BY, None))
    assert await ratings(database) == {}
    await play(database, "after", [ANA, BOBA], places=(1, 2))
    await erase_person(database, ANA.user_id, NOON)
    await database.transact(totals.rebuild)
    assert await ratings(database) == {BOBA.name: 1478}
    assert (await stats(database, OTHER_GUILD, BOBA.user_id)).career.rated_matches == 1


async def test_a_bar_outlives_erasure_and_a_restart_without_the_id(database, admins, tmp_path):
    told, barred = [], "SELECT guild_id, name FROM players WHERE barred"
    admins.bars.listeners.append(
        lambda guild, user, by: told.append((guild, user, by.id, admins.bars.holds(guild, user)))
    )
    await play(database, "m", [ANA, BOBA])
    bar = await admins.bar(BY, ANA.user_id, "Not her stored name")
    assert (told, await database.read(barred)) == ([(GUILD, ANA.user_id, BY.user_id, True)], [(GUILD, ANA.name)])

    for who in ANA, BOSS:
        await erase_person(database, who.user_id, NOON)
        assert traces(who, file_bytes(tmp_path)) == []
    (entry,) = (await database.query(lambda db: log_page(db, GUILD, 0))).actions
    assert entry.player.name == entry.made.admin.name == ""
    (kept,) = json.loads(await personal_data(database, ANA.user_id))["moderation"]
    assert (kept["action"], kept["about_you"], kept["your_name"]) == ("bar", True, None)

    admins = Admins(database)
    await admins.bars.load()
    asked = (GUILD, ANA.user_id), (GUILD, BOBA.user_id), (OTHER_GUILD, ANA.user_id)
    assert [admins.bars.holds(*each) for each in asked] == [True, False, False]
    for guild in GUILD, OTHER_GUILD:
        await play(database, f"again{guild}", [ANA, BOBA], guild=guild)
    assert await database.read(barred) == [(GUILD, ANA.name)]

    await admins.undo(BY, bar.number)
    assert not admins.bars.holds(GUILD, ANA.user_id)
    assert (
        await database.read(barred) == await database.read("SELECT 1 FROM admin_actions WHERE user_hash NOTNULL") == []
    )


async def test_the_export_has_a_persons_part_in_the_log_and_nobody_elses(database, admins):
    await play(database, "only", [ANA, BOBA])
    await admins.settled(admins.void(BY, "only"))
    await admins.bar(BY, BOBA.user_id, "")
    exported = await personal_data(database, ANA.user_id)
    (server,), (void,) = (json.loads(exported)[part] for part in ("servers", "moderation"))
    assert server["results"]["matches"][0]["match_id"] == void["match_id"] == "only"
    assert void["made"] == {"at": "2027-01-06T12:00:00Z", "by_you": False}
    assert traces(BOSS, exported) == traces(BOBA, exported) == []
    own = json.loads(await personal_data(database, BOSS.user_id))["moderation"]
    assert [(entry["made"]["by_you"], entry["about_you"]) for entry in own] == [(True, False)] * 2


async def test_the_purge_takes_the_log_and_the_bars_even_during_a_recomputation(database, admins):
    await play(database, "stays", [ANA, BOBA], guild=OTHER_GUILD)
    kept = await everything(database)
    for number in range(20):
        await play(database, f"m{number}", [ANA, CECA])
    await admins.bar(BY, CECA.user_id, "")
    await note_membership(database, {OTHER_GUILD}, NOON)
    await admins.void(BY, "m0")
    await admins.settled(purge_overdue(database, NOON + 30 * DAY))
    assert await everything(database) == kept

import asyncio
import json
from random import Random

from msgspec.structs import replace

from data.store.core.servers import Servers
from data.store.games.archive import find_deal
from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.seasons import close_season
from data.store.league.stats import stats
from data.store.privacy import erasure, scrub
from data.store.privacy import personal_data as personal
from data.store.privacy.departures import note_membership, purge_overdue
from data.store.privacy.erasure import erase_person
from data.store.privacy.personal_data import personal_data
from engine.results import Participant
from tests.support.history import DAY, GUILD, NOON, OTHER_GUILD, person, play
from tests.support.stored import everything, file_bytes, traces

ANA, BOBA, CECA = map(person, range(3))


async def test_an_erased_person_is_in_neither_the_file_nor_its_log(database, tmp_path, monkeypatch):
    monkeypatch.setattr(erasure, "BATCH", 2)
    earlier = Participant(ANA.user_id, "An earlier nickname")
    await play(database, "there", [earlier, CECA], guild=OTHER_GUILD)
    for number in range(5):
        await play(database, f"m{number}", [person(10 + number), ANA if number else earlier, BOBA])
    before = await stats(database, GUILD, BOBA.user_id)
    assert len(traces(ANA, file_bytes(tmp_path))) == 2

    await erase_person(database, ANA.user_id, NOON)

    content = file_bytes(tmp_path)
    assert traces(ANA, content) == traces(earlier, content) == []
    assert traces(BOBA, content)
    assert replace(await stats(database, GUILD, BOBA.user_id), rank=before.rank) == before
    assert (await find_deal(database, "m0", 1)).record.players == (person(10).name, "", BOBA.name)
    assert json.loads(await personal_data(database, ANA.user_id))["servers"] == []


async def test_an_erasure_reaches_the_stale_copies_that_page_splits_leave(database, tmp_path):
    rng = Random(1)
    crowd = [rng.getrandbits(59) | 1 << 59 for _ in range(8000)]
    insert = f"INSERT INTO players (guild_id, user_id, name) VALUES ({GUILD}, ?, 'x')"
    await database.transact(lambda db: db.executemany(insert, [(user_id,) for user_id in crowd]))
    await database.write("PRAGMA wal_checkpoint(TRUNCATE)")
    content = file_bytes(tmp_path)
    # One copy is the row and one its index entry.
    copied = next(user_id for user_id in crowd if content.count(user_id.to_bytes(8, "big")) > 2)
    await erase_person(database, copied, NOON)
    assert copied.to_bytes(8, "big") not in file_bytes(tmp_path)
    assert await database.read("SELECT count(*) FROM players") == [(len(crowd) - 1,)]


async def test_what_is_written_during_an_erasure_is_kept_and_so_is_the_schema(database, monkeypatch):
    monkeypatch.setattr(scrub, "TABLES_NAMING_PEOPLE", dict.fromkeys(scrub.TABLES_NAMING_PEOPLE, 2))
    schema_query = "SELECT replace(sql, '\"', '') FROM sqlite_master ORDER BY name"
    schema, rng, names, tables = await database.read(schema_query), Random(0), {}, {}
    await play(database, "first", [ANA, BOBA])
    erasures = asyncio.gather(erase_person(database, ANA.user_id, NOON), erase_person(database, BOBA.user_id, NOON))
    number = 0
    while not erasures.done():
        number += 1
        players = [Participant(user_id, f"name {number}") for user_id in rng.sample(range(1, 30), 2)]
        await play(database, f"m{number}", players)
        names |= {who.user_id: who.name for who in players}
        opened, closed = rng.sample(range(1, 30), 2)
        await database.write("INSERT OR REPLACE INTO live_tables VALUES (?, ?, '')", (opened, number))
        await database.write("DELETE FROM live_tables WHERE channel_id = ?", (closed,))
        tables[opened] = number
        tables.pop(closed, None)
    await erasures
    assert number > 10
    assert dict(await database.read("SELECT user_id, name FROM players")) == names
    assert dict(await database.read("SELECT channel_id, snapshot FROM live_tables")) == tables
    assert await database.read(schema_query) == schema


async def test_a_newcomer_does_not_inherit_an_erased_players_seats(database):
    await play(database, "old", [ANA, BOBA], places=(2, 1))
    await erase_person(database, BOBA.user_id, NOON)
    changes = await play(database, "new", [ANA, BOBA], at=NOON + 30 * DAY)
    assert changes[1].before == 1500
    assert (await find_deal(database, "old", 1)).listing.names == (ANA.name, "")


async def test_the_export_has_every_result_of_the_person_and_nobody_elses(database, monkeypatch):
    monkeypatch.setattr(personal, "BATCH", 2)
    for number in range(5):
        await play(database, f"m{number}", [ANA, BOBA], places=(1, 2))
    await play(database, "there", [ANA, CECA], seeds=(0, 1), guild=OTHER_GUILD)
    exported = await personal_data(database, ANA.user_id)
    here, there = json.loads(exported)["servers"]
    matches = here["results"]["matches"]
    assert (here["name"], here["wins"], len(matches), len(there["results"]["deals"])) == (ANA.name, 5, 5, 2)
    assert (matches[0]["rating"], matches[0]["finished_at"]) == (1522, "2027-01-06T12:00:00Z")
    assert traces(BOBA, exported) == traces(CECA, exported) == []


async def test_a_servers_data_goes_thirty_days_after_the_bot(database, tmp_path, monkeypatch):
    monkeypatch.setattr(erasure, "BATCH", 2)
    await play(database, "stays", [ANA, BOBA], guild=OTHER_GUILD)
    kept = await everything(database)
    await (await Servers.load(database)).change(GUILD, language="sr")
    await close_season(database, GUILD, 1, NOON)
    for number in range(5):
        await play(database, f"m{number}", [ANA, CECA])
    for day in (0, 29):
        await note_membership(database, {OTHER_GUILD}, NOON + day * DAY)
    assert await purge_overdue(database, NOON + 30 * DAY - 1) == []
    assert await purge_overdue(database, NOON + 30 * DAY) == [GUILD]
    assert await everything(database) == kept
    assert traces(CECA, file_bytes(tmp_path)) == []


async def test_inviting_the_bot_back_cancels_the_purge(database):
    await play(database, "m", [ANA, BOBA])
    await note_membership(database, set(), NOON)
    await note_membership(database, {GUILD}, NOON + 29 * DAY)
    assert await purge_overdue(database, NOON + 99 * DAY) == []
    assert (await page(database, LeaderboardQuery(GUILD), 0, 0, NOON)).players == 2

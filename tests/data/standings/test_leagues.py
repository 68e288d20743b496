import sqlite3
from contextlib import closing
from itertools import product
from random import Random

from data.store.core.application import record_application
from data.store.core.database import Database
from data.store.core.migrating import migrate, migrations
from data.store.league.champions import Holder, past_champions, save_holder
from data.store.league.leaderboard import LeaderboardQuery, page
from data.store.league.leagues import Posting, make_monthly, postings, save_posting
from data.store.league.roster import note_departed
from data.store.league.seasons import close_season
from data.store.privacy.departures import note_membership, purge_overdue
from data.store.privacy.erasure import erase_person
from tests.support.history import CHANNEL, DAY, GUILD, NOON, OTHER_GUILD, person, play

POSTING = Posting(GUILD, CHANNEL, "wins", "all")


async def test_a_list_without_the_departed_is_the_list_as_if_they_were_erased(database):
    rng, people = Random(1), [person(number) for number in range(30)]
    for number in range(60):
        await play(database, f"m{number}", rng.sample(people, 2), guild=OTHER_GUILD if number < 10 else GUILD)
    gone = rng.sample(people, 6)

    async def pages(guild):
        asked = product(("rating", "wins", "points", "grabs"), range(3), [*people[:3], gone[0]])
        return [await page(database, LeaderboardQuery(guild, by), n, who.user_id, NOON) for by, n, who in asked]

    whole, elsewhere = await pages(GUILD), await pages(OTHER_GUILD)
    for who in gone:
        await note_departed(database, GUILD, who.user_id)
    hidden = await pages(GUILD)
    assert (hidden != whole, await pages(OTHER_GUILD)) == (True, elsewhere)
    for who in gone:
        await erase_person(database, who.user_id, NOON)
    assert await pages(GUILD) == hidden


async def test_the_purge_takes_the_league_and_another_application_its_messages(database):
    for number in range(5):
        await play(database, f"m{number}", [person(0), person(1)])
    await make_monthly(database, GUILD, CHANNEL, NOON)
    await close_season(database, GUILD, 1, NOON)
    await save_holder(database, Holder(GUILD, person(0).user_id, 7), given=True)
    await save_posting(database, POSTING, 1)
    await record_application(database, 5, owns_messages=False)
    assert await postings(database) == {}

    async def filled():
        tables = ("leagues", "live_leaderboards", "podiums", "role_holders")
        return [bool(await database.read(f"SELECT * FROM {table}")) for table in tables]

    await save_posting(database, POSTING, 1)
    assert all(await filled())
    await note_membership(database, set(), NOON)
    await purge_overdue(database, NOON + 30 * DAY)
    assert not any(await filled())


async def test_seasons_that_were_closed_before_podiums_were_kept_get_theirs(tmp_path):
    path, scripts = tmp_path / "old.db", migrations()
    migrate(path, scripts[: next(at for at, script in enumerate(scripts) if "CREATE TABLE podiums" in script)])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO closed_seasons (guild_id, number, closed_at) VALUES (?, 1, 0)", (GUILD,))
        for player, order in enumerate((1500, 1600, 1600, 1400, None), 1):
            db.execute("INSERT INTO players (guild_id, user_id, name) VALUES (?, ?, 'x')", (GUILD, player))
            for period in ("season-1", "season-2"):
                columns = "player, period, guild_id, rating_order"
                db.execute(f"INSERT INTO standings ({columns}) VALUES (?, ?, ?, ?)", (player, period, GUILD, order))
    database = await Database.open(path)
    try:
        (podium,) = (await past_champions(database, GUILD, 0)).podiums
    finally:
        await database.close()
    assert [(medallist.rank, medallist.user_id) for medallist in podium.medallists] == [(1, 2), (1, 3), (3, 1)]

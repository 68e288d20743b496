import sqlite3
from contextlib import closing

from engine.results import Participant
from tests.support.league import DAY, SOON, beats, erase, member_checks
from tests.support.standings import attached, played


async def five_matches(club, players):
    for number in range(5):
        await played(club, f"m{number}", players, places=range(1, 12))


def rename(club, friend, nick):
    club.env.backend.get_member(club.guild.id, friend.id).nick = nick


async def test_a_name_follows_any_use_of_the_bot_and_only_a_new_one_is_written(club):
    ana, boris = club.friend(), club.friend()
    await beats(club, ana, boris)
    rename(club, ana, "Anči")
    await ana.command("dimnjak rules")
    await ana.dm_command("dimnjak rules")
    assert "• Anči" in (await boris.command("leaderboard")).text
    await club.restart()
    with closing(sqlite3.connect(club.path)) as db:
        version = db.execute("PRAGMA data_version").fetchone()
        for _ in range(3):
            await ana.command("dimnjak rules")
        assert db.execute("PRAGMA data_version").fetchone() == version
    rename(club, ana, "Anica")
    assert "**Anica** (you)" in (await ana.command("leaderboard")).text


async def test_neither_a_tap_nor_a_pending_check_brings_back_the_erased(club):
    ana, boris = club.friend(), club.friend()
    await beats(club, ana, boris)
    await boris.command("leaderboard")
    await erase(club, ana)
    rename(club, ana, "Anči")
    await ana.command("leaderboard")
    assert (await club.database.read("SELECT name FROM players"), member_checks(club)) == ([("Boris",)], 0)


async def test_namesakes_are_told_apart_also_across_pages(club):
    first, second, boris = club.friend("ana_k", nick="Ana"), club.friend("ana.m", nick="Ana"), club.friend("Boris")
    others = [club.friend(f"gost{number}") for number in range(8)]
    seats = [Participant(first.id, "Ana"), boris, *others, Participant(second.id, "Ana")]
    await five_matches(club, seats)
    shown = await boris.command("leaderboard")
    assert f"1\\. Ana (…{first.id % 10_000:04}) · " in shown.text
    assert "3\\. gost0 · " in shown.text
    await club.wait(SOON)
    own = await second.command("leaderboard")
    assert "1\\. Ana (@\u200bana\\_k) · " in own.text
    assert "11\\. **Ana (@\u200bana.m)** (you)" in own.text
    assert (await attached(await boris.press(shown, "CSV"))).decode().splitlines()[1].endswith(",ana_k")


async def test_only_shown_rows_are_checked_once_a_day_and_a_leaver_comes_back_whole(club):
    friends = [club.friend() for _ in range(11)]
    ana, boris, *_, last = friends
    await five_matches(club, friends)
    before = (await ana.command("leaderboard")).text
    assert member_checks(club) == 0
    await club.wait(SOON)
    assert (member_checks(club), club.requests("GET", f"*/members/{last.id}")) == (9, 0)

    club.guild.remove_member(boris.member)
    await club.restart(downtime=DAY - 60)
    await ana.command("leaderboard")
    await club.wait(60)
    assert member_checks(club) == 9
    await ana.command("leaderboard")
    await club.wait(SOON)
    shown = await ana.command("leaderboard")
    assert ("Boris" in shown.text, "2\\. Ceca" in shown.text, "10 players" in shown.text) == (False, True, True)

    club.guild.add_member(boris.member.user)
    await boris.command("dimnjak rules")
    assert (await ana.command("leaderboard")).text == before


async def test_a_failed_check_drops_nobody(club):
    ana, boris = club.friend(), club.friend()
    await beats(club, ana, boris)
    club.env.inject_error("GET", "/guilds/*/members/*", status=403, code=50001, times=None)
    for _ in range(2):
        assert "Boris" in (await ana.command("leaderboard")).text
        await club.wait(SOON)
    assert member_checks(club) == 1

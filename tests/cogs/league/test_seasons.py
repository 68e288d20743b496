import json

from tests.support.league import (
    DAY,
    SOON,
    announcements,
    beats,
    close_by_hand,
    erase,
    league_page,
    overwrite,
    until_next_month,
    wins_season,
)
from tests.support.standings import attached, manager, played

BELGRADE = "Europe/Belgrade"


async def monthly(club, channel=None):
    boss, ana = manager(club), club.friend("Ana")
    await boss.press(await league_page(boss, channel), "Make monthly")
    await wins_season(club, ana, boss)
    return boss, ana


async def test_a_season_closes_once_at_the_servers_midnight(club):
    boss, ana = await monthly(club)
    await boss.command("dimnjak-settings", time_zone=BELGRADE)
    assert f"<t:{round(club.now + until_next_month(club, BELGRADE))}:f>" in (await league_page(boss)).text
    await club.restart(downtime=until_next_month(club, BELGRADE) - 60)
    await club.wait(55)
    assert club.count("closed_seasons") == 0
    await club.wait(SOON)
    (shown,) = announcements(club)
    assert "## 🥇 Ana · 1560\nWell played" in shown.text

    await boss.command("dimnjak-settings", time_zone="utc")  # where the old month has not ended
    await wins_season(club, boss, ana)
    await club.restart()
    await club.wait(3 * 3600)
    assert (club.count("closed_seasons"), len(announcements(club))) == (1, 1)


async def test_after_months_of_downtime_one_closes_and_a_new_result_counts_for_the_next(club):
    boss, ana = await monthly(club)
    await club.restart(downtime=100 * DAY)
    await beats(club, boss, ana)
    await club.wait(SOON)
    assert [shown.text.count("Ana · 1560") for shown in announcements(club)] == [1]
    assert "**Gazda** (you) · **1** win of 1" in (await boss.command("leaderboard", by="wins")).text


async def test_a_month_without_play_closes_nothing_and_neither_does_one_after_switching_off(club):
    boss, ana = await monthly(club)
    await close_by_hand(club, boss)
    await club.restart(downtime=32 * DAY)
    await club.wait(SOON)
    await wins_season(club, boss, ana)
    await boss.press(await league_page(boss), "Make manual")
    await club.restart(downtime=32 * DAY)
    await club.wait(SOON)
    assert (club.count("closed_seasons"), len(announcements(club))) == (1, 1)


async def test_the_announcement_waits_for_a_permission_that_is_named(club):
    news = club.guild.create_text_channel("vesti")
    boss, _ = await monthly(club, news)
    club.demote_bot()
    overwrite(club, news, club.guild.default_role, deny=["send_messages"])
    await club.restart(downtime=32 * DAY)
    await club.wait(SOON)
    assert (club.count("closed_seasons"), club.requests("POST", "/channels/*/messages")) == (1, 0)
    assert "I need these permissions there: Send Messages" in (await league_page(boss)).text
    overwrite(club, news, club.guild.default_role, deny=["read_message_history"])
    await club.wait(SOON)
    assert len(announcements(club, news)) == 1


async def test_a_close_by_hand_is_announced_once_in_the_chosen_channel_or_else_on_the_spot(club):
    boss, ana, news = manager(club), club.friend("Ana"), club.guild.create_text_channel("vesti")
    await beats(club, ana, boss)
    settings = await boss.command("dimnjak-settings")
    for _ in range(2):
        await boss.press_stale(settings, "settings:close:1")
    (first,) = announcements(club)
    final = await boss.press(first, "Final standings")
    assert (final.ephemeral, "Season 1" in final.text, " is over" in first.text) == (True, True, True)

    await boss.press(await league_page(boss, news), "Announce here")
    await close_by_hand(club, boss)
    assert ["no champion" in shown.text for shown in announcements(club, news)] == [True]
    club.env.backend.delete_channel(news.id)
    await close_by_hand(club, boss)
    assert len(announcements(club)) == 2
    assert "That channel is gone" in (await league_page(boss)).text


async def test_past_champions_are_listed_exported_and_erased(club):
    boss, ana, hostile = manager(club), club.friend("Ana"), club.friend("@everyone **x**")
    for number in range(5):
        await played(club, f"shared{number}", [ana, hostile, boss], places=(1, 1, 3))
    await close_by_hand(club, boss)
    assert "@everyone" not in announcements(club)[0].text
    for _ in range(10):
        await wins_season(club, boss, club.friend("Gost"))
        await close_by_hand(club, boss)
    champions = await ana.press(await ana.command("leaderboard"), "Champions")
    assert (champions.ephemeral, champions.text.count("**Gazda**")) == (True, 10)
    await ana.press(champions, "Next")
    assert "🏆 Season 1: **Ana**, **@\u200beveryone \\*\\*x\\*\\***" in champions.text

    export = await ana.press_stale(await ana.command("dimnjak forget"), "forget:export")
    (server,) = json.loads(await attached(export))["servers"]
    assert (server["podiums"], server["username"]) == ([{"season": 1, "place": 1}], "Ana")
    await erase(club, ana)
    await ana.press_stale(champions, "standings:champions_page:rating:season:1")
    assert "🏆 Season 1: **Former player**, **@" in champions.text

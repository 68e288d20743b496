import pytest

from engine.results import Participant
from tests.support.history import COMPUTER, person
from tests.support.standings import attached, manager, pick, played

HOSTILE = ["@everyone", "<@&1>", "**x**", "# x", "[a](https://b.c)", "שלום", "🎉" * 32, "=1+1", "*" * 32]


async def test_a_real_game_reaches_the_leaderboard_and_the_stats(club):
    ana, boris = await club.seat(2)
    await club.play_until("result", [ana, boris])
    points = club.table().match.banked
    shown = await ana.command("leaderboard", by="points", period="week")
    assert not shown.ephemeral
    assert f"**Ana** (you) · **{points[0]}** points" in shown.text
    assert f"Boris · **{points[1]}** points" in shown.text
    assert (await attached(shown)).startswith(b"\x89PNG")
    record = await ana.command("dimnjak stats", versus=boris.member)
    assert f"Ana **{int(points[0] > points[1])} : {int(points[0] < points[1])}** Boris" in record.text
    assert f"Points a deal: **{points[0]}.0** (1 deal)" in record.text
    assert f"Rating: **{club.table().phase.earned.ratings[0].after}?**" in record.text
    assert (await attached(record)).startswith(b"\x89PNG")


async def test_paging_shows_each_person_their_own_row_and_asks_discord_for_no_names(club):
    ana, boris = club.friend(), club.friend()
    for number in range(12):
        await played(club, f"m{number}", [person(number), ana if number else boris], places=(1, 2))
    requests = len(club.env.http_requests)
    shown = await ana.command("leaderboard", by="wins")
    assert len(club.env.http_requests) == requests + 1
    assert "13\\. **Ana** (you) · **0** wins of 11" in shown.text
    assert shown.labels == ["Next", "CSV"]

    his = await boris.press(shown, "Next")
    assert his.ephemeral
    assert "**Boris** (you)" in his.text
    assert "Page 1 of 2" in shown.text
    await boris.press(his, "Previous")
    assert "Page 1 of 2" in his.text

    await ana.press(shown, "Next")
    assert ("Page 2 of 2" in shown.text, shown.attachments) == (True, [])
    await pick(ana, shown, "grabs")
    await pick(ana, shown, "all")
    assert shown.text.startswith("### Grabs · All time")
    assert "Page 2 of 2" in (await ana.command("leaderboard", page=999)).text


async def test_names_stay_text_in_the_list_and_the_csv(club):
    ana = club.friend()
    await played(club, "m", [Participant(i + 1, name) for i, name in enumerate(HOSTILE)], places=range(1, 10))
    shown = await ana.command("leaderboard")
    assert not [name for name in HOSTILE[:5] if f" {name} " in shown.text]
    assert "You are not on this list" in shown.text
    sheet = await ana.press(shown, "CSV")
    assert sheet.ephemeral
    assert "\n8,'=1+1," in (await attached(sheet)).decode()
    refusals = [await ana.press(shown, "CSV") for _ in range(3)]
    assert "only 3 times a minute" in refusals[-1].text


async def test_another_server_sees_nothing(club):
    ana = club.friend()
    await played(club, "m", [ana, person(1)])
    other = club.env.create_guild("Druga")
    channel, stranger = other.create_text_channel("igra"), club.friend(guild=other)
    ana_there = other.add_member(ana.member.user)
    assert "Nobody is on this list" in (await stranger.command("leaderboard", channel=channel)).text
    assert "not finished a deal" in (await stranger.command("dimnjak stats", channel=channel, player=ana_there)).text
    assert "no such finished deal" in (await stranger.command("dimnjak replay", channel=channel, game="m-1")).text


async def test_stats_of_games_against_the_computer_have_no_rating(club):
    ana, boris = club.friend(), club.friend()
    await played(club, "m", [ana, COMPUTER], places=(1, 2))
    record = await boris.command("dimnjak stats", player=ana.member, versus=boris.member)
    for words in ("No rating yet", "**1** of 1 (100%)", "Ana and Boris have not finished a match together"):
        assert words in record.text
    assert "two players" in (await ana.command("dimnjak stats", versus=ana.member)).text


async def test_a_closed_season_stays_viewable(club):
    boss = manager(club)
    await played(club, "m", [boss, person(1)], places=(1, 2))
    settings = await boss.command("dimnjak-settings")
    await boss.press(settings, "Close season 1…")
    close = settings.id_of("Close season 1")
    for _ in range(2):
        await boss.press_stale(settings, close)
    assert "**Season:** 2" in settings.text
    shown = await boss.command("leaderboard")
    assert "Season 2" in shown.text
    assert "Nobody" in shown.text
    await pick(boss, shown, "1")
    assert "**Gazda** (you) · **1522?** (+22)" in shown.text
    assert (await boss.command("leaderboard", season=1)).text == shown.text
    assert "no season 3" in (await boss.command("leaderboard", season=3)).text


@pytest.mark.parametrize(("language", "words"), [("sr", "**1** pobeda od 1"), ("sr-Cyrl", "**1** победа од 1")])
async def test_the_servers_language_is_used(club, language, words):
    boss = manager(club)
    await played(club, "m", [boss, person(1)], places=(1, 2))
    await pick(boss, await boss.command("dimnjak-settings"), language)
    assert words in (await boss.command("leaderboard", by="wins")).text

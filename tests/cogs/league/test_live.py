from tests.support.league import DAY, SOON, beats, close_by_hand, erase, league_page, overwrite, post_live, wins_season
from tests.support.standings import manager, pick

EDITS = "PATCH", "*/messages/*"


async def test_it_follows_a_real_game_and_goes_on_after_a_restart(club):
    boss = manager(club)
    live = await post_live(boss, "points", "all")
    assert (live.ephemeral, live.text.splitlines()[0]) == (False, "### Points · All time")
    await club.restart(downtime=DAY)
    await club.wait(SOON)
    ana, boris = await club.seat(2, friends=[club.friend("Ana"), club.friend("Boris")])
    await club.play_until("result", [ana, boris])
    points = club.table().match.banked
    assert await club.database.read("SELECT username FROM players") == [("Ana",), ("Boris",)]
    await club.wait(SOON)
    assert f"Ana · **{points[0]}** points" in live.text

    for friend in (ana, boss):
        own = await friend.press(live, "Where am I?")
        assert (own.ephemeral, "(you)" in own.text) == (True, friend is ana)
    assert "Updates by itself" in live.text


async def test_many_changes_make_one_edit_and_no_change_makes_none(club):
    boss, ana = manager(club), club.friend("Ana")
    live = await post_live(boss, "wins")
    await club.wait(SOON)
    before = club.requests(*EDITS)
    for _ in range(5):
        await beats(club, ana, boss)
        club.bot.client.get_cog("Upkeep").standings_changed(club.guild.id)
        await club.wait(1)
    await club.wait(3 * 3600)
    assert ("Ana · **5** wins" in live.text, club.requests(*EDITS) - before) == (True, 1)


async def test_it_follows_an_erasure_a_close_the_language_and_a_new_week(club):
    boss, ana = manager(club), club.friend("Ana")
    await wins_season(club, boss, ana)
    season, week = await post_live(boss), await post_live(boss, "week")
    assert "Ana" in season.text
    await erase(club, ana)
    assert "Ana" not in season.text + week.text
    await close_by_hand(club, boss)
    assert season.text.startswith("### Rating · Season 2\nNobody")
    assert "🏆 Season 1: **Gazda**" in season.text

    await club.restart(downtime=(4 * DAY - club.now) % (7 * DAY) - 60)  # to a minute before Monday
    await club.wait(SOON)
    assert "1\\. Gazda" in week.text
    await club.wait(60)
    assert "Nobody" in week.text
    await pick(boss, await boss.command("dimnjak-settings"), "sr")
    await club.wait(SOON)
    assert "Sezona 2" in season.text


async def test_it_stops_when_it_or_its_channel_is_deleted_also_while_the_bot_is_down(club):
    boss, other = manager(club), club.guild.create_text_channel("tabela")
    first, second = await post_live(boss), await post_live(boss, "wins")
    await post_live(boss, channel=other)
    club.env.backend.delete_message(club.channel.id, first.id)
    await club.wait(1)
    assert club.count("live_leaderboards") == 2
    club.env.backend.delete_channel(other.id)
    await club.wait(SOON)
    assert club.count("live_leaderboards") == 1
    del club.env.backend.messages[club.channel.id][second.id]  # with no event
    await club.restart()
    await club.wait(SOON)
    assert (club.count("live_leaderboards"), club.public()) == (0, [])


async def test_posting_again_replaces_it_and_a_server_has_five_at_most(club):
    boss = manager(club)
    for choices in [("wins",), ("points",), ("grabs",), ("week",), (), ()]:
        newest = await post_live(boss, *choices)
    assert (len(club.public()), club.public()[-1].id) == (5, newest.id)
    refusal = await post_live(boss, "month")
    assert (refusal.ephemeral, "Delete one first" in refusal.text, club.count("live_leaderboards")) == (True, True, 5)


async def test_it_needs_view_channel_alone_and_a_lost_permission_is_named(club):
    boss, ana, everyone = manager(club), club.friend("Ana"), club.guild.default_role
    board = club.guild.create_text_channel("tabela")
    club.demote_bot()
    await club.restart()
    live = await post_live(boss, channel=board)
    overwrite(club, board, everyone, deny=["view_channel"])
    await beats(club, ana, boss)
    await club.restart(downtime=DAY)
    await club.wait(SOON)
    assert "I need these permissions there: View Channel" in (await league_page(boss)).text
    assert club.requests(*EDITS) == 0
    overwrite(club, board, everyone, deny=["send_messages"])
    await club.wait(SOON)
    assert "• Ana" in live.text


async def test_threads_and_other_members_are_refused(club):
    boss, ana = manager(club), club.friend("Ana")
    page = await league_page(boss, club.thread())
    assert "Do this in a channel" in (await boss.press(page, "Post one here…")).text
    shown = await ana.command("leaderboard")
    for custom_id in ("league", "league:live:post:rating:season", "league:set:monthly", "league:role:1"):
        assert "Manage Server" in (await ana.press_stale(shown, custom_id)).text
    assert club.count("leagues") == 0

import logging

from data.store.puzzle import puzzle_lists
from tests.support.daily import DAY, HOUR, begin, cards_on, listed, solve, switch_morning_post_on
from tests.support.league import SOON, overwrite
from tests.support.standings import manager, pick


def mornings(club):
    return [shown for shown in club.public() if "Only one way works" in shown.text]


async def test_the_list_goes_by_grabs_then_time_and_equals_share_a_rank(club, monkeypatch):
    await begin(club)
    ana, boris, ceca, dejan, ema = [club.friend() for _ in range(5)]
    await solve(ana, mistakes=1, seconds=5)
    for friend, seconds in ((boris, 70), (ceca, 30), (dejan, 70)):
        await solve(friend, seconds=seconds)
    await ema.command("dimnjak daily")
    assert await listed(ema) == [
        "1\\. Ceca · 4 grabs · 0:30",
        "2\\. Boris · 4 grabs · 1:10",
        "2\\. Dejan · 4 grabs · 1:10",
        "4\\. Ana · 5 grabs · 0:05",
    ]
    monkeypatch.setattr(puzzle_lists, "PAGE_SIZE", 2)
    shown = await pick(ana, await ana.command("leaderboard"), "daily")
    assert "4\\. **Ana** (you)" in shown.text and "Dejan" not in shown.text and "Solved by 4 of 5" in shown.text
    await ana.press(shown, "Next")
    assert "Dejan" in shown.text and "Ceca" not in shown.text and "Day after" not in shown.labels
    public = await ana.command("leaderboard", by="daily")
    before = await boris.press(public, "Day before")
    assert before.ephemeral and "Nobody" in before.text and "Ceca" in public.text


async def test_the_barred_and_those_who_have_left_are_not_listed(club):
    await begin(club)
    boss, ana, boris, ceca = manager(club), club.friend("Ana"), club.friend("Boris"), club.friend("Ceca")
    for friend in (ana, boris, ceca):
        await solve(friend)
    await boss.press(await boss.command("dimnjak-admin bar", player=boris.member), "Bar")
    club.guild.remove_member(ceca.member)
    await listed(boss)
    await club.wait(SOON)
    assert await listed(boss) == ["1\\. Ana · 4 grabs · 0:00"]


async def test_the_morning_post_comes_once_a_day_at_eight_in_the_servers_zone(club):
    await begin(club)
    boss, ana, boris = manager(club), club.friend("Ana"), club.friend("Boris")
    await boss.command("dimnjak-settings", time_zone="Asia/Tokyo")  # where it is 22:00
    await solve(ana)
    await solve(boris)
    await club.wait(3 * HOUR)
    assert mornings(club) == []
    page = await switch_morning_post_on(boss)
    club.guild.remove_member(boris.member)
    await club.wait(7 * HOUR - SOON)
    assert mornings(club) == []
    await club.wait(2 * SOON)
    (post,) = mornings(club)
    assert "Tuesday" in post.text and "1\\. Ana · 4 grabs" in post.text and "Boris" not in post.text
    assert "<@" not in post.text
    assert len(cards_on((await ana.press(post, "Play today's puzzle")).buttons, enabled=True)) == 16

    club.env.backend.delete_message(post.channel_id, post.id)
    await boss.press(page, "Switch off")
    await boss.press(page, "Post in this channel")
    await club.restart()
    await club.wait(2 * HOUR)
    assert mornings(club) == []
    await club.restart(3 * DAY)
    await club.wait(4 * SOON)
    assert len(mornings(club)) == 1
    await boss.press_stale(await boss.command("dimnjak-settings"), "morning:set:off")
    await club.wait(DAY)
    assert len(mornings(club)) == 1


async def test_a_failed_morning_post_is_tried_again_and_one_that_arrived_unnoted_is_not(club, caplog):
    await begin(club)
    club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=503, code=0, times=1)
    await switch_morning_post_on(manager(club))
    await club.wait(4 * SOON)
    assert [record.levelno for record in caplog.records if "morning post" in record.message] == [logging.WARNING]
    await club.database.write("UPDATE morning_posts SET posted_day = 0")
    await club.restart(HOUR)
    await club.wait(4 * SOON)
    assert len(mornings(club)) == 1


async def test_only_a_manager_switches_it_on_and_only_where_the_bot_can_post(club):
    boss, ana = manager(club), club.friend("Ana")
    assert "Manage Server" in (await ana.press_stale(await ana.command("dimnjak daily"), "morning:set:here")).text
    club.demote_bot()
    overwrite(club, club.channel, club.guild.default_role, deny=["send_messages"])
    await club.restart()
    assert "Send Messages" in (await boss.press_stale(await boss.command("dimnjak-settings"), "morning:set:here")).text
    assert club.count("morning_posts") == 0


async def test_the_list_refuses_a_period_or_a_season_since_it_is_for_one_day(club):
    ana = club.friend()
    for options in {"period": "week"}, {"period": "season"}, {"season": 1}:
        refusal = await ana.command("leaderboard", by="daily", **options)
        assert refusal.ephemeral and "is for one day" in refusal.text

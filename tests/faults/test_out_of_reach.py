"""Nobody loses by a notice that could not reach them. A private thread is reached only by tokens, which die."""

import pytest

from engine.table.seat import Present, Resigned
from tests.support.decks import ELEVEN, THREE

MINUTE, HOUR, DAY = 60, 3600, 86400
TOKEN_DEAD = 16 * MINUTE


def pings_to(club, friend, channel):
    shown = club.public(channel) + friend.dms
    return [each.content for each in shown if f"<@{friend.id}>" in (each.content or "")]


async def duel(club, *, rival_has_dms=False, turn_time="24h"):
    """Ana is on turn and has a DM panel. Every token is dead."""
    thread, ana, boris = club.private_thread(), club.friend(), club.friend()
    if not rival_has_dms:
        club.close_dms(boris)
    await club.seat(2, deck=THREE, channel=thread, friends=[ana, boris], turn_time=turn_time)
    await club.wait(TOKEN_DEAD)
    return thread, ana, boris


async def test_a_turn_that_nobody_can_be_told_of_stands_still_until_anyones_press_delivers_its_ping(club):
    thread, ana, boris = await duel(club)
    await ana.move("dalje", channel=thread)
    await club.wait(DAY + HOUR)
    await club.restart()
    await club.wait(HOUR)
    assert (club.table(thread).awaited, club.table(thread).clock.deadline) == ((1,), None)
    assert not pings_to(club, boris, thread)

    await ana.press(club.board(thread), "My cards")
    assert "👉 **Boris" in club.board(thread).text
    assert "it is your turn" in pings_to(club, boris, thread)[-1]
    await club.wait(DAY - MINUTE)
    assert club.table(thread).seats[1].status == Present()
    await club.wait(2 * MINUTE)
    assert len(club.table(thread).seats[1].status.misses) == 1


async def test_the_clock_runs_for_whoever_was_pinged_and_not_for_the_next(club):
    thread, friends = club.private_thread(), [club.friend() for _ in range(3)]
    for friend in friends:
        club.close_dms(friend)
    await club.seat(3, deck=THREE, channel=thread, friends=friends, turn_time="20min")
    await club.wait(21 * MINUTE)
    assert club.table(thread).awaited == (1,)
    await club.wait(5 * HOUR)
    assert (club.table(thread).awaited, club.table(thread).clock.deadline) == ((1,), None)


async def test_a_turn_that_nobody_is_ever_told_of_lasts_three_days(club):
    thread, ana, _ = await duel(club)
    await ana.move("dalje", channel=thread)
    await club.wait(3 * DAY - MINUTE)
    assert len(club.table(thread).deal.actions) == 1
    await club.wait(2 * MINUTE)
    assert len(club.table(thread).deal.actions) == 2
    assert club.table(thread).people_playing == (0, 1)


async def test_whoever_moves_by_dm_learns_that_the_next_player_was_not_told(club):
    thread, ana, _ = await duel(club)
    assert "I cannot ping them from here" in (await ana.move("dalje", channel=thread)).text


async def test_whoever_plays_from_their_dm_is_pinged_there(club):
    thread, ana, boris = await duel(club, rival_has_dms=True)
    await ana.move("dalje", channel=thread)
    assert any(f"<@{boris.id}>, it is your turn" in shown.text for shown in boris.dms)
    await boris.move("dalje", on=boris.dms[0])
    assert club.table(thread).stage == "play"
    assert not any("View Channel" in shown.text for shown in ana.dms)


async def test_each_miss_is_told_by_dm_before_its_player_resigns(club):
    thread, ana, boris = await duel(club, rival_has_dms=True, turn_time="1h")
    told = set()
    while club.table(thread).seats[1].is_present:
        await ana.press(ana.dms[0], "Refresh")
        await club.wait(HOUR / 2)
        told.update(shown.content for shown in boris.dms if shown.content)
    for words in ("Miss 2 more turns", "Miss 1 more turn", "you have missed three turns"):
        assert any(words in ping for ping in told)
    while club.table(thread).seats[1].is_away:
        await ana.press(ana.dms[0], "Refresh")
        await club.wait(10 * MINUTE)
    assert club.table(thread).seats[1].status == Resigned("staying_away")


async def test_the_ping_about_being_away_goes_when_its_player_has_resigned(club):
    ana, boris = await club.seat(2, deck=THREE)
    was_pinged = False
    while club.table().stage != "result":
        was_pinged |= any("missed three turns" in ping for ping in pings_to(club, boris, club.channel))
        await ana.press(ana.panel(), "Refresh")
        await club.wait(30)
    assert was_pinged
    assert [shown.text.splitlines()[0] for shown in club.public()] == ["## Ana wins!"]


async def test_the_first_press_after_the_tokens_died_shows_the_result(club):
    thread, _, boris = await duel(club)
    await boris.press(await boris.command("dimnjak leave", channel=thread), "Resign")
    assert "Rematch" in club.board(thread).labels


async def test_a_result_reached_by_dm_is_shown_to_whoever_comes_back(club):
    thread, ana, boris = await duel(club)
    await boris.press(club.board(thread), "My cards")
    await club.wait(TOKEN_DEAD)
    await ana.press(await ana.dm_command("dimnjak leave"), "Resign")
    await club.wait(8 * DAY)
    await boris.press(club.board(thread), "My cards")
    assert "a win for Boris" in club.messages(thread.id, boris)[-1].text


async def test_everyone_is_told_of_a_race_alone_that_ends_by_dm(club):
    thread = club.private_thread()
    friends = await club.seat(11, deck=ELEVEN, channel=thread, turn_time="24h")
    await friends[0].move("sulundar", channel=thread)
    await club.wait(DAY + MINUTE)
    for friend in friends:
        assert any("Grabac is over" in ping for ping in pings_to(club, friend, thread))


async def test_a_board_that_outlived_its_table_goes_when_it_is_pressed(club):
    thread, ana, boris = club.private_thread(), club.friend(), club.friend()
    await ana.command("dimnjak new", channel=thread)
    await club.wait(TOKEN_DEAD)
    await boris.press(club.board(thread), "Join")
    assert "has closed" in club.messages(thread.id, boris)[0].text
    assert club.public(thread) == []


async def seat_with_failing_dms(club):
    """Ana is on turn, and Discord takes neither her hand nor a ping. That is no sign of closed DMs."""
    ana, boris = club.friend(), club.friend()
    await ana.command("dimnjak new")
    await boris.press(club.board(), "Join")
    for path in f"/channels/{ana.member.user.dm_channel.id}/messages", f"/channels/{club.channel.id}/messages":
        club.env.inject_error("POST", path, status=503, times=None)
    club.env.inject_error("POST", "/webhooks/*", status=503, times=None)
    await club.start(ana, deck=THREE)
    return ana


async def test_the_clock_stands_until_a_late_hand_arrives_and_then_gives_a_whole_turn(club):
    ana = await seat_with_failing_dms(club)
    await club.wait(2 * MINUTE)
    assert (club.table().deal.actions, club.table().clock.is_standing) == ((), True)
    club.env.backend.faults.clear()
    while club.table().clock.is_standing:
        await club.wait(1)
    assert ana.panel() or pings_to(club, ana, club.channel)
    await club.wait(58)
    assert club.table().deal.actions == ()
    await club.wait(3)
    assert len(club.table().deal.actions) == 1


async def test_a_hand_that_never_arrives_pauses_a_brisk_table_until_it_lapses(club):
    await seat_with_failing_dms(club)
    await club.wait(11 * MINUTE)
    assert (club.table().deal.actions, club.table().clock.is_paused) == ((), True)
    await club.wait(15 * MINUTE)
    assert (club.table(), club.count("matches")) == (None, 0)


@pytest.mark.parametrize("turn_time", [MINUTE, HOUR])
async def test_closed_dms_buy_no_time(club, turn_time):
    friends = [club.friend(), club.friend()]
    club.close_dms(friends[0])
    await club.seat(2, deck=THREE, friends=friends, turn_time=f"{turn_time}s")
    await club.wait(turn_time - 1)
    assert club.table().deal.actions == ()
    await club.wait(2)
    assert len(club.table().deal.actions) == 1

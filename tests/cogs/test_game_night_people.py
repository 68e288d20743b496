"""A game night with people who come late, stay away, or organise it and play too."""

import pytest

from engine.options import DAY, Options
from engine.table.seat import Resigned
from tests.support.evening import Evening
from tests.support.standings import manager


@pytest.fixture
def evening(club):
    return Evening(club)


async def test_an_organiser_who_moves_the_start_into_check_in_is_dealt_in(club, evening):
    await evening.sign_up(2, starts="in 2 hours")
    boss = evening.organiser
    await evening.press(boss, "join")
    await club.wait(3600)
    await boss.press(await boss.command("dimnjak tournament", starts="in 5 min"), "Move it")
    for friend in evening.friends:
        await friend.press(evening.ping(), "I'm here")
    await club.wait(301)
    assert evening.state.game_of(boss.id)


async def test_someone_whom_their_table_has_given_up_on_joins_again_before_its_game_ends(club, evening):
    await evening.start(3, deals="4")
    (late, *others), thread = evening.friends, evening.thread(1)
    for _ in range(16):
        for friend in others:
            await friend.command("dimnjak hand")
        await club.wait(60)
    table = club.table(thread)
    assert table.is_running and table.seats[table.seat_of(late.id)].status == Resigned("staying_away")
    answer = await late.press(evening.message(), "Join")
    await evening.end_round()
    await club.wait(31)
    assert evening.state.game_of(late.id)
    assert "when the next round starts" in answer.text
    await evening.end_round()
    assert evening.state.entrants[0].status == "out"  # That Join was good for one round.


async def test_a_join_does_not_excuse_an_absence_that_comes_later(club, evening):
    await evening.start(3, deals="4")
    early, *others = evening.friends
    assert "in already" in (await early.press(evening.message(), "Join")).text
    for friend in others:
        await friend.command("dimnjak hand")
    await evening.end_round()
    await club.wait(31)
    assert evening.state.entrants[0].status == "out"


async def test_join_keeps_nobody_in_who_stays_away_from_the_final(club, evening):
    await evening.start_final(2)
    for friend in evening.friends:
        assert "in already" in (await evening.press(friend, "join")).text
    await evening.end_round()
    await club.wait(31)
    assert "no champion" in evening.message().text


async def test_someone_who_joins_from_the_ping_is_not_told_to_join(club, evening):
    ana = club.friend()
    await evening.sign_up(0)
    await ana.press(evening.message(), "Notify me")
    await evening.organiser.press(await evening.press(evening.organiser, "organise"), "Cancel the tournament")
    await evening.sign_up(0)
    answer = await ana.press(evening.ping(), "Join")
    assert ("You are in" in answer.text, "Press **Join**" in answer.text) == (True, False)


async def test_the_set_ups_weekly_night_takes_an_evening_even_where_tables_take_days(club, evening):
    await club.servers.change(club.guild.id, options=Options(turn_seconds=DAY))
    boss = manager(club)
    page = await boss.press(await boss.command("dimnjak home"), "Set up the server")
    signup = await boss.press(await boss.press(page, "Plan a weekly night"), "Post the sign-up")
    assert "about 50 min" in signup.text


async def test_a_weekly_series_follows_the_servers_language(club, evening):
    await evening.sign_up(0, starts="in 1 hour", weekly=True)
    await club.servers.change(club.guild.id, language="sr")
    await club.wait(3601)
    await club.wait(121)
    assert "Prijavi se" in evening.message().labels


async def test_a_tables_command_in_a_tournaments_channel_says_what_to_do_instead(evening):
    await evening.start(2)
    for command in ("dimnjak leave", "dimnjak join"):
        assert "with the buttons on its message" in (await evening.friends[0].command(command)).text


async def test_start_asks_first_while_the_night_is_still_far_off(club, evening):
    await evening.sign_up(2, starts="in 2 hours")
    await club.wait(3600)
    planned = evening.state
    question = await evening.press(evening.organiser, "start")
    assert "called off" in question.text and evening.state == planned
    await evening.organiser.press(question, "Start now")
    for friend in evening.friends:
        await friend.press(evening.ping(), "I'm here")
    await club.wait(121)
    assert evening.state.stage == "round"

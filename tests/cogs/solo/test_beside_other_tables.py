"""A solo game that is left waiting gets in nobody's way, and no command ends it by mistake."""

import asyncio

import pytest
import simcord

from cogs.table.limits import MAX_TABLES_EACH
from tests.support import strategy
from tests.support.gathering import challenge, pings, times_pinged
from tests.support.solo import game_of, play_out, with_a_board

HOUR = 3600


async def test_an_out_of_turn_call_in_the_dm_does_not_go_to_a_waiting_solo_game(club):
    ana, boris = club.friend(), club.friend()
    await boris.dm_command("dimnjak new")
    await club.wait(48 * HOUR)
    await club.seat(2, friends=[ana, boris], deck="2H 5S 9D KC", odzacar="limited")
    assert club.table().awaited == (0,)
    before = game_of(club, boris).deal
    answer = await boris.dm_command("odzacar")
    assert game_of(club, boris).deal is before
    await boris.press(answer, table_button(answer, "<#"))
    assert club.table().deal.phase == "odzacar"


async def test_joining_does_not_queue_behind_a_solo_game(club):
    ana, boris = club.friend(), club.friend()
    await with_a_board(club, ana)
    await club.wait(24 * HOUR)
    answer = await boris.command("dimnjak join")
    assert (game_of(club, ana).waiting, club.table().people, answer.ephemeral) == ((), {boris.id}, False)


async def test_a_friend_who_waits_behind_a_solo_game_is_told_when_it_steps_aside(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    await with_a_board(club, ana)
    await boris.command("dimnjak join")
    assert [player.id for player in club.table().waiting] == [boris.id]
    await ceca.command("dimnjak new")
    await club.wait(5)
    assert times_pinged(club, boris) == 1


async def test_a_refused_new_table_leaves_a_solo_game_where_it_is(club):
    ana, boris = club.friend(), club.friend()
    await with_a_board(club, ana)
    club.bot.transport.load.is_full = True
    assert "too busy" in (await boris.command("dimnjak new")).text
    assert club.table() is not None


async def test_new_game_ends_the_game_that_it_was_pressed_on(club):
    ana = club.friend()
    in_dm = await ana.dm_command("dimnjak new")
    first = game_of(club, ana).id
    await club.wait(60)
    await with_a_board(club, ana)
    second = club.table().id
    await ana.press(await ana.press(in_dm, "New game"), "Hard")
    running = {live.table.id for live in club.bot.tables.tables_of(ana.id)}
    assert (first in running, second in running) == (False, True)


async def test_a_doubled_tap_on_a_level_deals_one_game(club):
    ana = club.friend()
    choice = await ana.press(await ana.dm_command("dimnjak new"), "New game")
    data = {"custom_id": choice.id_of("Easy"), "component_type": 2}
    taps = [simcord.actors._component_interaction(ana.member.user, choice._message, data) for _ in range(2)]
    answers = [await club.answered(each) for each in await asyncio.gather(*taps)]
    assert len(club.bot.tables.tables_of(ana.id)) == 1
    assert not any(each and "has closed" in each.text for each in answers)


async def test_ready_by_command_in_a_private_game_shows_the_race(club):
    hello = await club.move_to_new_server()
    ana = club.friend()
    await play_out(ana, await ana.press(hello, "Play now"), lambda table: table.stage == "call")
    await club.wait(HOUR)
    answer = await ana.command("grabac")
    seen = []
    for _ in range(12):
        await club.wait(5)
        table = game_of(club, ana)
        seen.append(
            (table and table.stage, any(strategy.pool_of(m.buttons) for m in club.messages(club.channel.id, ana)))
        )
    assert any(pool for _, pool in seen), (answer.text, seen)


async def test_replay_opens_ones_own_match_and_not_a_strangers_private_game(club):
    hello = await club.move_to_new_server()
    ana, _ = friends = await club.seat(2)
    await club.play_until("result", friends)
    ceca = club.friend()
    await play_out(ceca, await ceca.press(hello, "Play now"))
    shown = await ana.command("dimnjak replay")
    assert "Moves: Ana" in [option["label"] for part in shown.parts for option in part.get("options", ())]


async def test_ready_by_command_in_the_dm_asks_which_table_it_is_for(club):
    friends = _, boris = club.friend(), club.friend()
    await boris.dm_command("dimnjak new")
    await club.wait(60)
    await club.seat(2, friends=friends)
    await club.play_until("call", friends)
    asked = await boris.dm_command("grabac")
    await boris.press(asked, table_button(asked, "<#"))
    assert list(club.table().phase.ready) == [1]


async def test_solo_games_take_none_of_ones_five_tables_and_only_the_latest_five_are_kept(club):
    ana, boris, dealt = club.friend(), club.friend(), []
    for _ in range(MAX_TABLES_EACH + 1):
        await with_a_board(club, ana)
        dealt.insert(0, club.table().id)
        await club.wait(HOUR)
    await boris.command("dimnjak new")
    await ana.press(club.board(), "Join")
    assert ana.id in club.table().people
    assert [live.table.id for live in club.bot.tables.solo_games_of(ana.id)] == dealt[:MAX_TABLES_EACH]


@pytest.mark.parametrize("command", ["dimnjak leave", "dimnjak stop"])
async def test_a_command_asks_before_it_ends_a_private_game(club, command):
    hello = await club.move_to_new_server()
    ana = club.friend()
    await ana.press(hello, "Play now")
    question = await ana.command(command)
    assert game_of(club, ana)
    await ana.press(question, "Leave")
    assert not game_of(club, ana)
    assert not question.labels


async def test_in_the_dm_leave_and_stop_ask_which_table_they_are_for(club):
    friends = ana, _ = club.friend(), club.friend()
    await ana.dm_command("dimnjak new")
    await club.seat(2, friends=friends)
    stop, leave = await ana.dm_command("dimnjak stop"), await ana.dm_command("dimnjak leave")
    await ana.press(stop, table_button(stop, "<#"))
    assert club.table().stop_votes == (0,)
    await ana.press(leave, table_button(leave, "<#"))
    await ana.press(leave, "Resign")
    assert club.table().seats[0].has_resigned
    assert game_of(club, ana)


def table_button(asked, mark):
    return next(f"Table {n}" for n in range(1, 10) if f"{n}. {mark}" in asked.text)


async def test_a_command_for_a_solo_game_in_play_is_not_played_in_a_rated_match(club):
    ana, boris = friends = club.friend(), club.friend()
    await club.seat(2, friends=friends, deck="2H 5S 9D KC", turn_time="24h")
    await boris.dm_command("dimnjak new")
    await club.wait(2)
    await ana.command("dalje")
    rated = club.table().deal
    await boris.dm_command("dalje")
    assert club.table().deal is rated


async def test_a_rematch_lobby_can_be_stopped_from_the_dm_beside_a_solo_game(club):
    ana, boris = await club.seat(2)
    await boris.resign()
    await ana.press(club.board(), "Rematch")
    await ana.dm_command("dimnjak new")
    asked = await ana.dm_command("dimnjak stop")
    await ana.press(asked, table_button(asked, "<#"))
    assert club.table() is None


async def test_start_in_the_dm_is_not_refused_because_a_solo_game_waits(club):
    ana, boris = club.friend(), club.friend()
    await ana.dm_command("dimnjak new")
    await ana.command("dimnjak new")
    await boris.command("dimnjak join")
    answer = await ana.dm_command("dimnjak start")
    assert club.table().stage == "play", answer.text


async def test_two_private_games_can_be_told_apart_before_one_is_ended(club):
    ana, boris = club.friend(), club.friend()
    await ana.dm_command("dimnjak new")
    await club.wait(HOUR)
    await with_a_board(club, ana)
    await boris.command("dimnjak new")
    asked = await ana.dm_command("dimnjak leave")
    places = [line.partition(". ")[2] for line in asked.text.splitlines()[1:]]
    await ana.press(asked, "Table 1")
    assert len(set(places)) == len(club.bot.tables.solo_games_of(ana.id)) == 2


async def test_leave_asks_before_it_ends_a_solo_game_with_a_board(club):
    ana = club.friend()
    await with_a_board(club, ana)
    await ana.dm_command("dimnjak leave")
    assert game_of(club, ana)


async def test_a_friend_who_waited_behind_a_solo_game_is_not_told_of_anothers_challenge(club):
    ana, boris, ceca, dejan = (club.friend() for _ in range(4))
    await with_a_board(club, ana)
    await boris.command("dimnjak join")
    await challenge(ceca, dejan)
    await club.wait(5)
    (ping,) = pings(club)
    assert f"<@{boris.id}>" in ping.text
    assert "challenges you" not in ping.text


async def test_two_friends_who_press_join_on_a_waiting_solo_board_sit_together(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    await with_a_board(club, ana)
    await club.wait(HOUR)
    board = club.board()
    data = {"custom_id": board.id_of("Join"), "component_type": 2}
    taps = [simcord.actors._component_interaction(f.member, board._message, data) for f in (boris, ceca)]
    answers = [(await club.answered(each)).text for each in await asyncio.gather(*taps)]
    assert club.table().people == {boris.id, ceca.id}, answers

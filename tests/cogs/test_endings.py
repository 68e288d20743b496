"""How a rated match ends when someone resigns, stalls, vanishes or wants to stop."""

import pytest

from cogs.account.me import SetSwitch
from data.language.voice import Voice
from engine.actions import Grab
from tests.support.decks import ALL_RANKS, ELEVEN, THREE
from tests.support.gathering import moderator
from tests.support.scenes import declare, ping_with, play_two_sulundars, rating_changes, start_race, win_deal

DAY = 86400


async def standings(club):
    sql = "SELECT name, round(mu), rated_matches, wins FROM players JOIN careers ON player = id"
    return {name: rest for name, *rest in await club.database.read(sql)}


async def test_leaving_a_duel_asks_once_and_the_rival_has_won_for_good(club):
    friends = ana, _ = await club.seat(2)
    await play_two_sulundars(club, friends)
    asked = await ana.press(club.board(), "Leave")
    assert (asked.ephemeral, asked.labels, club.table().stage) == (True, ["Resign"], "play")
    await ana.press(asked, "Resign")
    assert "Boris wins!" in club.board().text
    assert club.board().labels == ["Rematch", "Picture"]
    await club.wait(600)
    assert await standings(club) == {"Ana": [1478, 1, 0], "Boris": [1522, 1, 1]}


async def test_a_resign_button_from_an_earlier_match_resigns_nothing(club):
    ana, boris = await club.seat(2)
    asked = await ana.command("dimnjak leave")
    await boris.resign()
    for friend in (ana, boris):
        await friend.command("dimnjak join")
    await club.start(ana)
    assert "out of date" in (await ana.press(asked, "Resign")).text
    assert club.table().stage == "play"


async def test_a_resigned_seat_declares_or_passes_at_once_and_resigners_rank_last_by_their_points(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    await ana.move("swap", ("KC", "4C"))
    await ana.resign()
    assert (club.table().deal.scores[0], club.table().awaited) == (2, (1,))
    for command in ("dimnjak join", "dimnjak hand", "dalje"):
        assert "You have resigned" in (await ana.command(command)).text
    assert "Only the players" in (await ana.command("dimnjak stop")).text
    assert ana.panel().labels == ["Table"]
    await boris.resign()
    for line in ("🥇 **Ceca** · 0 points", "🥈 **Ana** · 2 points · resigned", "🥉 **Boris** · 0 points · resigned"):
        assert line in club.board().text


async def test_a_resignation_in_the_first_deal_shows_the_points_as_they_stood(club):
    hands_and_centre = "3S 4H 5D 6C  3H 4S 5C 6D  2D 7C 9H JS"
    draws = "3D 4C 5S 6H  2H 8H 10H KH  AC 7D 9S KD  3C 4D 5H 6S  QS QH QD QC"
    ana, boris = await club.seat(2, deck=f"{hands_and_centre}  {draws}")
    await declare(ana, 3)
    await declare(boris, 3)
    await ana.resign()
    for shown in (club.board(), ana.panel(), boris.panel()):
        assert "**Ana** · 5 points" in shown.text
        assert "**Boris** · 6 points" in shown.text
    assert await club.database.read("SELECT points, place FROM match_seats ORDER BY seat") == [(5, 2), (6, 1)]


async def test_resigning_at_once_again_and_again_gains_the_rival_nothing(club):
    friends = ana, boris = await club.seat(2)
    for _ in range(8):
        await ana.command("dimnjak hand")
        await boris.resign()
        assert "counts only against" in club.board().text
        await club.wait(15)  # or the limit on opening tables would stop them first
        for friend in friends:
            await friend.command("dimnjak join")
        await club.start(ana)
    after = await standings(club)
    assert after["Ana"] == [None, 0, 0]
    assert after["Boris"][0] == 1500 - 60 - 5  # The last five were beyond the cap, and cost 1 each.
    assert "Ana" not in (await ana.command("leaderboard")).text
    assert "No rating yet" in (await ana.command("dimnjak stats")).text


async def test_a_vote_shows_everywhere_can_be_withdrawn_and_lapses_when_anyone_scores(club):
    friends = ana, boris = await club.seat(2, deck=ALL_RANKS)
    await ana.command("dimnjak stop")
    for shown in (club.board(), ana.panel(), boris.panel()):
        assert "Votes to stop: 1 of 2 (Ana)" in shown.text
    await ana.press(ana.panel(), "Withdraw vote")
    assert "Votes" not in club.board().text + boris.panel().text
    answer = await ana.press(await ana.command("dimnjak stop"), "Withdraw vote")
    assert answer.text == "Your vote is withdrawn."
    assert club.table().stop_votes == ()

    await ana.command("dimnjak stop")
    await ana.move("dalje")
    assert club.table().stop_votes == (0,)
    await boris.move("sulundar")
    assert club.table().stop_votes == ()
    assert "Votes" not in club.board().text + ana.panel().text
    await start_race(club, friends)
    await boris.command("dimnjak stop")
    assert "🛑 1/2" in club.board().text
    await club.play_until("result", friends)
    assert club.count("matches") == 1


async def test_a_moderator_who_has_resigned_stops_the_others_by_name_and_still_pays(club):
    ana, boris, _ = await club.seat(3, friends=[moderator(club), club.friend(), club.friend()])
    await boris.command("dimnjak hand")
    await ana.resign()
    await ana.command("dimnjak stop")
    assert "Ana has stopped this game" in club.board().text
    changes = await rating_changes(club)
    assert list(changes) == ["Ana"]
    assert changes["Ana"] < 0


async def test_those_who_have_not_resigned_stop_a_match_and_are_told_that_the_resignation_costs(club):
    ana, boris, ceca = await club.seat(3, deck=THREE)
    await ana.resign()
    assert "1 of the 2" in (await boris.command("dimnjak stop")).text
    question = await ceca.press(club.board(), "Stop")
    assert "Whoever has resigned still loses rating" in question.text
    await ceca.press(question, "Stop the game")
    assert "counts only against whoever resigned" in club.board().text
    assert "🥇" not in club.board().text
    assert list(await rating_changes(club)) == ["Ana"]


async def test_the_question_before_stopping_says_that_finished_deals_stay_and_they_do(club):
    friends = ana, boris = await club.seat(2, deck=ALL_RANKS, deals="2")
    assert "leaderboard" not in (await ana.press(club.board(), "Stop")).text
    await win_deal(club, friends)
    await club.play_until("play", friends)
    for friend in friends:
        question = await friend.press(club.board(), "Stop")
        assert "finished deal stay on the leaderboard" in question.text
        await friend.press(question, "Stop the game")
    assert "This match is not rated" in club.board().text
    assert (club.count("deals"), club.count("matches"), await rating_changes(club)) == (1, 0, {})
    assert "26" in (await boris.command("leaderboard", by="points")).text


async def test_with_no_clock_the_next_wait_starts_afresh_when_someone_resigns(club):
    ana, boris, _ = await club.seat(3, deck=THREE, turn_time="off")
    await club.wait(3 * DAY - 60)
    await ana.resign()
    await club.wait(3 * DAY - 60)
    assert club.table().awaited == (1,)
    await boris.move("dalje")
    assert club.table().seats[1].is_present


async def test_with_no_clock_a_turn_lasts_three_days_whatever_is_pressed(club):
    ana, _ = await club.seat(2, deck=THREE, turn_time="off")
    await club.wait(2 * DAY)
    for command in ("dimnjak stop", "dimnjak hand", "dimnjak board"):
        await ana.command(command)
    await club.wait(DAY + 1)
    assert club.table().awaited == (1,)


async def test_nobody_grabs_for_someone_who_has_resigned(club):
    friends = await club.seat(11, deck=ELEVEN)
    await friends[0].move("sulundar")
    await club.play_until("race", friends)
    await friends[1].resign()
    await club.wait(31)
    assert club.table().stage == "result"
    assert not [action for action in club.table().deal.actions if isinstance(action, Grab)]


@pytest.mark.parametrize(("turn_time", "length", "left"), [("24h", DAY, DAY), ("off", 3 * DAY, 3600)])
async def test_days_of_downtime_give_a_long_wait_back_up_to_three_days_in_all(club, turn_time, length, left):
    await club.seat(2, deck=THREE, turn_time=turn_time)
    await club.wait(length - 3600)
    await club.restart(downtime=8 * DAY)
    await club.wait(left - 60)
    assert club.table().deal.actions == ()
    await club.wait(120)
    assert club.table().deal.actions


async def test_a_host_who_restarts_every_day_does_not_keep_a_long_wait_from_ending(club):
    await club.seat(2, deck=THREE, turn_time="off")
    for _ in range(2):
        await club.wait(13 * 3600)
        await club.restart(downtime=20)
    await club.wait(3 * DAY - 26 * 3600 + 100)
    assert club.table().awaited == (1,)


async def test_the_clock_stands_while_a_player_cannot_know_of_their_turn(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    await boris.click(await boris.command("dimnjak me"), SetSwitch("pings", 0).id)
    club.env.inject_error("PATCH", f"/channels/{boris.panel().channel_id}/*", status=503, times=None)
    await ana.move("dalje")
    await club.wait(120)
    assert (club.table().awaited, club.table().clock.is_standing) == ((1,), True)
    club.env.backend.faults.clear()
    await boris.press(club.board(), "My cards")
    assert club.table().clock.deadline - club.now == pytest.approx(60, abs=1)


async def test_a_ping_starts_the_clock_of_a_player_whose_hand_is_late(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    club.env.inject_error("PATCH", f"/channels/{boris.panel().channel_id}/*", status=503, times=None)
    await ana.move("dalje")
    await club.wait(21)
    assert ping_with(club, "it is your turn").content.startswith(f"<@{boris.id}>")
    assert club.table().clock.deadline - club.now == pytest.approx(59, abs=1)


async def test_closed_dms_buy_no_time(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    club.close_dms(boris)
    await ana.move("dalje")
    await club.wait(50)
    await boris.press(club.board(), "My cards")
    await club.wait(11)
    assert club.table().awaited == (2,)


async def test_whoever_waits_for_the_next_match_is_told_that_they_left(club):
    await club.seat(2, deck=THREE)
    late = club.friend("Kasni")
    await late.press(club.board(), "Join")
    answer = await late.press(club.board(), "Leave")
    assert answer.text == Voice("en")("done.left")
    assert club.table().waiting == ()


async def test_whoever_joins_a_running_match_is_pinged_when_it_is_over_as_promised(club):
    ana, boris = await club.seat(2, deck=THREE)
    ceca = club.friend()
    assert "I will ping you when it is over" in (await ceca.press(club.board(), "Join")).text
    await club.restart()
    await boris.resign()
    ping = ping_with(club, "that match is over")
    assert ping._message.ping_user_ids == [ceca.id]
    await club.wait(16 * 60)
    await ana.command("dimnjak new")
    await ceca.press(club.board(), "Join")
    assert club.table().people == {ana.id, ceca.id}
    assert ping_with(club, "that match is over").id == ping.id


async def test_whoever_waits_for_a_seat_is_pinged_when_the_match_is_stopped(club):
    friends = await club.seat(2, deck=THREE)
    ceca = club.friend()
    await ceca.command("dimnjak join")
    for friend in friends:
        await friend.command("dimnjak stop")
    assert ping_with(club, "that table has closed")._message.ping_user_ids == [ceca.id]

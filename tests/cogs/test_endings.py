"""How a rated match ends when someone resigns, stalls, vanishes or wants to stop."""

import discord
import pytest

from data.language.voice import Voice
from engine.actions import Grab
from tests.support.decks import ELEVEN, THREE
from tests.support.scenes import pings, play_two_sulundars

DAY = 86400


async def standings(club):
    sql = "SELECT name, round(mu), rated_matches, wins FROM players JOIN careers ON player = id"
    return {name: rest for name, *rest in await club.database.read(sql)}


async def play_until_away(club, friends, seat):
    while not club.table().seats[seat].absent:
        await club.step(friends)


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


async def test_the_computer_plays_a_resigned_seat_and_the_earlier_to_resign_ranks_lower(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    await ana.resign()
    await club.wait(4)
    assert club.table().deal.scores[0] == 2
    for command in ("dimnjak join", "dimnjak hand", "dalje", "dimnjak stop"):
        assert "You have resigned" in (await ana.command(command)).text
    assert ana.panel().labels == ["Table"]
    await boris.resign()
    assert club.table().outcome.places == (3, 2, 1)


async def test_resigning_at_once_again_and_again_gains_the_rival_nothing(club):
    friends = ana, boris = await club.seat(2)
    for _ in range(8):
        await boris.resign()
        assert "counts only against" in club.board().text
        await club.wait(15)  # or the limit on opening tables would stop them first
        for friend in friends:
            await friend.command("dimnjak join")
        await club.start(ana)
    after = await standings(club)
    assert after["Ana"] == [None, 0, 0]
    assert after["Boris"][0] < 1400
    assert "Ana" not in (await ana.command("leaderboard")).text
    assert "No rating yet" in (await ana.command("dimnjak stats")).text


async def test_a_vote_shows_everywhere_can_be_withdrawn_and_lapses(club):
    friends = ana, boris = await club.seat(2, deck=THREE)
    await ana.command("dimnjak stop")
    for shown in (club.board(), ana.panel(), boris.panel()):
        assert "Votes to stop: 1 of 2 (Ana)" in shown.text
    await ana.press(ana.panel(), "Withdraw vote")
    assert "Votes" not in club.board().text + boris.panel().text
    answer = await ana.press(await ana.command("dimnjak stop"), "Withdraw vote")
    assert answer.text == "Your vote is withdrawn."
    assert club.table().stop_votes == ()

    await ana.command("dimnjak stop")
    while club.table().seats[0].turns < 2:
        assert club.table().stop_votes == (0,)
        await club.step(friends)
    assert club.table().stop_votes == ()
    await club.play_until("race", friends)
    await boris.command("dimnjak stop")
    assert "🛑 1/2" in club.board().text
    await club.play_until("result", friends)
    assert club.count("matches") == 1


async def test_a_moderator_who_has_resigned_cannot_stop_the_others(club):
    role = club.guild.create_role("Mod", permissions=discord.Permissions(manage_messages=True))
    ana, *_ = await club.seat(3, friends=[club.friend(roles=[role]), club.friend(), club.friend()])
    await ana.resign()
    await ana.command("dimnjak stop")
    assert club.table().stage == "play"


async def test_the_win_can_be_claimed_two_minutes_after_the_rival_was_pinged(club):
    ana, boris = await club.seat(2, deck=THREE, turn_time="4min")
    while not club.table().seats[0].absent:
        await (club.wait(60) if club.table().awaited == (0,) else club.step([boris]))
    await club.wait(0)
    assert [ana.id] in pings(club)
    assert "two minutes" in (await boris.command("dimnjak claim")).text
    assert "claim the win instead" in (await boris.command("dimnjak leave")).text
    await club.wait(club.table().seats[0].warned_at + 119 - club.now)
    assert "Claim the win" not in club.board().labels
    await club.wait(2)
    assert "Claim the win" in club.board().labels
    assert "not playing" in (await club.friend().press(club.board(), "Claim the win")).text
    await boris.press(boris.panel(), "Claim the win")
    assert "Boris wins!" in club.board().text
    assert pings(club) == []


async def test_whoever_comes_back_in_time_cannot_be_claimed_against(club):
    ana, boris = await club.seat(2, deck=THREE, turn_time="15s")
    await play_until_away(club, [boris], 0)
    warning = next(shown for shown in club.public() if "Come back" in shown.text)
    await ana.press(warning, "I'm back")
    assert "Come back" not in str([shown.text for shown in club.public()])
    await club.play_until("result", [ana, boris])
    assert club.table().outcome.forfeited == frozenset()


async def test_with_no_clock_the_next_wait_starts_afresh_when_someone_resigns(club):
    ana, boris, _ = await club.seat(3, deck=THREE, turn_time="off")
    await club.wait(7 * DAY - 60)
    await ana.resign()
    await club.wait(DAY - 60)
    assert club.table().awaited == (1,)
    assert "Hand to computer" not in club.board().labels
    await boris.move("dalje")
    assert club.table().seats[1].is_present


async def test_with_no_clock_only_a_move_ends_a_wait(club):
    ana, _ = await club.seat(2, deck=THREE, turn_time="off")
    await club.wait(6 * DAY)
    for command in ("dimnjak stop", "dimnjak hand", "dimnjak board"):
        await ana.command(command)
    await club.wait(DAY + 1)
    assert club.table().seats[0].absent


@pytest.mark.parametrize("by", ["buttons", "commands"])
async def test_with_no_clock_whoever_waits_a_day_can_take_the_seat_away_and_then_the_win(club, by):
    ana, boris = await club.seat(2, deck=THREE, turn_time="off")

    def claim(friend, label):
        return friend.command("dimnjak claim") if by == "commands" else friend.press(club.board(), label)

    await club.wait(DAY - 1)
    assert "Hand to computer" not in club.board().labels + boris.panel().labels
    await club.wait(2)
    assert "Hand to computer" in boris.panel().labels
    assert "once you have waited" in (await claim(ana, "Hand to computer")).text
    await claim(boris, "Hand to computer")
    assert club.table().awaited == (1,)
    await club.wait(121)
    await claim(boris, "Claim the win")
    assert club.table().outcome.places == (2, 1)


async def test_the_computer_grabs_for_nobody_who_is_absent(club):
    friends = await club.seat(11, deck=ELEVEN)
    await friends[0].move("sulundar")
    await club.play_until("race", friends)
    await friends[1].resign()
    await club.wait(31)
    assert club.table().stage == "result"
    assert not [action for action in club.table().deal.actions if isinstance(action, Grab)]


@pytest.mark.parametrize(("turn_time", "length"), [("off", 7 * DAY), ("24h", DAY)])
async def test_after_days_of_downtime_a_long_wait_runs_its_full_length(club, turn_time, length):
    await club.seat(2, deck=THREE, turn_time=turn_time)
    await club.wait(length - 60)
    await club.restart(downtime=8 * DAY)
    await club.wait(length - 60)
    assert club.table().deal.actions == ()
    await club.wait(120)
    assert club.table().deal.actions


async def test_a_host_who_restarts_every_day_does_not_keep_a_long_wait_from_ending(club):
    await club.seat(2, deck=THREE, turn_time="off")
    for _ in range(2):
        await club.wait(13 * 3600)
        await club.restart(downtime=20)
    await club.wait(1)
    assert "Hand to computer" in club.board().labels


async def test_the_clock_waits_for_a_hand_that_is_late_and_for_one_turn_at_most(club):
    ana, boris, ceca = await club.seat(3, deck=THREE)
    for friend in (boris, ceca):
        club.env.inject_error("PATCH", f"/channels/{friend.panel().channel_id}/*", status=503, times=None)
    await ana.move("dalje")
    await club.wait(119)
    assert club.table().awaited == (1,)
    await club.wait(2)
    assert club.table().awaited == (2,)
    await club.wait(20)
    club.env.backend.faults.clear()
    while "Your turn" not in ceca.panel().text:
        await club.wait(1)
    assert club.table().clock.deadline - club.now == pytest.approx(60, abs=1)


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

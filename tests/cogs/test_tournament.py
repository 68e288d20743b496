"""What the players and the organiser of a tournament see."""

import json

import pytest

from cogs.transport.parts import MAX_LENGTH, length
from data.store.privacy.personal_data import personal_data
from engine.table.seat import Present
from engine.tournament.state import FINAL_TABLE
from tests.support.evening import Evening


@pytest.fixture
def evening(club):
    return Evening(club)


async def test_a_sign_up_needs_no_option_and_only_an_organiser_runs_it(club, evening):
    guest = club.friend()
    assert "Manage Events" in (await guest.command("dimnjak tournament")).text
    await evening.sign_up(1)
    assert "Start" not in evening.message().labels
    assert all(words in evening.message().text for words in ("3 rounds", "about 50 min", "needs 1 more", "2 deals"))
    assert "in already" in (await evening.press(evening.friends[0], "join")).text
    await guest.press(evening.message(), "Join")
    assert club.requests("POST", "*/users/@me/channels") == 2
    for label in ("Start", "Organise"):
        assert "Manage Events" in (await guest.press(evening.message(), label)).text
    await evening.organiser.press(evening.message(), "Start")
    assert "Round 1 of 3" in club.public()[-1].text


async def test_what_stands_in_the_way_is_named(club, evening):
    boss = evening.organiser
    assert "text channel" in (await boss.command("dimnjak tournament", channel=club.thread())).text
    assert "pm" in (await boss.command("dimnjak tournament", starts="8")).text
    await evening.sign_up(4)
    assert "already has a tournament" in (await boss.command("dimnjak tournament")).text
    club.env.inject_error("POST", "*/threads", status=403, code=50013)
    await evening.press(boss, "start")
    assert "Create Public Threads" in evening.message().text
    await club.wait(31)
    assert ("⚠️" in evening.message().text, len(evening.state.rooms)) == (False, 1)


async def test_it_starts_at_its_time_in_the_servers_zone(club, evening):
    await club.servers.change(club.guild.id, time_zone="Asia/Kolkata")
    await evening.sign_up(4, starts="tomorrow 20:00")
    starts = round(evening.state.starts_at)
    assert (starts % 86400, f"<t:{starts}:F>" in evening.message().text) == (14.5 * 3600, True)
    await club.restart(downtime=starts - club.now - 300)
    await club.wait(1)
    for friend in evening.friends:
        await friend.press(evening.message(), "I'm here")
    await club.wait(298)
    assert evening.state.stage == "signup"
    await club.wait(2)
    assert evening.state.round == 1


async def test_from_the_ping_to_the_champion_the_history_and_erasure(club, evening):
    await evening.start(6, rounds=1)
    ana = evening.friends[0]
    thread = evening.thread_of(ana)
    board, ping = club.public(thread)
    assert f"<@{ana.id}>" in ping.content
    assert {"Stop", "Join"}.isdisjoint(board.labels)
    assert "cannot be joined or stopped" in (await ana.command("dimnjak stop", channel=thread)).text
    assert (await ana.press(evening.message(), "My table")).buttons[0]["url"].endswith(f"/{thread.id}")
    await evening.play(thread)
    (result,) = club.public(thread)
    assert "Rematch" not in result.labels + ana.dms[-1].labels
    assert f"<#{thread.id}>" not in evening.message().text
    await evening.play_round()
    assert "The final starts" in evening.message().text
    await club.wait(31)
    assert "too late" in (await evening.press(club.friend(), "join")).text
    await evening.play_round()

    ending = evening.message()
    champion = next(friend for friend in evening.friends if f"{friend.name} is the champion" in ending.text)
    assert f"🏆 **{champion.name}**" in (await ana.command("dimnjak tournaments")).text
    assert "1 won of 1" in (await champion.command("dimnjak stats")).text
    (server,) = json.loads(await personal_data(club.database, champion.id))["servers"]
    assert [(each["place"], each["players"]) for each in server["results"]["tournaments"]] == [(1, 6)]

    offer = await champion.command("dimnjak forget")
    await champion.press_stale(offer, "forget:erase")
    assert champion.name not in (await ana.command("dimnjak tournaments")).text + ending.text
    assert str(champion.id).encode() not in club.path.read_bytes()
    await club.wait(121)
    assert club.env.backend.get_channel(thread.id).thread_metadata.archived
    assert club.count("live_tournaments") == club.count("tournament_reports") == club.count("live_tables") == 0


async def test_the_organiser_removes_someone_ends_the_round_and_cancels(club, evening):
    await evening.start(8, weekly=True)
    boss, (troll, ana, *_) = evening.organiser, evening.friends
    thread = evening.thread_of(troll)
    assert "Manage Events" in (await ana.command("dimnjak remove", player=troll.member)).text
    await boss.command("dimnjak remove", player=troll.member, channel=thread)
    assert f"Gazda has removed {troll.name}. This match is rated for nobody" in club.board(thread).text
    assert "removed" in (await evening.press(troll, "join")).text
    for friend in evening.friends[1:]:
        await friend.command("dimnjak hand")
    await boss.press(await evening.press(boss, "organise"), "End the round")
    assert "time is up" in club.board(thread).text
    assert troll.name not in (await evening.press(ana, "all")).text
    await boss.press(await evening.press(boss, "organise"), "Cancel the tournament")
    await club.wait(121)
    assert "was cancelled" in evening.message().text
    assert club.count("live_tournaments") == club.count("tournaments") == club.count("rating_changes") == 0


async def test_a_deleted_message_comes_back_and_a_deleted_channel_cancels(club, evening):
    await evening.sign_up(1, weekly=True)
    club.env.backend.delete_message(club.channel.id, evening.message().id)
    await club.wait(1)
    assert "Join" in evening.message().labels
    club.env.backend.delete_channel(club.channel.id)
    await club.wait(1)
    await club.wait(121)
    assert club.count("live_tournaments") == 0


async def test_hostile_names_stay_text_and_every_screen_fits(club, evening):
    await evening.start(32, names=lambda number: f"{'*_' * 5}@everyone{'~' * 9}{number:02}")
    boss = evening.organiser
    await boss.press(await evening.press(boss, "organise"), "End the round")
    first = await evening.press(boss, "all")
    for shown in evening.message(), first:
        assert "@everyone" not in shown.text
        assert length(shown._message.components) < MAX_LENGTH
    assert "32\\." in (await boss.press(first, "▶")).text


async def test_an_organiser_plays_too_and_each_of_their_acts_is_announced(club, evening):
    boss = evening.organiser
    await evening.sign_up(7, deals="1")
    await evening.press(boss, "join")
    await evening.press(boss, "start")
    thread = evening.thread_of(boss)
    rival = next(friend for friend in evening.friends if friend.id in club.table(thread).people)
    assert "Dalje" in str((await boss.command("dimnjak hand", channel=thread)).buttons)
    await boss.command("dimnjak remove", player=rival.member)
    for shown in (evening.message(), club.board(thread)):
        assert f"Gazda has removed {rival.name}" in shown.text
    await boss.press(await evening.press(boss, "organise"), "End the round")
    assert "Gazda has ended a round early" in evening.message().text
    await boss.press(await evening.press(boss, "organise"), "Cancel the tournament")
    assert "Gazda has cancelled the tournament" in evening.message().text


async def test_an_odzacar_as_the_final_is_dealt_makes_nobody_away_who_comes_150_s_late(club, evening):
    await evening.start_final(4, odzacar="limited")
    thread, (early, *late) = evening.thread(FINAL_TABLE), evening.friends
    await early.command("odzacar", channel=thread)
    assert club.table(thread).deal.phase == "odzacar"
    for _ in range(15):
        if "Dalje" in early.panel(thread).labels:
            await early.command("dalje", channel=thread)
        await club.wait(10)
    misses = [len(seat.status.misses) for seat in club.table(thread).seats]
    assert max(misses) == 1
    assert sum(misses) <= 2  # Only two whole turns fit.
    assert "away" not in club.board(thread).text
    for friend in late:
        assert "You are away" not in (await friend.press(club.board(thread), "My cards")).text
    assert all(seat.status == Present() for seat in club.table(thread).seats)


async def test_a_tournament_whose_stored_notes_are_damaged_is_posted_again(club, evening, caplog):
    await evening.sign_up(2)
    old = evening.message()
    await club.database.write("UPDATE live_tournaments SET messages = ?", (b"\xff{",))
    await club.restart()
    await club.wait(1)
    assert "is damaged" in caplog.text
    caplog.clear()
    new = club.public()[-1]
    assert new.id != old.id
    await club.friend().press(new, "Join")
    assert "3 players" in new.text

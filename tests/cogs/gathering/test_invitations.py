"""Notify me, Challenge and Rematch."""

import json
import sqlite3
from contextlib import closing

import pytest

from data.store.games.notified import COOLDOWN_SECONDS, notified_data
from data.store.privacy.personal_data import personal_data
from engine.table.waits import IDLE_SECONDS
from tests.support.gathering import challenge, deny, finished_duel, lobby_of, pings, threads, times_pinged
from tests.support.league import erase
from tests.support.standings import seat
from tests.support.stored import file_bytes, traces


async def test_notify_pings_once_an_hour_in_its_own_channel_until_turned_off(club):
    ana, boris = club.friend(), club.friend()

    async def reopen(channel=None):
        await ana.command("dimnjak stop", channel=channel)
        await ana.command("dimnjak new", channel=channel)
        return times_pinged(club, boris)

    await ana.command("dimnjak notify")
    await reopen()
    for _ in range(2):
        assert "I will ping you" in (await boris.press(club.board(), "Notify me")).text
    assert await reopen(club.guild.create_text_channel("drugi")) == 0
    assert await reopen() == 1
    await club.restart()
    assert await reopen() == 1
    assert not pings(club)
    await club.wait(COOLDOWN_SECONDS)
    assert await reopen() == 2
    await boris.press(pings(club)[0], "Stop notifying me")
    await club.wait(COOLDOWN_SECONDS)
    assert await reopen() == 2
    assert times_pinged(club, ana) == 0


async def test_a_table_in_a_thread_pings_those_of_its_channel(club):
    await lobby_of(club, 1)
    boris = club.friend()
    await boris.command("dimnjak notify")
    await club.friend().command("dimnjak new")
    (thread,) = threads(club)
    await boris.press(pings(club, thread)[0], "Join")
    assert boris.id in club.table(thread).people
    assert not pings(club, thread)


async def test_a_challenge_pings_once_whatever_the_rival_does(club):
    ana, boris = club.friend(), club.friend()
    assert "another person" in (await challenge(ana, ana)).text
    await challenge(ana, boris)
    assert "Ana challenges you" in pings(club)[0].text
    await club.restart()
    await boris.press(pings(club)[0], "Join")
    await boris.press(club.board(), "Leave")
    await club.restart()
    await club.wait(1)
    assert (pings(club), times_pinged(club, boris)) == ([], 1)


async def test_an_unanswered_invitation_goes_with_its_lobby(club):
    await challenge(club.friend(), club.friend())
    assert pings(club)
    await club.wait(IDLE_SECONDS + 1)
    assert not pings(club)


async def test_erasure_leaves_no_id_among_the_notified_the_invited_or_the_removed(club):
    ana, boris, ceca = club.friend(), club.friend(), club.friend()
    await boris.command("dimnjak notify")
    await ana.command("dimnjak new")
    await ceca.press(club.board(), "Join")
    await ana.command("dimnjak remove", player=ceca.member)
    (exported,) = await notified_data(club.database, boris.id)
    assert (exported["channel_id"], exported["last_pinged_at"][-1]) == (str(club.channel.id), "Z")

    def stored():
        with closing(sqlite3.connect(club.path)) as db:
            rows = str([db.execute(f"SELECT * FROM {table}").fetchall() for table in ("notified", "live_tables")])
        return [str(friend.id) in rows for friend in (ana, boris, ceca)]

    assert stored() == [True, True, False]
    await erase(club, boris)
    assert stored() == [True, False, False]
    assert not pings(club)


async def test_the_export_lists_the_channels(club):
    ana = club.friend()
    await ana.command("dimnjak notify")
    assert json.loads(await personal_data(club.database, ana.id))["notified"] == [
        {"server_id": str(club.guild.id), "channel_id": str(club.channel.id), "last_pinged_at": None}
    ]


@pytest.mark.parametrize("closed", [False, True])
async def test_a_rematch_from_the_dm_tells_the_rival_whose_press_joins_it(club, closed):
    ana, boris = await finished_duel(club, closed=closed)
    for _ in range(2):
        assert "seat for the rematch" in (await ana.press(ana.dms[0], "Rematch")).text
    assert "Ana wants a rematch" in pings(club)[0].text
    await club.restart()
    await boris.press(boris.dms[0], "Rematch")
    assert (pings(club), times_pinged(club, boris), times_pinged(club, ana)) == ([], 1, 0)
    await club.start(ana)
    assert (club.table().people, club.table().options.turn_seconds) == ({ana.id, boris.id}, 90)


async def test_join_after_a_result_tells_the_rival_too(club):
    ana, boris = await finished_duel(club)
    await ana.command("dimnjak join")
    assert times_pinged(club, boris) == 1
    assert len(club.public()) == 3  # the result, the lobby and the ping


@pytest.mark.parametrize("closed", [False, True])
async def test_an_onlookers_rematch_pings_nobody(club, closed):
    await finished_duel(club, closed=closed)
    await club.friend().press(club.board(), "Rematch")
    assert (club.table().stage, pings(club)) == ("lobby" if closed else "result", [])


async def test_a_rematch_in_a_taken_channel_gathers_in_one_thread(club):
    ana, boris = await finished_duel(club, closed=True)
    result = club.board()
    await boris.command("dimnjak notify")
    await lobby_of(club, 1)
    assert "another table now" in (await boris.press(boris.dms[0], "Rematch")).text
    await ana.press(result, "Rematch")
    await boris.press(result, "Rematch")
    (thread,) = threads(club)
    assert club.table(thread).people == {ana.id, boris.id}


async def test_a_rematch_pings_nobody_who_was_erased(club):
    ana, boris = await finished_duel(club, closed=True)
    await erase(club, boris)
    await ana.press(ana.dms[0], "Rematch")
    assert (club.table().stage, pings(club)) == ("lobby", [])


async def test_a_rematch_from_the_dm_needs_the_right_to_play_there(club):
    ana, boris = await finished_duel(club, closed=True)
    club.guild.remove_member(boris.member)
    assert "no longer play" in (await boris.press(boris.dms[0], "Rematch")).text
    deny(club, "send_messages")
    await club.restart()
    assert "channel: Send Messages." in (await ana.press(ana.dms[0], "Rematch")).text
    assert club.table() is None


async def test_an_onlooker_cannot_open_the_rematch_but_can_join_it(club):
    ana, boris = await finished_duel(club, closed=False)
    result, ceca = club.board(), club.friend()
    assert "for its players to open" in (await ceca.press(result, "Rematch")).text
    assert "for its players to open" in (await ceca.command("dimnjak join")).text
    await boris.press(result, "Rematch")
    await ceca.press(result, "Rematch")
    await ana.press(pings(club)[0], "Join")
    await club.start(boris)
    assert (club.table().stage, club.table().people) == ("play", {ana.id, boris.id, ceca.id})


async def test_the_players_get_their_rematch_in_a_thread_if_an_onlooker_has_taken_the_channel(club):
    ana, boris = await finished_duel(club, closed=True)
    result, ceca = club.board(), club.friend()
    await ceca.press(result, "Rematch")
    assert "🏁" not in club.board().text
    assert "in a thread" in (await boris.press(result, "Rematch")).text
    (rematch,) = (live.table for live in club.bot.tables.tables_of(boris.id))
    assert (rematch.host.id, rematch.phase.tally.wins) == (boris.id, {ana.id: 1, boris.id: 0})


@pytest.mark.parametrize("closed", [False, True])
async def test_a_rematch_says_whom_it_waits_for_and_keeps_a_tally(club, closed):
    ana, boris = await finished_duel(club, closed=closed)
    assert "🏁" not in club.board().text
    await boris.press(club.board(), "Rematch")
    assert "Waiting for Ana" in club.board().text
    assert "Ana\u00a01 · Boris\u00a00" in club.board().text
    await club.restart()
    await ana.press(club.board(), "Join")
    assert "Waiting for" not in club.board().text
    await club.start(boris)
    await boris.command("dimnjak hand")
    await ana.resign()
    assert "Wins in 2 matches: Boris\u00a01 · Ana\u00a01" in club.board().text
    await ana.command("dimnjak new")
    assert "🏁" not in club.board().text


async def test_a_stopped_match_is_nobodys_win_even_if_someone_had_resigned_it(club):
    ana, boris, ceca = friends = await club.seat(3)
    for friend in friends:
        await friend.command("dimnjak hand")
    board = club.board()
    my_cards = board.id_of("My cards")
    await ceca.resign()
    for friend in (ana, boris):
        await friend.command("dimnjak stop")
    assert club.count("matches") == 1
    assert (await ana.press_stale(board, my_cards)).text.startswith("That table has closed. `/dimnjak new`")
    await ana.press_stale(board, my_cards.replace(":hand", ":rematch"))
    assert (club.table().stage, club.table().phase.tally.matches) == ("lobby", 0)


@pytest.mark.parametrize("closed", [False, True])
async def test_a_rematch_button_of_an_earlier_release_still_works(club, closed):
    ana, boris = await finished_duel(club, closed=closed)
    old_id = club.board().id_of("Rematch") + ":en:1:90:buttons:both:limited:late"
    result = club.board()
    for friend in (ana, boris):
        await friend.press_stale(result, old_id)
    assert (club.table().stage, club.table().people) == ("lobby", {ana.id, boris.id})
    assert club.table().options.turn_seconds == 90


async def test_erasure_takes_a_last_player_out_of_the_rematch_that_waits_for_them(club, tmp_path):
    winner, boris = await club.seat(2, friends=[club.friend("Zaboravljena"), club.friend()])
    await winner.command("dimnjak hand")
    await boris.resign()
    await boris.press(club.board(), "Rematch")
    assert f"Waiting for {winner.name}" in club.board().text
    await erase(club, winner)
    assert winner.name not in club.board().text
    assert not pings(club)
    assert traces(seat(winner), file_bytes(tmp_path)) == []


async def test_a_closed_table_names_no_resigner_as_its_winner(club):
    ana, boris, _ = await club.seat(3)
    panel = ana.panel()
    refresh = panel.id_of("Refresh")
    for friend in (ana, boris):
        await friend.resign()
    await club.wait(IDLE_SECONDS + 1)
    assert (await ana.press_stale(panel, refresh)).text.startswith("That table has closed. `/dimnjak new`")


async def test_leave_declines_a_rematch_that_is_waiting_for_you(club):
    ana, boris = await finished_duel(club)
    await boris.press(club.board(), "Rematch")
    await ana.press(club.board(), "Leave")
    assert "Waiting for" not in club.board().text
    assert "not playing at this table" in (await ana.press(club.board(), "Leave")).text


async def test_a_closed_table_does_not_call_a_stopped_rematch_a_win(club):
    ana, boris = await finished_duel(club)
    for friend in (ana, boris):
        await friend.command("dimnjak join")
    await club.start(ana)
    panel = ana.panel()
    refresh = panel.id_of("Refresh")
    for friend in (ana, boris):
        await friend.command("dimnjak stop")
    assert "last finished match was a win for Ana" in (await ana.press_stale(panel, refresh)).text
